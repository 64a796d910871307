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
  type Handler,
  type Local,
  type Program,
  qualifiedName,
  type Slot,
  type SlotAccess,
  walk,
} from "@soma/lang";
import { calledHandler, namesBoundBy, staticTargetOf } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";
import { isEntangled } from "../invariants/conjuncts";
import type { Form, Forms } from "./form";
import { labelOf, shapeOf } from "./labels";

export interface Surroundings {
  readonly forms: Forms;
  readonly program: Program;
  /** What a call gives, where the handler's code is part of its meaning; otherwise a call goes by its name. */
  resultOf(callee: Body, call: Givens): Form | undefined;
}

export interface Givens {
  /** By default a parameter is its position. */
  readonly parameters?: readonly Form[];
  /** How many lambdas enclose the call, whose arguments must not be taken for those of lambdas in this body. */
  readonly lambdaDepth?: number;
  /** What a guard or a test rule gets from outside. By default, its name. */
  input?(name: string): Form | undefined;
  /** For an invariant, the slot that is being written. */
  readonly writing?: Slot | undefined;
}

/** The variables that a `transition` gives to the guards that it may meet, as they are at the call. */
export type GuardValues = ReadonlyMap<string, Form>;

/** The first child of each decides whether the others run. */
const BRANCHING: readonly CodeNode["kind"][] = ["if", "match", "for", "while"];

export class Reading {
  readonly #forms: Forms;
  readonly #program: Program;
  readonly #nodes = new Map<CodeNode, Form>();
  readonly #locals = new Map<Local, Form>();
  readonly #guardValues = new Map<CallSite, GuardValues>();
  /** What decides whether the node being read runs. */
  readonly #deciders: Form[] = [];
  /** Each variable as a first reading left it, which covers what a loop's later rounds see. */
  #final: ReadonlyMap<Local, Form> = new Map();
  #hasLoopVariables = false;
  #lambdaDepth: number;
  /** In such a guard or invariant an operand means nothing by itself, so no operator is given its logic. */
  readonly #isEntangled: boolean;

  constructor(
    private readonly surroundings: Surroundings,
    readonly body: Body,
    private readonly givens: Givens = {},
  ) {
    this.#forms = surroundings.forms;
    this.#program = surroundings.program;
    this.#lambdaDepth = givens.lambdaDepth ?? 0;
    this.#isEntangled = (body.kind === "guard" || body.kind === "invariant") && isEntangled(body.block);
    this.#readBody();
    if (!this.#hasLoopVariables) return;
    this.#final = new Map(this.#locals);
    this.#readBody();
  }

  formOf(node: CodeNode | undefined): Form {
    if (!node) return this.#forms.make("absent");
    const form = this.#nodes.get(node) ?? this.#read(node);
    this.#nodes.set(node, form);
    return form;
  }

  /** For a `transition` in this body or its lambdas. */
  guardValuesAt(site: CallSite): GuardValues {
    return this.#guardValues.get(site) ?? new Map();
  }

  /** As it is at the point being read. */
  #formOfLocal(local: Local): Form {
    const known = this.#locals.get(local) ?? (local.captures && this.#formOfLocal(local.captures));
    if (known) return known;
    if (local.origin !== "input") return this.#forms.make("unset");
    return this.givens.input?.(local.name) ?? this.#forms.make(`input ${local.name}`);
  }

