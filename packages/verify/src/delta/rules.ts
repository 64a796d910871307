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
  const stated = after.flatMap(rulesOf);
  const old = rulesOf(before);
  const unchanged = new Set(old.flatMap(({ clauses }) => clauses.map(({ form }) => form)));
  for (const { rule, clauses, except } of old) {
    const subject = qualifiedName(rule);
    const namesake = stated.find((each) => qualifiedName(each.rule) === subject);
    const binding = stated.filter((each) => each.except.every((name) => except.includes(name)));
    if (
      lossesBetween(
        clauses,
        binding.flatMap((each) => each.clauses),
      ).length === 0
    )
      continue;
    const change = {
      kind: "rule_weakened",
      subject,
      before: rule.syntax.span,
      after: namesake?.rule.syntax.span,
    } as const;
    const excused = namesake?.except.filter((name) => !except.includes(name)) ?? [];
    if (excused.length > 0) yield { ...change, detail: `rule no longer binds ${excused.join(", ")}` };
    const successors = (namesake ? [namesake, ...binding] : binding).flatMap((each) => each.clauses);
    for (const { lost, successor } of lossesBetween(clauses, successors)) {
      const isNew = successor && !unchanged.has(successor.form);
      yield { ...change, detail: describeLoss("rule", { lost, successor: isNew ? successor : undefined }) };
    }
  }
}

function rulesOf(version: Version): Stated[] {
  return version.program.rules.map((rule) => ({
    rule,
    clauses: clausesOf(rule.syntax.claim, version.read(rule.body)),
    except: [...rule.except].map(qualifiedName),
  }));
}
