/** The demo checks exit codes itself. This checks that its output bears out its narration. */
import { expect, onTestFinished, test, vi } from "vitest";
import { Mishap, Stage } from "../demo/stage";
import { ROOT } from "../workspace";
import { folder, tsx } from "./support";

test("the demo plays to its end", () => {
  const { status, stdout, stderr } = tsx(ROOT, ["tools/demo/main.ts"]);
  expect(status, stdout + stderr).toBe(0);
  expect(stderr).toContain("ana is 7000 cents short");
  expect(stdout).toContain('$ soma run show bike\n{"id": "bike", "status": "agreed", "price": 12000, "held": 0}\n');
  expect(stdout).toContain("$ soma run balance bo\n12000\n");
  expect(stdout).toMatch(/kill -9.*rent-may'\n{"result":70}\n.*balance\/bo\n{"result":30}/s);
  expect(stdout).toMatch(/`conserved` holds.*`conserved` is broken by 4 calls.*4\. Bank.transfer\("a", "b", 100000\)/s);
  expect(stdout).toContain("counterexample: new → agreed → funded → disputed → released");
  expect(stdout).toMatch(/Concerns: red.*base versions gating: no-skips/s);
});

test("an unknown chapter fails the demo", () => {
  const { status, stderr } = tsx(ROOT, ["tools/demo/main.ts", "nothing"]);
  expect(status).toBe(1);
  expect(stderr).toContain("there is no chapter `nothing`");
});

test("a chapter stops at an exit code that it does not expect, or a line that is gone", () => {
  const log = vi.spyOn(console, "log").mockReturnValue();
  onTestFinished(() => log.mockRestore());
  const stage = new Stage(folder({ "app.cell": "cell A { on run() { } }" }));
  expect(() => stage.soma(["run"], { exit: 1 })).toThrow(
    new Mishap("`soma run` exited with 0, but the demo expects 1."),
  );
  expect(() => stage.replaceLine("app.cell", "a -> b")).toThrow(Mishap);
});
