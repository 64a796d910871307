/**
 * Gives the code of one body its forms. A name stands for what it resolves to, and a variable for how it gets its
 * value. So renaming a variable, or giving an expression a name, changes no form, and changing its value does.
 */
import {
  type Binding,
  type Body,
  type CallSite,
  type CodeNode,
  childrenOf,
  type Local,
  namesBoundBy,
  type Program,
  qualifiedName,
  type Slot,
  type SlotAccess,
  staticTargetOf,
  walk,
} from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import type { Form, Forms } from "./form";

export interface Surroundings {
  readonly forms: Forms;
  readonly program: Program;
  /** A handler's whole code, where that is part of what calling it means; otherwise a call goes by its name. */
  codeOf(callee: Body): Form | undefined;
}

export interface Givens {
  /** By default a parameter is its position. */
  readonly parameters?: readonly Form[];
  /** What a guard or a test rule gets from outside. By default, its name. */
  input?(name: string): Form | undefined;
  /** For an invariant, the slot that is being written. */
  readonly writing?: Slot | undefined;
}

export class Reading {
  readonly #forms: Forms;
  readonly #program: Program;
  readonly #nodes = new Map<CodeNode, Form>();
  readonly #locals = new Map<Local, Form>();
  readonly #reassigned = new Set<Local | undefined>();
  #lambdaDepth = 0;

  constructor(
    private readonly surroundings: Surroundings,
    readonly body: Body,
    private readonly givens: Givens = {},
  ) {
    this.#forms = surroundings.forms;
    this.#program = surroundings.program;
    walk(body.block, (node) => {
      const binding = node.kind === "assign" ? this.#program.bindings.get(node.target) : undefined;
      if (binding?.kind === "local") this.#reassigned.add(binding.local);
    });
    for (const [index, local] of body.parameters.entries()) {
      this.#define(local, givens.parameters?.[index] ?? this.#forms.make(`parameter ${index}`));
    }
    // In source order, so that each variable is known before it is used.
    this.formOf(body.block);
  }

  formOf(node: CodeNode | undefined): Form {
    if (!node) return this.#forms.make("absent");
    const form = this.#nodes.get(node) ?? this.#read(node);
    this.#nodes.set(node, form);
    return form;
  }

  formOfLocal(local: Local): Form {
    if (local.captures) return this.#mutable(local, this.formOfLocal(local.captures));
    const given = local.origin === "input" ? this.givens.input?.(local.name) : undefined;
    return (
      this.#locals.get(local) ??
      given ??
      this.#forms.make(local.origin === "input" ? `input ${local.name}` : "variable")
    );
  }

