/** `match`: each pattern is a condition, and the values that it would bind. */
import type { Local, Span } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { and, ite, not, or, within } from "../smt/logic";
import type { Term } from "../smt/term";
import { ABSENT, bool, is, isAny, part, text, UNIT } from "../values/value";
import { readEntry, readPayload } from "./access";
import { evaluate, list, literal } from "./expressions";
import { condition, isTrue, sameScalar, someTruth } from "./operators";
import type { Run } from "./run";
import { executeBlock } from "./statements";
import { afterPrefix } from "./strings";

type Bindings = Map<Local, Term>;

export function evaluateMatch({ subject: node, arms }: syntax.Match, run: Run): Term {
  const subject = evaluate(node, run);
  const from = (at: number): Term => {
    const arm = arms[at];
    if (arm) return run.cases([[applies(arm, subject, run), () => executeBlock(arm.body, run)]], () => from(at + 1));
    const onlyVariants =
      arms.length > 0 && arms.every(({ patterns }) => patterns.every(({ kind }) => kind === "variant"));
    run.raise(or(onlyVariants, is("variant", subject)));
    return UNIT;
  };
  return from(0);
}

/** Binds the arm's variables, as the first alternative that matches has them. */
function applies({ patterns, guard }: syntax.Arm, subject: Term, run: Run): Term {
  const alternatives = patterns.map((pattern) => {
    const bindings: Bindings = new Map();
    return { matches: test(pattern, subject, bindings, run), bindings };
  });
  for (const local of new Set(alternatives.flatMap(({ bindings }) => [...bindings.keys()]))) {
    const values = alternatives.map(({ matches, bindings }) => ({ matches, value: bindings.get(local) ?? ABSENT }));
    run.bind(
      local,
      values.reduceRight((rest, { matches, value }) => ({ matches, value: ite(matches, value, rest.value) })).value,
    );
  }
  const matches = or(...alternatives.map((alternative) => alternative.matches));
  return guard ? isTrue(run.cases([[matches, () => bool(condition(guard, run))]], () => bool(false))) : matches;
}

function test(pattern: syntax.Pattern, value: Term, bindings: Bindings, run: Run): Term {
  const bind = (name: syntax.Identifier, bound: Term): unknown =>
    bindings.set(run.program.locals.get(name) as Local, bound);
  switch (pattern.kind) {
    case "wildcard":
      return true;
    case "binding":
      bind(pattern.name, value);
      return true;
    case "literal":
      return testLiteral(pattern.literal, value, run);
    case "range": {
      const bounds = list(
        [pattern.low, pattern.high].map((n) => literal({ kind: "int", value: n, span: pattern.span }, run)),
      );
      const asInt = and(is("int", value), within(part("int", value), pattern.low, pattern.high + 1n));
      return or(asInt, asFloat(is("float", value), "between", value, bounds, pattern.span, run));
    }
    case "prefix": {
      const { matches, rest } = afterPrefix(part("text", value), run.texts.keyOf(pattern.prefix), run);
      bind(pattern.rest, text(rest));
      return and(is("text", value), matches);
    }
    case "map":
      return and(
        is("map", value),
        ...pattern.fields.map((field) => {
          const entry = readEntry(part("map", value), run.texts.keyOf(field.name.text), run);
          return and(not(is(ABSENT, entry)), test(field.pattern, entry, bindings, run));
        }),
      );
    case "variant":
      return testVariant(pattern, value, bindings, run);
  }
}

/** An Int matches an equal Float, and the other way round. */
function testLiteral(node: syntax.Literal, value: Term, run: Run): Term {
  if (node.kind === "unit") return is(UNIT, value);
  const expected = literal(node, run);
  const involvesFloat =
    node.kind === "float" ? isAny(["int", "float"], value) : node.kind === "int" && is("float", value);
  return or(sameScalar(value, expected), asFloat(involvesFloat, "equal", value, expected, node.span, run));
}

function asFloat(applies: Term, name: string, value: Term, other: Term, span: Span, run: Run): Term {
  const compare = (): Term => bool(someTruth("comparing Floats", name, value, other, span, run));
  return isTrue(run.branch(applies, compare, () => bool(false)));
}

function testVariant({ name, payload }: syntax.VariantPattern, value: Term, bindings: Bindings, run: Run): Term {
  const definition = run.program.variants.get(name.text);
  if (!definition) return false;
  const types = run.types.fieldsOf(definition);
  const named = payload.shape === "named" ? payload.fields : [];
  const parts = [
    ...named.map((field) => [run.texts.keyOf(field.name.text), field.pattern] as const),
    ...(payload.shape === "tuple" ? payload.items : []).map((item, at) => [BigInt(at), item] as const),
  ];
  return and(
    run.types.isVariant(definition, value),
    ...parts.map(([key, pattern]) => {
      const type = types.get(key);
      return type !== undefined && test(pattern, readPayload(value, key, type, run), bindings, run);
    }),
  );
}
