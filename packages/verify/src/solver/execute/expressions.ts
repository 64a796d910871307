/** Evaluates an expression, by its kind. */
import type { Binding, Span, VariantDefinition } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { not, plus } from "../smt/logic";
import { type Term, unknown, variable } from "../smt/term";
import { containerOf, listOf } from "../values/containers";
import { SCALARS } from "../values/types";
import { ABSENT, bool, int, is, make, orUnit, part, text, UNIT, variant } from "../values/value";
import { readEntry, readField, readIndex } from "./access";
import { evaluateCall } from "./calls";
import { evaluateIf, evaluateTry } from "./control";
import { writeFact } from "./gate";
import { evaluateMatch } from "./match";
import { arithmetic, condition, evaluateBinary } from "./operators";
import type { Run } from "./run";
import { evaluateSlotAccess } from "./slots";
import { joinTexts, textOf } from "./strings";

export function evaluate(node: syntax.Expression, run: Run): Term {
  if (run.isDead) return UNIT;
  if (node.kind !== "name" && run.program.slotAccesses.has(node)) return evaluateSlotAccess(node, run);
  switch (node.kind) {
    case "int":
    case "float":
    case "string":
    case "bool":
    case "unit":
      return literal(node, run);
    case "template":
      return evaluateTemplate(node, run);
    case "list":
      return list(evaluateAll(node.items, run));
    case "record":
      return evaluateRecord(node, run);
    case "name":
      return evaluateName(node, run.program.bindings.get(node), run);
    case "lambda":
      return make("other", variable("Ref"));
    case "unary":
      if (node.operator === "!") return bool(not(condition(node.operand, run)));
      return arithmetic("-", int(0n), evaluate(node.operand, run), node.span, run);
    case "binary":
      return evaluateBinary(node, run);
    case "call":
      return evaluateCall(node, run);
    case "field":
      return readField(evaluate(node.receiver, run), node.name.text, node.span, run);
    case "index":
      return readIndex(evaluate(node.receiver, run), evaluate(node.index, run), node.span, run);
    case "propagate":
      return propagate(evaluate(node.operand, run), node.span, run);
    case "if":
      return evaluateIf(node, run);
    case "match":
      return evaluateMatch(node, run);
    case "try":
      return evaluateTry(node, run);
    case "misused-pipe":
    case "invalid":
      // The check refuses both.
      return run.cases([]);
  }
}

export function evaluateAll(nodes: readonly syntax.Expression[], run: Run): Term[] {
  return nodes.map((node) => evaluate(node, run));
}

export function literal(node: syntax.Literal, run: Run): Term {
  if (node.kind === "unit") return UNIT;
  if (node.kind === "string") return run.text(node.value);
  if (node.kind !== "float") return node.kind === "int" ? int(node.value) : bool(node.value);
  return make("float", unknown("float", "Ref", run.texts.keyOf(Object.is(node.value, -0) ? "-0" : String(node.value))));
}

export function list(items: readonly Term[]): Term {
  const areInts = items.every((item) => is("int", item) === true);
  return make("list", listOf(items, areInts ? plus(...items.map((item) => part("int", item))) : undefined));
}

/** A Map with these entries and no others. */
export function record(entries: Readonly<Record<string, Term>>, run: Run): Term {
  const pairs = Object.entries(entries).map(([name, value]) => [run.texts.keyOf(name), value] as const);
  return make("map", containerOf(pairs, { length: BigInt(pairs.length) }));
}

/** The entries are by name or position. Of two with one name, the later counts. */
export function construct(
  definition: VariantDefinition,
  entries: readonly (readonly [bigint, Term])[],
  run: Run,
): Term {
  const fields = run.types.fieldsOf(definition);
  const given = [...new Map(entries)];
  run.raise(given.length !== fields.size || given.some(([key]) => !fields.has(key)));
  const fitted = given.map(([key, value]) => [key, fitField(value, fields.get(key), run)] as const);
  return variant(run.types.numberOf(definition), containerOf(fitted));
}

export function fitField(value: Term, type: syntax.TypeExpression | undefined, run: Run): Term {
  const fitted = run.types.fit(value, type, "field");
  run.raise(not(fitted.mayFit));
  run.mayRaise(!SCALARS.has(type?.name ?? ""));
  return fitted.value;
}

function evaluateRecord({ tag, fields }: syntax.RecordLiteral, run: Run): Term {
  const entries = fields.map(({ name, value }) => [run.texts.keyOf(name.text), evaluate(value, run)] as const);
  const definition = run.program.variants.get(tag.text);
  if (!definition) return make("map", containerOf([[run.texts.keyOf("_type"), run.text(tag.text)], ...entries]));
  run.raise(definition.payload.shape !== "named");
  return construct(definition, entries, run);
}

function evaluateTemplate({ parts, span }: syntax.Template, run: Run): Term {
  const keys = parts.map((piece) =>
    typeof piece === "string" ? run.texts.keyOf(piece) : textOf(evaluate(piece, run), span, run),
  );
  return text(keys.reduce((left, right) => joinTexts(left, right, run)));
}

export function evaluateName(node: syntax.Name, binding: Binding | undefined, run: Run): Term {
  switch (binding?.kind) {
    case undefined:
      run.raise(true, "undefined_variable");
      return UNIT;
    case "local": {
      const value = run.read(binding.local);
      const isUnset = binding.local.mayBeUnset && is(ABSENT, value);
      return run.branch(
        isUnset,
        () => evaluateName(node, binding.otherwise, run),
        () => value,
      );
    }
    case "slot":
      return evaluateSlotAccess(node, run);
    case "variant":
      return variant(run.types.numberOf(binding.variant), "no_ref");
    case "state":
      return run.text(binding.state);
    case "write":
      return writeFact(binding.fact, node.span, run);
  }
}

function propagate(value: Term, span: Span, run: Run): Term {
  const unwrap = (): Term => {
    const entry = (name: string): Term => readEntry(part("map", value), run.texts.keyOf(name), run);
    run.branch(not(is(UNIT, orUnit(entry("error")))), () => {
      const kind = run.cases([[is(UNIT, orUnit(entry("kind"))), () => run.text("error")]], () => entry("kind"));
      run.raise(true, text(textOf(kind, span, run)));
      return UNIT;
    });
    return run.cases([[is(ABSENT, entry("value")), () => value]], () => entry("value"));
  };
  return run.branch(is("map", value), unwrap, () => value);
}
