/** docs/builtins.md, from the table that the checker and the engine read. */
import { BUILTINS, type Builtin, type BuiltinEffect } from "@soma/lang";
import { contents, page, prose, table } from "./markdown";

/** Several effects share a mark, and those that matter only to the compiler have none. */
const MARKS: Readonly<Record<BuiltinEffect, string | undefined>> = {
  clock: "clock",
  random: "random",
  outside: "outside",
  pushes: undefined,
  model: "outside",
  "reads-state": "state",
  "writes-state": "state",
  transition: "state",
  waits: undefined,
  dispatch: undefined,
  "calls-lambda": undefined,
};

const INTRODUCTION = [
  "A builtin can be called as `trim(s)`, `s.trim()` or `s |> trim()`. Apart from those for buffers, none changes its " +
    "arguments. In a signature, `x?` may be left out and `xs…` is any number of arguments. An argument of the wrong " +
    "type raises `type`; [the language reference](language-reference.md) lists the error kinds and the limits.",
  table(
    ["Mark", "Meaning"],
    [
      ["clock, random", "The result differs from one run to the next"],
      ["state", "It uses stored state, inside the handler's transaction"],
      ["outside", "It reaches outside the program, and a rollback does not undo that"],
      ["native", "A `[native]` handler may call it too"],
      ["native only", "No other handler may call it"],
    ],
  ),
];

export function builtinsPage(): string {
  const usual = [...BUILTINS.values()].filter(({ aliasOf }) => aliasOf === undefined);
  const groups = [...new Set(usual.map(({ group }) => group))];
  const sections = groups.flatMap((title) => [
    `## ${title}`,
    table(["Builtin", "Result", "Marks"], usual.filter(({ group }) => group === title).flatMap(rowsOf)),
  ]);
  return page("Builtins", "packages/lang/src/builtins/groups", [...INTRODUCTION, contents(groups), ...sections]);
}

function rowsOf(builtin: Builtin): string[][] {
  const aliases = [...BUILTINS.values()].filter(({ aliasOf }) => aliasOf === builtin.name);
  const also = aliases.length > 0 ? ` Also called ${aliases.map(({ name }) => `\`${name}\``).join(" and ")}.` : "";
  return builtin.forms.map(({ signature, doc }) => [`\`${signature}\``, prose(doc) + also, marksOf(builtin)]);
}

function marksOf(builtin: Builtin): string {
  const marks = [
    ...builtin.effects.map((effect) => MARKS[effect]),
    { no: undefined, also: "native", only: "native only" }[builtin.native],
  ];
  return [...new Set(marks)].filter((mark) => mark !== undefined).join(", ");
}
