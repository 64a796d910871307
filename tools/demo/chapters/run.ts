/** One deal from start to finish, a process for each step. */
import type { Chapter } from "../stage";

export const run: Chapter = {
  title: "Run it on SQLite",
  play(stage) {
    stage.useExample("escrow");
    stage.say("Each command is a new process. The data stays in .soma_data/soma.db.");
    stage.soma(["run", "deposit", "ana", "5000"]);
    stage.soma(["run", "open", "bike", "ana", "bo", "12000"]);

    stage.say("`fund` moves the deal and records the money as held, and only then finds that Ana is short.");
    stage.soma(["run", "fund", "bike"], { exit: 1 });

    stage.say("The refused call left nothing behind: the deal has not moved, and nothing is held.");
    stage.soma(["run", "show", "bike"]);

    stage.say("With enough money, the deal goes through.");
    stage.soma(["run", "deposit", "ana", "10000"]);
    stage.soma(["run", "fund", "bike"]);
    stage.soma(["run", "ship", "bike"]);
    stage.soma(["run", "release", "bike"]);
    stage.soma(["run", "balance", "bo"]);

    stage.say("No handler asks whether the money is already gone. The state machine refuses for them.");
    stage.soma(["run", "refund", "bike"], { exit: 1 });
  },
};
