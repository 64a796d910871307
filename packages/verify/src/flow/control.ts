/** Follows `if`, `match` and `try`. Each is itself the variable that holds its value while its paths are merged. */
import { namesBoundBy } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";
import { narrowed, numbersIn } from "../intervals/comparison";
import {
  ANY_MAP,
  ANY_TEXT,
  ANY_VARIANT,
  ANYTHING,
  type Estimate,
  join,
  NOTHING,
  ofLiteral,
  ofType,
} from "../intervals/estimate";
import { assume, assumeWithin } from "./assume";
import { evaluate, evaluateCondition } from "./expressions";
import type { Path } from "./knowledge";
import { type Run, unmodelled } from "./run";
import { executeBlock } from "./statements";
import type { Term } from "./terms";

/** What the guards of later arms rule out is dropped, since each arm's path holds all that was learnt before it. */
const MAX_NARROWING_ARMS = 16;

export function evaluateIf(node: syntax.If, run: Run): Term {
  const { known } = run;
  const condition = evaluateCondition(node.condition, run);
  const branch = (outcome: boolean, block: syntax.Block | undefined): Path | undefined =>
    known.explore(() => {
      assume(condition, outcome, known);
      known.set(node, block ? executeBlock(block, run) : known.terms.unit());
    });
  known.merge([branch(true, node.consequent), branch(false, node.otherwise)]);
  return known.get(node) ?? known.terms.unit();
}

/** A failure can come at any point, and undoes the writes but not the assignments. */
export function evaluateTry({ body }: syntax.Try, run: Run): Term {
  run.known.attempt(() => executeBlock(body, { ...run, isCaught: true }));
  return unmodelled(run, ANY_MAP);
}

export function evaluateMatch(node: syntax.Match, run: Run): Term {
  const { known } = run;
  const subject = evaluate(node.subject, run);
  const taken: (Path | undefined)[] = [];
  const unmatched = known.explore((pathHere) => {
    for (const [index, arm] of node.arms.entries()) {
      const refused = known.explore(() => {
        enterArm(arm, subject, run);
        const guard = arm.guard && evaluateCondition(arm.guard, run);
        known.suppose(() => {
          if (guard) assume(guard, true, known);
          known.set(node, executeBlock(arm.body, run));
          taken.push(pathHere());
        });
        if (guard) assume(guard, false, known);
        else known.isReachable = false;
      });
      const hasEffects = [...(refused?.variables.keys() ?? [])].some((variable) => known.get(variable));
      if (index >= MAX_NARROWING_ARMS && refused && !hasEffects) continue;
      known.merge([refused, known.explore(() => missArm(arm, subject, run))]);
    }
    if (known.isReachable) run.doubt.mayRaise = true;
    known.set(node, known.terms.unit());
  });
  known.merge([...taken, unmatched]);
  return known.get(node) ?? known.terms.unit();
}

function enterArm({ patterns }: syntax.Arm, subject: Term, run: Run): void {
  const { known, world } = run;
  assumeWithin(subject, patterns.map(matchedBy).reduce(join), known);
  const [only] = patterns.length === 1 ? patterns : [];
  for (const name of patterns.flatMap(namesBoundBy)) {
    const local = world.program.locals.get(name);
    if (!local || local.mayBeUnset) continue;
    known.set(
      local,
      only?.kind === "binding" ? subject : known.terms.unknown(only ? boundIn(only, name, run) : ANYTHING),
    );
  }
}

function missArm({ patterns }: syntax.Arm, subject: Term, { known }: Run): void {
  for (const pattern of patterns) {
    if (pattern.kind === "wildcard" || pattern.kind === "binding") assumeWithin(subject, NOTHING, known);
    if (pattern.kind !== "literal") continue;
    assumeWithin(subject, narrowed(known.estimateOf(subject), "!=", ofLiteral(pattern.literal), true), known);
  }
}

function matchedBy(pattern: syntax.Pattern): Estimate {
  switch (pattern.kind) {
    case "wildcard":
    case "binding":
      return ANYTHING;
    case "literal":
      return narrowed(ANYTHING, "==", ofLiteral(pattern.literal), true);
    case "range":
      return numbersIn(ANYTHING, pattern);
    case "prefix":
      return ANY_TEXT;
    case "map":
      return ANY_MAP;
    case "variant":
      return ANY_VARIANT;
  }
}

/** A variant's own fields have their declared types. */
function boundIn(pattern: syntax.Pattern, name: syntax.Identifier, { world: { program } }: Run): Estimate {
  if (pattern.kind !== "variant") return ANYTHING;
  const [written, declared] = [pattern.payload, program.variants.get(pattern.name.text)?.payload];
  const bindsName = (part: syntax.Pattern): boolean => part.kind === "binding" && part.name === name;
  let type: syntax.TypeExpression | undefined;
  if (written.shape === "tuple" && declared?.shape === "tuple")
    type = declared.items[written.items.findIndex(bindsName)];
  if (written.shape === "named" && declared?.shape === "named") {
    const field = written.fields.find((field) => bindsName(field.pattern));
    type = declared.fields.find((candidate) => candidate.name.text === field?.name.text)?.type;
  }
  // A List or Map with element types may be `()` there.
  return type?.arguments.length === 0 ? ofType(type.name, program) : ANYTHING;
}
