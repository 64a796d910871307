/** Assignment to a variable, to a part of one, or to an entry of a slot. */
import type { Local, SlotAccess } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { keyText } from "../values/access";
import { MAX_LIST_LENGTH } from "../values/limits";
import { SomaMap } from "../values/map";
import { type Reshaping, reshapingOf, type Update, updateOf } from "./analysis/updates";
import { makeCall } from "./calls";
import { indexInto, isPositionIn, lowerExpression, lowerOperands, snapshot } from "./expressions";
import { argumentList, type Code, commas, js } from "./js";
import { keepNativeInt } from "./native";
import { arithmetic } from "./operators";
import { disownElement, lowerName, operandOf, store } from "./variables";
import { boxed, type Operand, type Writer } from "./writer";

/** A case that is cheap enough to write out: if `holds`, then `change` does the whole assignment in place. */
interface Shortcut {
  readonly holds: Code;
  readonly change: Code;
}

export function lowerAssignment(node: syntax.Assign, writer: Writer): void {
  const { facts } = writer.unit;
  const access = facts.program.slotAccesses.get(node);
  const local = facts.localOf(node.target);
  const update = updateOf(node, facts);
  const reshaping = reshapingOf(node, facts);
  if (access) assignSlotEntry(node, access, writer);
  else if (!local) lowerName(node.target, writer);
  else if (update) applyUpdate(node, update, local, writer);
  else if (reshaping) reshape(reshaping, local, writer);
  else if (node.path.length > 0) assignPart(node, local, writer);
  else assignWhole(node, local, writer);
}

function assignWhole(node: syntax.Assign, local: Local, writer: Writer): void {
  const value = newValue(node, () => lowerName(node.target, writer), writer);
  store(local, keepNativeInt(node, local, value, writer), writer);
}

/** For `x += e` the old value is read before `e` is evaluated. */
function newValue({ operator, value, span }: syntax.Assign, readOld: () => Operand, writer: Writer): Operand {
  if (!operator) return lowerExpression(value, writer);
  const old = snapshot(readOld(), writer);
  return arithmetic(operator, old, lowerExpression(value, writer), span, writer);
}

/** Operands that must keep their values while the rest of the assignment's right side is evaluated. */
function lowerAhead(nodes: readonly syntax.Expression[], { value }: syntax.Assign, writer: Writer): Operand[] {
  const operands = lowerOperands(nodes, writer);
  return writer.unit.facts.assigns(value) ? operands.map((operand) => snapshot(operand, writer)) : operands;
}

function readPath(root: Operand, keys: readonly Operand[], node: syntax.Assign, writer: Writer): Operand {
  return keys.reduce((holder, key) => indexInto(holder, key, node, writer), root);
}

function assignPart(node: syntax.Assign, local: Local, writer: Writer): void {
  const keys = lowerAhead(node.path, node, writer);
  const readOld = (): Operand => {
    const old = readPath(lowerName(node.target, writer), keys, node, writer);
    disownElement(local, old, writer);
    return old;
  };
  const value = boxed(newValue(node, readOld, writer));
  const current = lowerName(node.target, writer).code;
  const [key] = keys;
  const shortcuts = key && keys.length === 1 ? settingOne(current, boxed(key), value) : [];
  const general = js`assign(${rootOf(local, current, writer)}, [${commas(keys.map(boxed))}], ${value})`;
  edit(local, shortcuts, general, node, writer);
}

function applyUpdate(node: syntax.Assign, update: Update, local: Local, writer: Writer): void {
  const { name, links } = update;
  const builtin = writer.engine.builtins.plain[name];
  const keys = lowerAhead(node.path, node, writer).map(boxed);
  const [current] = lowerAhead([update.current], node, writer).map(boxed) as [Code];
  const args: Code[] = [];
  for (const link of links) {
    for (const operand of lowerAhead(link.arguments, node, writer)) args.push(boxed(operand));
    if (link === links.at(-1)) break;
    // Nothing changes until the last link, but one that raises must do so before the next one's arguments are evaluated.
    const rehearsal = writer.at(link.call.span, js`${builtin}(${current}, ${argumentList([...args])})`);
    writer.emit(js`if (!${(name === "push" ? isListWithRoom : isMapWithRoom)(current, args.length)}) ${rehearsal};`);
  }
  const variable = operandOf(local, writer).code;
  const isPlain = keys.length === 0 && !writer.unit.facts.assigns(node.value);
  const general = js`update(${rootOf(local, variable, writer)}, [${commas(keys)}], ${name}, ${builtin}, ${current}, [${commas(args)}])`;
  edit(local, isPlain ? updating(name, variable, args) : [], general, node.value, writer);
}

