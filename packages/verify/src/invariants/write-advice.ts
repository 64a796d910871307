/** For a write that is not proven, the conjunct restated in the handler's own terms. */
import { type CodeNode, type Program, type SlotAccess, type WriteFact, walk } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import type { Proposal, Run } from "../flow/run";
import { sizeOf } from "../flow/stores";
import {
  atom,
  bracketed,
  isQuotable,
  isRepeatable,
  NOT_FOLLOWED,
  rewritten,
  type Snippet,
  snippetOf,
  whatIsKnown,
} from "./advice";

/** What a part of an invariant stands for: something about the write, the value's length, or another slot's entry. */
type Role = WriteFact | "value-length" | "other-entry";

export function adviseOnWrite(access: SlotAccess, conjunct: syntax.Expression, proposal: Proposal, run: Run): string {
  const { known, world } = run;
  const { program } = world;
  const roles = new Set<Role | undefined>();
  walk(conjunct, (node) => roles.add(roleOf(node, access, program)));
  const readsValue = roles.has("value") || roles.has("value-length");
  const value = writtenValue(access, program);
  const facts = [
    readsValue &&
      whatIsKnown(value && value.text !== "()" ? `\`${value.text}\`` : "the value", known.estimateOf(proposal.value)),
    roles.has("size") && whatIsKnown(`\`len(${access.slot.name})\``, known.estimateOf(sizeOf(access.slot, run))),
  ].filter(Boolean);
  const knowledge = facts.join(", and ") || "what it reads is not known here";
  const isListEdit = access.slot.shape === "list" && access.operation !== "push";
  if (!isRepeatable(conjunct, program) || (isListEdit && (roles.has("key") || roles.has("other-entry"))))
    return `${knowledge}; ${NOT_FOLLOWED}`;
  const naming = readsValue && !value ? "name the value with `let v = …`, and " : "";
  return `${knowledge}; ${naming}\`require ${restated(conjunct, access, value ?? atom("v"), program)}\` would prove it`;
}

export function keyOf({ node, slot, operation, arguments: args }: SlotAccess): Snippet {
  const key = node.kind === "assign" ? node.path[0] : args[0];
  return key && operation !== "push" ? snippetOf(key) : atom(`len(${slot.name})`);
}

/** Absent unless the value can be written out again in a `require`. */
function writtenValue(access: SlotAccess, program: Program): Snippet | undefined {
  const { node, slot, operation, arguments: args } = access;
  if (operation === "delete") return atom("()");
  const written = node.kind === "assign" ? node.value : args.at(-1);
  if (!written || !isQuotable(written) || !isRepeatable(written, program)) return undefined;
  if (node.kind !== "assign" || (!node.operator && node.path.length === 1)) return snippetOf(written);
  const text = `${slot.name}[${keyOf(access).text}] ${node.operator} ${bracketed(snippetOf(written))}`;
  return node.path.length === 1 ? { text, binds: "as-a-sum" } : undefined;
}

function roleOf(node: CodeNode, { slot }: SlotAccess, { bindings, slotAccesses }: Program): Role | undefined {
  const binding = node.kind === "name" ? bindings.get(node) : undefined;
  if (binding?.kind === "write") return binding.fact;
  const read =
    node.kind === "name" || node.kind === "field" || node.kind === "call" ? slotAccesses.get(node) : undefined;
  if (read?.operation === "candidate") return read.slot === slot ? "value" : "other-entry";
  if (read?.slot !== slot) return undefined;
  return read.operation === "size-after" ? "size" : read.operation === "candidate-length" ? "value-length" : undefined;
}

function restated(conjunct: syntax.Expression, access: SlotAccess, value: Snippet, program: Program): string {
  const { slot, operation } = access;
  const key = keyOf(access);
  const size = `len(${slot.name})`;
  const growth = operation === "delete" ? " - 1" : slot.shape === "list" && operation !== "push" ? "" : " + 1";
  const replace = (node: CodeNode): Snippet | undefined => {
    const role = roleOf(node, access, program);
    if (!role) return undefined;
    const snippets: Record<Role, Snippet> = {
      value,
      "value-length": atom(`len(${value.text})`),
      size: { text: size + growth, binds: "as-a-sum" },
      key,
      "key-text": key,
      status: atom(`get_status(${key.text})`),
      "slot-name": atom(`"${slot.name}"`),
      "other-entry": atom(`${node.kind === "name" ? node.text : ""}.get(${key.text})`),
    };
    return snippets[role];
  };
  const text = rewritten(conjunct, replace);
  const oneMore = `${size} + 1 <= `;
  return text.startsWith(oneMore) && /^\d+$/.test(text.slice(oneMore.length))
    ? `${size} < ${text.slice(oneMore.length)}`
    : text;
}
