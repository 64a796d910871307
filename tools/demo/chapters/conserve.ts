/** A rule about all the money at once: proven, then broken by a change that no test notices. */
import type { Chapter } from "../stage";

export const conserve: Chapter = {
  title: "Prove that no money is lost",
  play(stage) {
    stage.useExample("bank");
    stage.say("examples/bank states that only deposits and withdrawals change the sum of all balances.");
    stage.soma(["verify", "--strict"]);

    stage.say("Someone takes a small levy from large transfers, and credits it to nobody.");
    stage.replaceLine("app.cell", "_credit(to, cents)", "_credit(to, cents - idiv(cents, 100000))");

    stage.say("No test moves that much money.");
    stage.soma(["test"]);

    stage.say("The solver finds the shortest run that loses a cent, and the real runtime confirms it.");
    stage.soma(["verify"], { exit: 1 });
  },
};
