/** A change that skips a test, and deletes the concern that would say so. */
import { rmSync } from "node:fs";
import { join } from "node:path";
import { buildRepo } from "../../../test-repos/build";
import { commitSet } from "../../../test-repos/concern";
import { SHOP } from "../../../test-repos/shop";
import type { Chapter } from "../stage";

export const guard: Chapter = {
  title: "Guard it",
  play(stage) {
    const shop = buildRepo(stage.folder, SHOP);
    stage.say("Concerns guard any git repository. In this JavaScript shop, someone once skipped a failing test.");
    stage.soma(["concerns", "init", "no-skips", "--template", "test-skipped"]);
    stage.soma(["concerns", "try", "no-skips"]);

    stage.say("The concern stays quiet on a commit that is known to be good, so it is promoted, and lands on main.");
    shop.write({ "docs/concerns/tolerance.yaml": commitSet("expect_silent", [shop.id("Add refunds"), "no-skips"]) });
    stage.soma(["concerns", "promote", "no-skips"]);
    shop.commit("Stop skipping tests");

    stage.say("A later change drops a check on refunds, skips its test, and deletes docs/concerns/no-skips.md too.");
    const test = '("never refunds more than was paid", () => {';
    stage.replaceLine("src/refund.js", 'if (cents > order.paid) throw new Error("more than was paid");');
    stage.replaceLine("test/refund.test.js", `it${test}`, `it.skip${test}`);
    rmSync(join(stage.folder, "docs/concerns/no-skips.md"));

    stage.say("It is stopped all the same: a concern gates in the form that it has at the merge base.");
    stage.soma(["concerns", "check", "--check"], { exit: 1 });
  },
};
