/** The paths that a `request` handler is seen to test for. They go to it ahead of any direct endpoint. */
import { originOf, type Resolution } from "../model/body";
import type { Handler } from "../model/program";
import type { Span } from "../source/source-file";
import type { Expression, Pattern } from "../syntax/code";
import { type CodeNode, walk } from "../syntax/walk";

export interface Claim {
  readonly text: string;
  /** Whether it takes every path that starts with `text`, and not only that path. */
  readonly isPrefix: boolean;
  readonly span: Span;
}

export function claimsOf(request: Handler, program: Resolution): Claim[] {
  const finder = new ClaimFinder(request, program);
  const claims: Claim[] = [];
  walk(request.body.block, (node) => claims.push(...finder.claimsAt(node)));
  return claims;
}

export function claimsPath({ text, isPrefix }: Claim, path: string): boolean {
  return isPrefix ? path.startsWith(text) : path === text;
}

class ClaimFinder {
  constructor(
    private readonly request: Handler,
    private readonly program: Resolution,
  ) {}

  claimsAt(node: CodeNode): Claim[] {
    if (node.kind === "match") {
      const patterns = node.arms.flatMap((arm) => arm.patterns);
      return patterns.flatMap((pattern) => this.#pathPatterns(pattern, node.subject)).flatMap(claimOfPattern);
    }
    if (node.kind === "binary" && node.operator === "==") {
      return [...this.#tested(node.left, node.right, false), ...this.#tested(node.right, node.left, false)];
    }
    if (node.kind !== "call" || node.name.text !== "starts_with") return [];
    const [subject, prefix] = this.program.calls.get(node)?.arguments ?? [];
    return this.#tested(subject, prefix, true);
  }

  #tested(subject: Expression | undefined, text: Expression | undefined, isPrefix: boolean): Claim[] {
    return text?.kind === "string" && this.#isPath(subject) ? [{ text: text.value, isPrefix, span: text.span }] : [];
  }

  /** The subject is the path itself, or a Map that holds it, as in `match map("method", method, "path", path)`. */
  #pathPatterns(pattern: Pattern, subject: Expression): Pattern[] {
    if (this.#isPath(subject)) return [pattern];
    if (pattern.kind !== "map") return [];
    const parts = subject.kind === "call" && subject.name.text === "map" ? subject.arguments : [];
    const key = parts.find((_, index) => index % 2 === 0 && this.#isPath(parts[index + 1]));
    const field = key?.kind === "string" ? key.value : "path";
    return pattern.fields.filter(({ name }) => name.text === field).map((each) => each.pattern);
  }

  #isPath(expression: Expression | undefined): boolean {
    const binding = expression?.kind === "name" ? this.program.bindings.get(expression) : undefined;
    return binding?.kind === "local" && originOf(binding.local) === this.request.body.parameters[1];
  }
}

function claimOfPattern(pattern: Pattern): Claim[] {
  const { span } = pattern;
  if (pattern.kind === "prefix") return [{ text: pattern.prefix, isPrefix: true, span }];
  if (pattern.kind !== "literal" || pattern.literal.kind !== "string") return [];
  return [{ text: pattern.literal.value, isPrefix: false, span }];
}