function reshape({ site, inPlace }: Reshaping, local: Local, writer: Writer): void {
  const { value, owned } = writer.registersOf(local);
  const args = lowerOperands(site.arguments, writer);
  const added = writer.bind(
    js`${owned} && ${writer.at(site.node.span, js`${inPlace}(${commas(args.map(boxed))})`)}`,
  ).code;
  writer.emit(js`if (${added}) for (const item of ${added}) ${writer.engine.checkedValues}.changed([${value}], item);`);
  writer.braces(js`else`, () => {
    const before = writer.bind(boxed(args[0] as Operand)).code;
    store(local, makeCall(site, args, writer), writer);
    // `merge` may give back its argument. Any other List or Map that these builtins give is fresh.
    writer.emit(js`${owned} = typeof ${value} === "object" && ${value} !== ${before};`);
  });
}

function isListWithRoom(list: Code, count: number): Code {
  return js`(Array.isArray(${list}) && ${list}.length <= ${MAX_LIST_LENGTH - count})`;
}

function isMapWithRoom(map: Code, count: number): Code {
  return js`(${map} instanceof ${SomaMap} && ${map}.size <= ${MAX_LIST_LENGTH - count})`;
}

function updating(name: Update["name"], container: Code, [first, second, ...rest]: readonly Code[]): Shortcut[] {
  if (!first || rest.length > 0 || name === "without") return [];
  if (name === "with") return second ? settingOne(container, first, second) : [];
  return second ? [] : [{ holds: isListWithRoom(container, 1), change: js`${container}.push(${first})` }];
}

function settingOne(container: Code, key: Code, value: Code): Shortcut[] {
  return [
    { holds: isPositionIn(container, key), change: js`${container}[${key}] = ${value}` },
    { holds: js`${container} instanceof ${SomaMap}`, change: js`${container}.set(${keyText}(${key}), ${value})` },
  ];
}

function rootOf(local: Local, value: Code, writer: Writer): Code {
  const { owned, holders } = writer.registersOf(local);
  return js`{ value: ${value}, owned: ${owned}, holders: ${holders && js`${holders} ??= new WeakMap()`} }`;
}

/** A variable that is lent out takes no shortcut, since the editor must tell the type checks what changed. */
function edit(
  local: Local,
  shortcuts: readonly Shortcut[],
  general: Code,
  { span }: syntax.Node,
  writer: Writer,
): void {
  const { value, owned } = writer.registersOf(local);
  const { editor, checkedValues } = writer.engine;
  const mustAnnounce = writer.unit.sharing.lent.has(local) ? js`!${checkedValues}.inUse && ` : js``;
  for (const { holds, change } of shortcuts) writer.emit(js`if (${owned} && ${mustAnnounce}${holds}) ${change}; else`);
  writer.emit(js`{ ${value} = ${writer.at(span, js`${editor}.${general}`)}; ${owned} = true; }`);
}

/** The entry under the first key is read, rebuilt, and stored with one `set`. */
function assignSlotEntry(node: syntax.Assign, access: SlotAccess, writer: Writer): void {
  const { editor, state } = writer.engine;
  const slot = state.slot(access.slot);
  const [first, ...rest] = lowerAhead(node.path, node, writer) as [Operand, ...Operand[]];
  const entry = writer.at(node.span, js`${slot}.index(${boxed(first)})`);
  const value = boxed(newValue(node, () => readPath(writer.bind(entry), rest, node, writer), writer));
  const root = js`{ value: ${entry}, owned: false, holders: undefined }`;
  const rebuilt = rest.length === 0 ? value : js`${editor}.assign(${root}, [${commas(rest.map(boxed))}], ${value})`;
  writer.emit(js`${writer.at(node.span, js`${slot}.set(${boxed(first)}, ${rebuilt})`)};`);
}
