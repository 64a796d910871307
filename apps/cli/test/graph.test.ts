import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder, soma } from "./soma";

const ORDERS = "cell Orders { state flow { open -> paid -> shipped  paid -> open } }\n";
const STOCK = "cell Stock { state shelf { free -> taken } }\n";
const PROPERTIES = '[verify]\neventually = ["shipped"]\nnever = ["shipped"]';

test("the project's machine is printed as Mermaid", () => {
  expect(soma(folder({ "app.cell": STOCK }), ["graph"])).toEqual({
    status: 0,
    stdout: "stateDiagram-v2\n    [*] --> free\n    free --> taken\n    taken --> [*]\n",
    stderr: "",
  });
});

test.each([
  [["-o", "out.svg"], "out.svg", /^<svg /],
  [["-o", "out.gv"], "out.gv", /^digraph /],
  [["-o", "out.svg", "--format", "mermaid"], "out.svg", /^stateDiagram/],
])("the format follows the output's extension unless it is given: %j", (flags, name, start) => {
  const root = folder({ "app.cell": STOCK });
  expect(soma(root, ["graph", "app.cell", ...flags])).toEqual({ status: 0, stdout: "", stderr: "" });
  expect(readFileSync(join(root, name), "utf8")).toMatch(start);
});

test("--counterexample finds the machine and numbers the steps", () => {
  const root = folder({ "app.cell": STOCK + ORDERS, "soma.toml": PROPERTIES });
  const first = soma(root, ["graph", "--counterexample"]);
  expect(first.stdout).toContain("open --> paid: (1)\n    paid --> shipped\n    paid --> open: (2)");
  expect(first.stderr).toContain("Highlighted for eventually");
  expect(soma(root, ["graph", "--counterexample", "never"]).stdout).toContain("paid --> shipped: (2)");
  expect(soma(root, ["graph", "--cell", "Stock", "--counterexample"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("free --> taken\n"),
    stderr: "There is no counterexample to highlight.\n",
  });
});

const LARGE = `cell Big { state flow { ${Array.from({ length: 200 }, (_, n) => `s${n}`).join(" -> ")} } }`;

test.each([
  [STOCK + ORDERS, [], 2, "Choose one with `--cell`: `Stock`, `Orders`."],
  [STOCK + ORDERS, ["--cell", "Order"], 2, "Did you mean `Orders`?"],
  [STOCK, ["--counterexample", "livenes"], 2, "Did you mean `liveness`?"],
  [STOCK, ["--format", "png"], 2, "mermaid, dot, svg"],
  [STOCK, ["-o", "app.cell"], 2, "the name of a source file"],
  [STOCK, ["-o", "stock.png"], 2, "soma graph --format dot | dot -Tpng"],
  [STOCK, ["-o", "missing/out.svg"], 1, "cannot write `missing/out.svg`"],
  ["cell App {}", [], 1, "no state machine"],
  ["cell App { state flow { a -> } }", [], 1, "has 1 error"],
  [LARGE, ["--format", "svg"], 1, "use the dot format"],
])("a refusal says what to do: %#", (source, flags, status, advice) => {
  const root = folder({ "app.cell": source });
  expect(soma(root, ["graph", ...flags])).toEqual({ status, stdout: "", stderr: expect.stringContaining(advice) });
  expect(readFileSync(join(root, "app.cell"), "utf8")).toBe(source);
});
