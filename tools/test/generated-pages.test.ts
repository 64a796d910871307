/** The reference pages say what the tables in the code say. */
import { expect, test } from "vitest";
import { codeBlock, prose, table } from "../docs/markdown";
import { GENERATED_PAGES } from "../docs/pages";
import { read } from "./support";

test.each(Object.entries(GENERATED_PAGES))("%s is up to date", (path, generate) => {
  expect(read(path), "run `pnpm docs:generate`").toBe(generate());
});

test("text from the tables stays text", () => {
  expect(prose("a List<Int> times `a * b` or a * b")).toBe("a List\\<Int> times `a * b` or a \\* b");
  expect(table(["a"], [["`x |> f`"]])).toBe("| a |\n|---|\n| `x \\|> f` |");
  expect(codeBlock("text", "```")).toBe("````text\n```\n````");
});
