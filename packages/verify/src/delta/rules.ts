/** Rules of `prove` sections that say less than they did. A rule's name and its cell are no part of its meaning. */
import { qualifiedName, type Rule } from "@soma/lang";
import type { Change } from "./change";
import { type Clause, clausesOf, describeLoss, lossesBetween } from "./clauses";
import type { Version } from "./version";

interface Stated {
  readonly rule: Rule;
  readonly clauses: readonly Clause[];
  readonly except: readonly string[];
}

export function* ruleChanges(before: Version, after: readonly Version[]): Iterable<Change> {
  const [old, stated] = [rulesOf(before), after.flatMap(rulesOf)];
  const kept = new Set(stated.map(keyOf));
  const oldForms = new Set(old.flatMap(clausesIn).map(({ form }) => form));
  for (const was of old.filter((each) => !kept.has(keyOf(each)))) {
    const binding = stated.filter((is) => excusedBy(is, was).length === 0).flatMap(clausesIn);
    if (lossesBetween(was.clauses, binding).length === 0) continue;
    const subject = qualifiedName(was.rule);
    const namesake = stated.find(({ rule }) => qualifiedName(rule) === subject);
    const change = {
      kind: "rule_weakened",
      subject,
      before: was.rule.syntax.span,
      after: namesake?.rule.syntax.span,
    } as const;
    const excused = namesake ? excusedBy(namesake, was) : [];
    if (excused.length > 0) yield { ...change, detail: `rule no longer binds ${excused.join(", ")}` };
    for (const { lost, successor } of lossesBetween(was.clauses, [...(namesake?.clauses ?? []), ...binding])) {
      const isNew = successor && !oldForms.has(successor.form);
      yield { ...change, detail: describeLoss("rule", { lost, successor: isNew ? successor : undefined }) };
    }
  }
}

function keyOf({ clauses, except }: Stated): string {
  return `${clauses.map(({ form }) => form.id)} ${except}`;
}

function clausesIn({ clauses }: Stated): readonly Clause[] {
  return clauses;
}

function excusedBy(is: Stated, was: Stated): string[] {
  return is.except.filter((name) => !was.except.includes(name));
}

function rulesOf(version: Version): Stated[] {
  return version.program.rules.map((rule) => ({
    rule,
    clauses: clausesOf(rule.syntax.claim, version.read(rule.body)),
    except: [...rule.except].map(qualifiedName),
  }));
}
