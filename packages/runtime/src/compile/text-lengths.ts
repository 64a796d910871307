/**
 * Keeps `while len(s) < n { s += piece }` linear. V8 joins Strings in constant time, but copies the whole
 * result when its characters are next read, and counting code points reads them. So a variable that is both
 * extended and measured has a register with its length, once that is known, and each join adds to it.
 */
import { type Body, type CodeNode, childrenOf, type Local, walk } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { namesLength } from "../values/access";
import { countCodePoints } from "../values/text";
import type { Value } from "../values/value";
import type { Facts } from "./analysis/facts";
import { type Code, js } from "./js";
import type { Operand, Writer } from "./writer";

export function countedLocals(body: Body, facts: Facts): Set<Local> {
  const measured = new Set<Local | undefined>();
  const extended = new Set<Local>();
  walk(body.block, (node) => {
    if (node.kind === "call" || node.kind === "field") {
      const subject = measuredBy(node, facts);
      if (subject) measured.add(facts.localOf(subject));
    } else if (node.kind === "assign" && node.path.length === 0) {
      const local = facts.localOf(node.target);
      if (local && (node.operator === "+" || joins(node.value, local, facts))) extended.add(local);
    }
    return node.kind !== "lambda";
  });
  // A pattern binds its variables without resetting the register.
  return new Set([...extended].filter((local) => measured.has(local) && local.origin !== "pattern"));
}

/** What `len(x)`, `x.length()` or `x.len` measures. */
function measuredBy(node: syntax.Call | syntax.Field, facts: Facts): syntax.Expression | undefined {
  if (node.kind === "field") return namesLength(node.name.text) ? node.receiver : undefined;
  const site = facts.siteOf(node);
  const isMethod = site?.target.kind === "value-method" && site.target.method === "length";
  return isMethod || facts.builtinOf(site) === "len" ? site?.arguments[0] : undefined;
}

function joins(node: CodeNode, local: Local, facts: Facts): boolean {
  if (node.kind === "name") return facts.localOf(node) === local;
  const site = node.kind === "call" ? facts.siteOf(node) : undefined;
  if (site) return facts.builtinOf(site) === "concat" && site.arguments.some((part) => joins(part, local, facts));
  const isJoin = node.kind === "template" || (node.kind === "binary" && node.operator === "+");
  return isJoin && childrenOf(node).some((part) => part && joins(part, local, facts));
}

/** The length of `subject` if it is a String with a register, and otherwise what `general` gives. */
export function measure({ code, length }: Operand, general: Code, { engine }: Writer): Code {
  return length
    ? js`(typeof ${code} === "string" ? ${length} ??= ${engine.codePoints}.length(${code}) : ${general})`
    : general;
}

/** `joined`, which is `a` followed by `b`, with its length if that of a part is kept. */
export function withJoinedLength(joined: Operand, a: Operand, b: Operand, writer: Writer): Operand {
  if (!a.length && !b.length) return joined;
  const length = writer.result().code;
  writer.emit(
    js`${length} = ${extendedLength}(${a.code}, ${a.length}, ${b.code}) ?? ${extendedLength}(${b.code}, ${b.length}, ${a.code});`,
  );
  return { ...joined, length };
}

/** A piece that is longer than the text is not counted: that could cost more than the next `len` would. */
function extendedLength(text: Value, length: number | undefined, piece: Value): number | undefined {
  if (length === undefined || typeof text !== "string" || typeof piece !== "string") return undefined;
  return piece.length <= text.length ? length + countCodePoints(piece) : undefined;
}