  /** In source order, so that each variable is known before it is used. */
  #readBody(): void {
    this.#nodes.clear();
    this.#locals.clear();
    for (const [index, local] of this.body.parameters.entries()) {
      this.#locals.set(local, this.givens.parameters?.[index] ?? this.#forms.parameter(index));
    }
    this.formOf(this.body.block);
  }

  #read(node: CodeNode): Form {
    const access = this.#program.slotAccesses.get(node as syntax.Expression);
    if (access && node.kind !== "assign") return this.#slotAccess(access);
    const site = node.kind === "call" ? this.#program.calls.get(node) : undefined;
    if (site) return this.#call(site);
    if (node.kind === "name") return this.#name(this.#program.bindings.get(node), node.text);
    if (node.kind === "int" || node.kind === "float")
      return this.#forms.make(`${node.kind} ${node.value}`, [], node.value);
    if (this.#isEntangled && (node.kind === "binary" || node.kind === "unary"))
      return this.#forms.make(`in turn ${node.operator}`, this.#readChildren(node));
    if (node.kind === "binary")
      return this.#forms.binary(node.operator, this.formOf(node.left), this.formOf(node.right));
    if (node.kind === "unary" && node.operator === "!") return this.#forms.not(this.formOf(node.operand));
    if (node.kind === "assign") return this.#assignment(node);
    if (node.kind === "for" || node.kind === "while") this.#enterLoop(node.body);
    this.#declareVariablesOf(node);
    this.#lambdaDepth += Number(node.kind === "lambda");
    const parts = this.#readChildren(node);
    this.#lambdaDepth -= Number(node.kind === "lambda");
    return this.#forms.make(labelOf(node), parts);
  }

  #readChildren(node: CodeNode): Form[] {
    const children = childrenOf(node);
    if (!BRANCHING.includes(node.kind)) return children.map((child) => this.formOf(child));
    const choice = this.#forms.make(`choice of ${labelOf(node)}`, [this.formOf(children[0])]);
    return children.map((child, position) => {
      this.#deciders.push(this.#forms.make(`branch ${position}`, [choice]));
      const form = this.formOf(child);
      this.#deciders.pop();
      return form;
    });
  }

  /** From here on, the variable stands for what it was, what it is given, and when. */
  #assignment(node: syntax.Assign): Form {
    const parts = [node.target, ...childrenOf(node)].map((child) => this.formOf(child));
    const form = this.#forms.make(labelOf(node), parts);
    const local = this.#assignedBy(node);
    if (local) this.#locals.set(local, this.#forms.make("assigned", [form, ...this.#deciders]));
    return form;
  }

  #enterLoop(body: syntax.Block): void {
    walk(body, (node) => {
      const local = this.#assignedBy(node);
      if (!local) return;
      this.#hasLoopVariables = true;
      const now = this.#formOfLocal(local);
      this.#locals.set(local, this.#forms.make("changing", [now, this.#final.get(local) ?? now]));
    });
  }

  #assignedBy(node: CodeNode): Local | undefined {
    const binding = node.kind === "assign" ? this.#program.bindings.get(node.target) : undefined;
    return binding?.kind === "local" ? binding.local : undefined;
  }

  #declareVariablesOf(node: CodeNode): void {
    const declare = (name: syntax.Identifier, form: Form): void => {
      const local = this.#program.locals.get(name);
      if (local) this.#locals.set(local, form);
    };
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

  #name(binding: Binding | undefined, text: string): Form {
    switch (binding?.kind) {
      case "local":
        return this.#formOfLocal(binding.local);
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
  #call(site: CallSite): Form {
    const { node, target } = site;
    const call = handlerCallAt(site);
    const parts = (call?.args ?? site.arguments).map((argument) => this.formOf(argument));
    const inputs = [...(site.transition?.guardInputs ?? [])];
    if (inputs.length > 0)
      this.#guardValues.set(site, new Map(inputs.map(([name, local]) => [name, this.#formOfLocal(local)])));
    if (target.kind === "local") parts.push(this.#formOfLocal(target.local));
    if (call) {
      const { handler } = call;
      const result =
        target.kind === "local"
          ? undefined
          : this.surroundings.resultOf(handler.body, { parameters: parts, lambdaDepth: this.#lambdaDepth });
      return result ?? this.#forms.make(`call ${qualifiedName(handler)}`, parts);
    }
    const reached = staticTargetOf(target);
    const name = reached?.kind === "builtin" ? (reached.builtin.aliasOf ?? reached.builtin.name) : node.name.text;
    const machine = this.#program.machineReads.get(node);
    return this.#forms.make(
      target.kind === "local" && !reached ? "apply" : `call ${name}${machine ? ` of ${machine.cell.name}` : ""}`,
      parts,
    );
  }
}

/** The handler that a call names, directly or through `delegate`, whose first two arguments are that name. */
export function handlerCallAt(site: CallSite): { handler: Handler; args: readonly syntax.Expression[] } | undefined {
  const reached = staticTargetOf(site.target);
  if (reached?.kind === "handler") return { handler: reached.handler, args: site.arguments };
  const handler = calledHandler(site);
  return handler && { handler, args: site.arguments.slice(2) };
}
