/** The reference pages say what the tables in the code say. */
import { BUILTINS, type Builtin, check, memoryFiles } from "@soma/lang";
import { openRuntime } from "@soma/runtime";
import { expect, test } from "vitest";
import { cannotRunYet } from "../docs/builtins";
import { codeBlock, prose, table } from "../docs/markdown";
import { GENERATED_PAGES } from "../docs/pages";
import { read } from "./support";

test.each(Object.entries(GENERATED_PAGES))("%s is up to date", (path, generate) => {
  expect(read(path), "run `pnpm docs:generate`").toBe(generate());
});

test.each([...BUILTINS.values()].filter(cannotRunYet))("$name still cannot run", async (builtin: Builtin) => {
  const args = Array(builtin.minArguments).fill('"work"').join(", ");
  const source = `cell A { on run() { return ${builtin.name}(${args}) } on work(input: Any) { } }`;
  const app = await openRuntime(check("app.cell", memoryFiles({ "app.cell": source })).program);
  await expect(app.call("run"), "update `cannotRunYet` and the docs").rejects.toThrow("is not available");
});

test("text from the tables stays text", () => {
  expect(prose("a List<Int> times `a * b` or a * b")).toBe("a List\\<Int> times `a * b` or a \\* b");
  expect(table(["a"], [["`x |> f`"]])).toBe("| a |\n|---|\n| `x \\|> f` |");
  expect(codeBlock("text", "```")).toBe("````text\n```\n````");
});
