/** Tests written as a table: on each line a handler body, `⟶`, and the text of its value or what it raises. */
import { expect, test } from "vitest";
import { evaluate } from "./support";

type Options = Parameters<typeof evaluate>[1];

/** `raises KIND` accepts any message, and an expectation that ends in `…` any continuation. */
export function tableWith(options: Options | (() => Options)) {
  return (text: TemplateStringsArray, ...values: unknown[]) => {
    const lines = String.raw(text, ...values).split("\n");
    for (const line of lines.filter((line) => line.trim() !== "")) {
      const [source, expected] = line.split("⟶").map((part) => part.trim());
      test(source, async () => {
        const actual = await evaluate(source, typeof options === "function" ? options() : options);
        const start = /^raises \w+$/.test(expected) ? `${expected}: ` : expected.match(/^(.+)…$/)?.[1];
        expect(start && actual.startsWith(start) ? expected : actual).toBe(expected);
      });
    }
  };
}

export const table = tableWith({});

export const SHAPES = `
cell type Mode { variants { Idle  Fault(Int, String)  Busy { job: String, n: Int } } }
cell type Point { variants { Point { x: Float, y: Float } } }
`;

/** With the types of `SHAPES` declared. */
export const typedTable = tableWith({ declarations: SHAPES });
