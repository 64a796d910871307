/** Questions about resolved code that both the analyses and the lowering ask. */
import { type CallSite, type CodeNode, type Local, type Program, walk } from "@soma/lang";
import { takesArguments } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";
import type { TestHooks } from "../../engine/engine";

export class Facts {
  readonly #assigns = new Map<CodeNode, boolean>();

  constructor(
    readonly program: Program,
    readonly test: TestHooks | undefined,
  ) {}

  /** The variable that a name is sure to mean. */
  localOf(node: syntax.Expression): Local | undefined {
    const binding = node.kind === "name" ? this.program.bindings.get(node) : undefined;
    return binding?.kind === "local" ? binding.local : undefined;
  }

  siteOf(node: syntax.Expression): CallSite | undefined {
    return node.kind === "call" ? this.program.calls.get(node) : undefined;
  }

  /** The builtin that a call is sure to run as documented: no variable or mock can take its place. */
  builtinOf(site: CallSite | undefined): string | undefined {
    if (site?.target.kind !== "builtin") return undefined;
    const { builtin } = site.target;
    return takesArguments(builtin, site.arguments.length) && !this.test?.standIn(builtin) ? builtin.name : undefined;
  }

  /** The arguments of a `range` call, which a loop need not build. */
  rangeOf(source: syntax.Expression): readonly syntax.Expression[] | undefined {
    const site = this.siteOf(source);
    return this.builtinOf(site) === "range" ? site?.arguments : undefined;
  }

  /** A read of one element. `.values` is not one: it gives away all of them. */
  stepOf(node: syntax.Expression): { holder: syntax.Expression; key?: syntax.Expression | undefined } | undefined {
    if (node.kind === "index") return { holder: node.receiver, key: node.index };
    if (node.kind === "field") return node.name.text === "values" ? undefined : { holder: node.receiver };
    const site = this.siteOf(node);
    const isGet = site?.target.kind === "value-method" && site.target.method === "get" && !site.target.otherwise;
    const [holder, key] = site?.arguments ?? [];
    return holder && (isGet || this.builtinOf(site) === "nth") ? { holder, key } : undefined;
  }

  /** Whether evaluating a node can change a variable. `if`, `match` and `try` put statements inside expressions. */
  assigns(root: CodeNode): boolean {
    let found = this.#assigns.get(root);
    if (found !== undefined) return found;
    found = false;
    walk(root, (node) => {
      found ||= node.kind === "assign";
      return !found && node.kind !== "lambda";
    });
    this.#assigns.set(root, found);
    return found;
  }
}
