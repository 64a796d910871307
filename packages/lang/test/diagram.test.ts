import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { check, type Machine, memoryFiles } from "../src";
import { DiagramTooLargeError, drawMachine } from "../src/diagram";

function machineOf(...lines: string[]) {
  const source = `cell Shop { state order {\n${lines.join("\n")}\n} }`;
  const { program, diagnostics } = check("app.cell", memoryFiles({ "app.cell": source }));
  expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  return program.machines[0] as Machine;
}

const chain = (length: number) => Array.from({ length }, (_, n) => `s${n} -> s${n + 1}`);
const textsOf = (svg: string) => [...svg.matchAll(/<text [^>]*>([^<]*)<\/text>/g)].map((match) => match[1]);

const order = () =>
  machineOf("open -> paid { guard { total > 0 } }", "paid -> open", "paid -> shipped", "* -> void except [shipped]");
const highlight = { path: ["open", "paid"], loopsTo: "open" };

test("Mermaid shows the initial and final states, guards, wildcards and the path", () => {
  expect(drawMachine(order(), "mermaid", { highlight })).toMatchInlineSnapshot(`
    "stateDiagram-v2
        [*] --> open
        open --> paid: (1) if total > 0
        paid --> open: (2)
        paid --> shipped
        open --> void
        paid --> void
        shipped --> [*]
        void --> [*]
        classDef highlighted fill:#fde7e7,stroke:#c62828,stroke-width:2px,color:#000
        class open,paid highlighted
    "
  `);
});

test("DOT shows the same", () => {
  expect(drawMachine(order(), "dot", { highlight })).toMatchInlineSnapshot(`
    "digraph "Shop.order" {
        node [shape=box, style="rounded,filled", fillcolor=white, fontname=Helvetica];
        edge [fontname=Helvetica, fontsize=11];
        "open" [color="#c62828", penwidth=2, fillcolor="#fde7e7"];
        "paid" [color="#c62828", penwidth=2, fillcolor="#fde7e7"];
        "shipped" [peripheries=2];
        "void" [peripheries=2];
        "(start)" [shape=point, width=0.15, fillcolor=black];
        "(start)" -> "open";
        "open" -> "paid" [label=" (1) if total > 0", color="#c62828", penwidth=2, fontcolor="#c62828"];
        "paid" -> "open" [label=" (2)", color="#c62828", penwidth=2, fontcolor="#c62828"];
        "paid" -> "shipped";
        "open" -> "void" [style=dashed];
        "paid" -> "void" [style=dashed];
    }
    "
  `);
});

test("SVG shows the same", () => {
  const svg = drawMachine(order(), "svg", { highlight });
  expect(textsOf(svg)).toEqual(["(1) if total &gt; 0", "(2)", "open", "paid", "shipped", "void"]);
  expect(svg.match(/<path /g)).toHaveLength(6);
  expect(svg.match(/<path [^>]*#c62828/g)).toHaveLength(2);
  expect(svg.match(/<rect [^>]*fill="none"/g)).toHaveLength(2);
});

test("any small machine is drawn whole, with every arrow inside the picture", () => {
  const edge = fc.tuple(
    fc.constantFrom(..."abcde*"),
    fc.constantFrom(..."abcde"),
    fc.constantFrom("", "{ guard { total > 100 } }"),
  );
  const staysInside = fc.property(fc.array(edge, { minLength: 1 }), (edges) => {
    const svg = drawMachine(
      machineOf("initial: a", ...edges.map(([from, to, guard]) => `${from} -> ${to} ${guard}`)),
      "svg",
    );
    const [left = 0, top = 0, width = 0, height = 0] =
      svg
        .match(/viewBox="(.*?)"/)?.[1]
        ?.split(" ")
        .map(Number) ?? [];
    const points = [...svg.matchAll(/(-?[\d.]+),(-?[\d.]+)/g)].map(
      ([, x, y]) => [Number(x) - left, Number(y) - top] as const,
    );
    expect(points.filter(([x, y]) => !(x > 0 && x < width && y > 0 && y < height))).toEqual([]);
    expect(svg).not.toContain("NaN");
    expect(textsOf(svg)).toContain("a");
  });
  fc.assert(staysInside, { seed: 1, numRuns: 150 });
});

test("a loop on one state starts and ends on its box", () => {
  const svg = drawMachine(machineOf("a -> a"), "svg");
  const [x, width] = svg.match(/<rect x="([^"]+)" y="[^"]+" width="([^"]+)" height="[^"]+" rx/)?.slice(1) ?? [];
  const ends = [...svg.matchAll(/d="M([\d.]+),.* L([\d.]+),[\d.]+"/g)].at(-1)?.slice(1).map(Number);
  expect(ends).toEqual([0, 1].map(() => expect.closeTo(Number(x) + Number(width), 0)));
});

test("in a larger machine a wildcard is one box, and a step along it is drawn from its real source", () => {
  const mermaid = drawMachine(machineOf(...chain(20), "* -> void except [s20]"), "mermaid", {
    highlight: { path: ["s0", "void"] },
  });
  expect(mermaid.split("\n").filter((line) => /any state|--> void/.test(line))).toEqual([
    '    state "any state except s20" as _1',
    "    _1 --> void",
    "    s0 --> void: (1)",
  ]);
});

describe("users' text stays text", () => {
  const awkward = () =>
    machineOf(
      "end -> node -> graph -> note -> __proto__ -> constructor",
      String.raw`end -> graph { guard { s == "<b>&lt;#1;\"%%" } }`,
      "node -> node",
    );

  test("in Mermaid", () => {
    expect(drawMachine(awkward(), "mermaid")).toMatchInlineSnapshot(`
      "stateDiagram-v2
          state "end" as _1
          state "note" as _2
          state "#95;#95;proto#95;#95;" as _3
          [*] --> _1
          _1 --> node
          node --> graph
          graph --> _2
          _2 --> _3
          _3 --> constructor
          _1 --> graph: if s == #34;#60;b>#38;lt#59;#35;1#59;#92;#34;#37;#37;#34;
          node --> node
          constructor --> [*]
      "
    `);
  });

  test("in DOT", () => {
    const dot = drawMachine(awkward(), "dot");
    expect(dot).toContain('"node" -> "graph";');
    expect(dot).toContain(String.raw`[label=" if s == \"<b>&amp;lt;#1;\\\"%%\""]`);
  });

  test("in SVG", () => {
    const svg = drawMachine(awkward(), "svg");
    expect(textsOf(svg)).toEqual([
      String.raw`if s == "&lt;b&gt;&amp;lt;#1;\"%%"`,
      "end",
      "node",
      "graph",
      "note",
      "__proto__",
      "constructor",
    ]);
    expect(svg).not.toContain("NaN");
  });

  test.each(["mermaid", "dot", "svg"] as const)("control characters and line breaks do not reach %s", (format) => {
    const drawing = drawMachine(machineOf('a -> b { guard { s == "x\u0001y"\r\n  || t } }'), format);
    expect(drawing).toContain("x y");
    expect(drawing.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
  });
});

test("SVG has a size limit, and the text formats have none", () => {
  expect(textsOf(drawMachine(machineOf(...chain(99)), "svg"))).toHaveLength(100);
  const large = machineOf(...chain(100));
  expect(() => drawMachine(large, "svg")).toThrow(DiagramTooLargeError);
  expect(drawMachine(large, "dot")).toContain('"s99" -> "s100"');
});
