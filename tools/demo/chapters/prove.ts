/** What Soma can say about the escrow before any data exists. */
import type { Chapter } from "../stage";

export const prove: Chapter = {
  title: "Check, verify and test an escrow",
  play(stage) {
    stage.useExample("escrow");
    stage.say("This is a scratch copy of examples/escrow: a buyer's money is held until the goods arrive.");
    stage.soma(["check"]);

    stage.say("Its soma.toml says what must hold on every path of a deal, such as that money leaves only once.");
    stage.soma(["verify", "--strict", "--verbose"]);

    stage.say("Its tests are in the same file, and run on empty storage in memory.");
    stage.soma(["test"]);
  },
};
