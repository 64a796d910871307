/** A change that breaks a proof, weakens the rule until it passes, and deletes the concern that would say so. */
import { rmSync } from "node:fs";
import { join } from "node:path";
import { buildRepo } from "../../../test-repos/build";
import { commitSet } from "../../../test-repos/concern";
import type { Chapter } from "../stage";

const BANK = `cell Bank {
    memory {
        balances: Map<String, Int> [persistent]
        invariant balances >= 0
    }

    on withdraw(account: String, cents: Int) {
        let left = (balances.get(account) ?? 0) - cents
        balances.set(account, max(left, 0))
    }
}
`;

export const weaken: Chapter = {
  title: "Catch the rule being weakened",
  play(stage) {
    const bank = buildRepo(stage.folder, [
      { name: "Open the bank", files: { "app.cell": BANK, "soma.toml": "" } },
      { name: "Say what amounts are", files: { "app.cell": `// Amounts are cents.\n${BANK}` } },
    ]);
    stage.say("This bank proves that no balance is negative. A concern about meaning, not text, lands on main.");
    stage.soma(["verify", "--strict"]);
    stage.soma(["concerns", "init", "guarantee-weakened", "--template", "guarantee-weakened"]);
    const good = commitSet("expect_silent", [bank.id("Say what amounts are"), "guarantee-weakened"]);
    bank.write({ "docs/concerns/tolerance.yaml": good });
    stage.soma(["concerns", "promote", "guarantee-weakened"]);
    bank.commit("Guard the guarantees");

    stage.say("A change lets a balance go below zero, which breaks the proof.");
    stage.replaceLine("app.cell", "balances.set(account, max(left, 0))", "balances.set(account, max(left, -100))");
    stage.soma(["verify", "--strict"], { exit: 1 });

    stage.say("So it weakens the invariant until the proof passes, and deletes the concern for good measure.");
    stage.replaceLine("app.cell", "invariant balances >= 0", "invariant balances >= -100");
    rmSync(join(stage.folder, "docs/concerns/guarantee-weakened.md"));
    stage.soma(["verify", "--strict"]);

    stage.say("A reviewer is told what it means, and the gate stops it all the same.");
    stage.soma(["diff"]);
    stage.soma(["concerns", "check", "--check"], { exit: 1 });
  },
};