  #read(node: CodeNode): Form {
    const access = this.#program.slotAccesses.get(node as syntax.Expression);
    if (access && node.kind !== "assign") return this.#slotAccess(access);
    const site = node.kind === "call" ? this.#program.calls.get(node) : undefined;
    if (site) return this.#call(site);
    if (node.kind === "name") return this.#name(this.#program.bindings.get(node), node.text);
    if (node.kind === "int" || node.kind === "float")
      return this.#forms.make(`${node.kind} ${node.value}`, [], node.value);
    if (node.kind === "binary")
      return this.#forms.binary(node.operator, this.formOf(node.left), this.formOf(node.right));
    if (node.kind === "unary" && node.operator === "!") return this.#forms.not(this.formOf(node.operand));
    this.#declareVariablesOf(node);
    this.#lambdaDepth += Number(node.kind === "lambda");
    const children = [...(node.kind === "assign" ? [node.target] : []), ...childrenOf(node)];
    const form = this.#forms.make(
      labelOf(node),
      children.map((child) => this.formOf(child)),
    );
    this.#lambdaDepth -= Number(node.kind === "lambda");
    return form;
  }

  #declareVariablesOf(node: CodeNode): void {
    const declare = (name: syntax.Identifier, form: Form): void => this.#define(this.#program.locals.get(name), form);
    if (node.kind === "let") declare(node.name, this.formOf(node.value));
    if (node.kind === "for") declare(node.variable, this.#forms.make("item", [this.formOf(node.source)]));
    if (node.kind === "lambda") declare(node.parameter, this.#forms.make(`argument ${this.#lambdaDepth}`));
    if (node.kind !== "match") return;
    for (const pattern of node.arms.flatMap(({ patterns }) => patterns)) {
      for (const [index, name] of namesBoundBy(pattern).entries()) {
        declare(name, this.#forms.make(`part ${index} of ${shapeOf(pattern)}`, [this.formOf(node.subject)]));
      }
    }
  }

  #define(local: Local | undefined, form: Form): void {
    if (local) this.#locals.set(local, this.#mutable(local, form));
  }

  #mutable(local: Local, first: Form): Form {
    return this.#reassigned.has(local) ? this.#forms.make("variable", [first]) : first;
  }

  #name(binding: Binding | undefined, text: string): Form {
    switch (binding?.kind) {
      case "local":
        return this.formOfLocal(binding.local);
      case "slot":
        return this.#forms.make(`slot ${qualifiedName(binding.slot)}`);
      case "variant":
        return this.#forms.make(`variant ${binding.variant.name}`);
      case "state":
        return this.#forms.make(`string ${binding.state}`);
      case "write":
        return this.#forms.make(`written ${binding.fact}`);
      case undefined:
        return this.#forms.make(`unknown ${text}`);
    }
  }

  /** In an invariant, the slot being written is another name for `value`, and its size for `size`. */
  #slotAccess({ slot, operation, arguments: args }: SlotAccess): Form {
    const isWritten = slot === this.givens.writing;
    if (isWritten && operation === "candidate") return this.#forms.make("written value");
    if (isWritten && operation === "size-after") return this.#forms.make("written size");
    if (isWritten && operation === "candidate-length")
      return this.#forms.make("call len", [this.#forms.make("written value")]);
    const read = operation === "index" && slot.shape === "map" ? "get" : operation;
    return this.#forms.make(
      `${read} ${qualifiedName(slot)}`,
      args.map((argument) => this.formOf(argument)),
    );
  }

  /** The three spellings of a call are one form. */
  #call({ node, target, arguments: args }: CallSite): Form {
    const parts = args.map((argument) => this.formOf(argument));
    if (target.kind === "local") parts.push(this.formOfLocal(target.local));
    const reached = staticTargetOf(target);
    if (reached?.kind === "handler") {
      const code = this.surroundings.codeOf(reached.handler.body);
      return code
        ? this.#forms.make("apply", [code, ...parts])
        : this.#forms.make(`call ${qualifiedName(reached.handler)}`, parts);
    }
    const name = reached?.kind === "builtin" ? (reached.builtin.aliasOf ?? reached.builtin.name) : node.name.text;
    const machine = this.#program.machineReads.get(node);
    return this.#forms.make(
      target.kind === "local" && !reached ? "apply" : `call ${name}${machine ? ` of ${machine.cell.name}` : ""}`,
      parts,
    );
  }
}

/** All that a node holds besides its children and the names of its variables. */
function labelOf(node: CodeNode): string {
  switch (node.kind) {
    case "bool":
      return String(node.value);
    case "string":
      return `string ${node.value}`;
    case "template":
      return `template ${JSON.stringify(node.parts.map((part) => (typeof part === "string" ? part : null)))}`;
    case "record":
      return `record ${node.tag.text} ${node.fields.map(({ name }) => name.text)}`;
    case "call":
    case "field":
      return `${node.kind} ${node.name.text}`;
    case "match":
      return `match ${node.arms.map(({ patterns }) => patterns.map(shapeOf).join("||"))}`;
    case "assign":
      return `assign ${node.operator}`;
    case "for":
    case "while":
      return `${node.kind} ${node.bound}`;
    case "emit":
      return `emit ${node.event.text}`;
    case "require":
      return `require ${node.tag?.text}`;
    default:
      return node.kind;
  }
}

export function shapeOf(pattern: syntax.Pattern): string {
  const variables = new Set<unknown>(namesBoundBy(pattern));
  return JSON.stringify(pattern, function (this: { kind?: string }, key: string, value: unknown) {
    // In `{ name }` one word is both a key, which matters, and a variable, which does not.
    if (key === "span" || (variables.has(value) && this.kind !== undefined)) return undefined;
    return typeof value === "bigint" ? value.toString() : value;
  });
}
