/** A plausible change that the tests miss and the verifier does not. */
import type { Chapter } from "../stage";

export const counterexample: Chapter = {
  title: "Break it",
  play(stage) {
    stage.useExample("escrow");
    stage.say("Someone lets a buyer open a dispute before the goods are sent.");
    stage.replaceLine("app.cell", "shipped -> disputed", "shipped -> disputed", "funded -> disputed");

    stage.say("The tests still pass.");
    stage.soma(["test"]);

    stage.say("But a seller can now be paid without shipping, and the verifier shows how.");
    stage.soma(["verify"], { exit: 1 });
  },
};
