/** Findings about the rules of `prove` sections. A stated rule never passes silently. */
import { locate, type Rule } from "@soma/lang";
import { isReplicated } from "@soma/lang/internal";
import type { Finding, Verdict } from "../findings";

export function findingAbout({ name, cell, syntax }: Rule, verdict: Verdict, message: string): Finding {
  return { property: "rule", verdict, cell: cell.name, subject: name, message, location: locate(syntax.name.span) };
}

export function unprovenRule(rule: Rule, reason: string): Finding {
  return findingAbout(rule, "unproven", `\`${rule.name}\` is not proven: ${reason}`);
}

/** What keeps a rule from being proven or assumed, whatever the handlers do. */
export function obstacleTo({ slots, machines }: Rule): string | undefined {
  const replicated = [...slots].find(isReplicated);
  if (replicated) return `\`${replicated.name}\` is replicated, and other nodes write to it without this proof`;
  const fleeting = [...slots].filter(({ properties }) => !properties.has("persistent"));
  const [first] = fleeting;
  if (!first || (fleeting.length === slots.size && machines.size === 0)) return undefined;
  return `a restart empties \`${first.name}\`, but keeps the rest of what the rule reads; make it \`[persistent]\``;
}
