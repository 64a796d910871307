/** What is shown of a name, on hover and in completion. */
import {
  type Handler,
  type Machine,
  type Program,
  qualifiedName,
  type Span,
  textOf,
  typeText,
  type WriteFact,
} from "@soma/lang";
import { finalStatesOf, oneLineTextOf } from "@soma/lang/internal";
import { declarationOf, type Meaning } from "../names/meaning";

export interface Description {
  /** As it is declared. */
  readonly code: string;
  /** Paragraphs of Markdown. */
  readonly notes: readonly string[];
}

const WRITE_FACTS: Readonly<Record<WriteFact, Description>> = {
  value: { code: "value", notes: ["The value that is being written."] },
  key: { code: "key", notes: ["The key that is being written; in a List, the position."] },
  "key-text": { code: "_key", notes: ["The key that is being written, as a String."] },
  size: { code: "size", notes: ["The number of entries that the slot will have after the write."] },
  status: { code: "status", notes: ["The state of the instance whose id is the key."] },
  "slot-name": { code: "_slot_name", notes: ["The name of the slot that is being written."] },
};

export function describe(meaning: Meaning, program: Program): Description {
  const { code, notes } = summaryOf(meaning, program);
  const declaration = meaning.kind === "state" || meaning.kind === "variable" ? undefined : declarationOf(meaning);
  return { code, notes: [declaration ? commentAbove(declaration) : "", ...notes].filter(Boolean) };
}

function summaryOf(meaning: Meaning, program: Program): Description {
  switch (meaning.kind) {
    case "cell": {
      const { kind, name } = meaning.cell;
      const variants = program.types.get(name)?.variants.map((variant) => variant.name) ?? [];
      return { code: `cell ${kind === "plain" ? "" : `${kind} `}${name}`, notes: [listed("Variants:", variants)] };
    }
    case "handler":
      return describeHandler(meaning.handler, program);
    case "slot": {
      const { slot } = meaning;
      const invariants = slot.cell.invariants.filter(({ guards }) => guards.includes(slot));
      const lines = invariants.map(({ condition }) => `invariant ${oneLineTextOf(condition.span)}`);
      return { code: [oneLineTextOf(slot.syntax.span), ...lines].join("\n"), notes: [] };
    }
    case "machine": {
      const { machine } = meaning;
      const notes = [listed("Starts in", [machine.initial ?? "?"]), listed("Ends in", [...finalStatesOf(machine)])];
      return { code: `state ${machine.name}`, notes };
    }
    case "state":
      return describeState(meaning.state, meaning.machine);
    case "variant": {
      const { name, type, syntax } = meaning.variant;
      return { code: `${type.name}::${syntax ? oneLineTextOf(syntax.span) : name}`, notes: [] };
    }
    case "rule":
      return { code: oneLineTextOf(meaning.rule.syntax.span), notes: [] };
    case "variable": {
      const { declaration, cell } = meaning;
      const parameters = [...cell.handlers.values()].flatMap(({ syntax }) => syntax.parameters);
      const parameter = parameters.find(({ name }) => name === declaration);
      return { code: parameter ? oneLineTextOf(parameter.span) : `let ${declaration.text}`, notes: [] };
    }
    case "builtin": {
      const { forms } = meaning.builtin;
      return { code: forms.map(({ signature }) => signature).join("\n"), notes: forms.map(({ doc }) => doc) };
    }
    case "write":
      return WRITE_FACTS[meaning.fact];
  }
}

function describeHandler(handler: Handler, { effects }: Program): Description {
  const { syntax, annotations, returns, body } = handler;
  const parameters = syntax.parameters.map(({ span }) => oneLineTextOf(span)).join(", ");
  const result = returns ? ` -> ${typeText(returns)}` : "";
  const marks = annotations.size > 0 ? ` [${[...annotations].join(", ")}]` : "";
  const { writes = [], transitions = [] } = effects.get(body) ?? {};
  const changes = [
    listed("Writes", [...writes].map(qualifiedName)),
    listed(
      "Moves",
      [...transitions].map(({ name }) => name),
    ),
  ];
  return { code: `on ${qualifiedName(handler)}(${parameters})${result}${marks}`, notes: [changes.join(" ").trim()] };
}

function describeState(state: string, machine: Machine): Description {
  const exits = machine.edges.filter(({ from, to, except }) =>
    from ? from === state : to !== state && !except.has(state),
  );
  const role = state === machine.initial ? "The initial" : finalStatesOf(machine).has(state) ? "A final" : "A";
  const targets = listed("It leads to", [...new Set(exits.map(({ to }) => to))]);
  return { code: state, notes: [`${role} state of \`${machine.cell.name}\`. ${targets}`.trim()] };
}

const MAX_LISTED = 20;

function listed(opening: string, names: readonly string[]): string {
  const shown = names.slice(0, MAX_LISTED).map((name) => `\`${name}\``);
  return names.length === 0 ? "" : `${opening} ${shown.join(", ")}${names.length > MAX_LISTED ? ", …" : "."}`;
}

/** The `//` lines directly above a declaration that is the first thing on its line. They are text, not Markdown. */
function commentAbove({ file, start }: Span): string {
  const lines: string[] = [];
  const own = file.lineAt(start);
  if (file.text.slice(file.line(own).start, start).includes("{")) return "";
  for (let line = own - 1; line > 0 && /^\s*\/\//.test(textOf(file.line(line))); line--) {
    lines.unshift(textOf(file.line(line)).replace(/^\s*\/+ ?/, ""));
  }
  return asText(lines.join("\n"));
}

/** Keeps code in backticks, and stops anything else from becoming a link, an image or emphasis. */
export function asText(text: string): string {
  return text.replace(/`[^`\n]+`|[\\`*_[\]<>#]/g, (found) => (found.length > 1 ? found : `\\${found}`));
}

export function markdownOf({ code, notes }: Description): string {
  const fence = "`".repeat(Math.max(2, ...(code.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return [`${fence}soma\n${code}\n${fence}`, ...notes].join("\n\n");
}
