/** Units of code, and what name resolution learns about them. */
import type { Builtin } from "../builtins/builtin";
import type * as syntax from "../syntax/tree";
import type { Cell, Handler, Machine, Slot, VariantDefinition } from "./program";

/** The side tables of name resolution. A node that could not be resolved has no entry. */
export interface Resolution {
  /** Every place where code can run, lambdas included. */
  readonly bodies: readonly Body[];
  /** What each name that is read or assigned refers to. */
  readonly bindings: ReadonlyMap<syntax.Name, Binding>;
  /** The variable that each parameter, `let`, loop or pattern declares. */
  readonly locals: ReadonlyMap<syntax.Identifier, Local>;
  /** Every call but those of slot methods. */
  readonly calls: ReadonlyMap<syntax.Call, CallSite>;
  readonly slotAccesses: ReadonlyMap<syntax.Expression | syntax.Assign, SlotAccess>;
  readonly emits: ReadonlyMap<syntax.Emit, EmitSite>;
  readonly lambdas: ReadonlyMap<syntax.Lambda, Body>;
  /** In rules, the machine that each call of `get_status` or `has_state` reads. */
  readonly machineReads: ReadonlyMap<syntax.Call, Machine>;
  /** The code inside `old(…)`, which sees storage as it was before the commit. */
  readonly past: ReadonlySet<syntax.Node>;
}

export type BodyKind = "handler" | "timer" | "wiring" | "guard" | "invariant" | "rule" | "test-rule" | "lambda";

/** A unit of code with variables of its own. Its lists hold what it does directly, not what its lambdas do. */
export interface Body {
  readonly kind: BodyKind;
  readonly cell: Cell;
  readonly block: syntax.Block;
  /** For a lambda, the body in which it is written. */
  readonly parent: Body | undefined;
  readonly parameters: readonly Local[];
  /** Variables given from outside: a lambda's captures, a guard's caller's locals, a test rule's earlier `let`s. */
  readonly inputs: readonly Local[];
  /** All its variables, parameters and inputs included. */
  readonly locals: readonly Local[];
  readonly calls: readonly CallSite[];
  readonly slotAccesses: readonly SlotAccess[];
  readonly emits: readonly EmitSite[];
  readonly lambdas: readonly Body[];
}

export interface Local {
  readonly name: string;
  readonly body: Body;
  /** `assignment` is a body-wide variable made by `x = …` with no `let`. */
  readonly origin: "parameter" | "let" | "loop" | "pattern" | "assignment" | "input";
  /** Where it is declared; for an input, where it is first used. */
  readonly declaration: syntax.Identifier;
  /** For a lambda's input, the variable of the enclosing body that it copies. */
  readonly captures: Local | undefined;
  /** Whether a run can reach a use of it before anything has given it a value. */
  readonly mayBeUnset: boolean;
}

export type Binding =
  /** `otherwise` is what the name means while a variable that may be unset is so. */
  | { readonly kind: "local"; readonly local: Local; readonly otherwise: Binding | undefined }
  /** The node, or the one around it, has a `SlotAccess` that says what is done with the slot. */
  | { readonly kind: "slot"; readonly slot: Slot }
  | { readonly kind: "variant"; readonly variant: VariantDefinition }
  | { readonly kind: "state"; readonly state: string }
  /** In an invariant, a fact about the write being checked. */
  | { readonly kind: "write"; readonly fact: WriteFact };

export type WriteFact = "value" | "key" | "key-text" | "size" | "status" | "slot-name";

export interface CallSite {
  readonly node: syntax.Call;
  readonly body: Body;
  readonly target: CallTarget;
  /** As the target receives them: a pipe's value or a method's receiver comes first, a cell's name not at all. */
  readonly arguments: readonly syntax.Expression[];
  /** Whether a `try` of the same body, or an `assert_fails`, catches what the call raises. */
  readonly caught: boolean;
  /** Set for `transition`. */
  readonly transition: TransitionSite | undefined;
  /**
   * The handlers that the builtin may run, named by its arguments: the target of `delegate`, `vote` or
   * `horde`, a horde's callbacks, the tools of `think`. For a computed name, all that it could be.
   */
  readonly dispatches: readonly Handler[];
}

/** A target's argument count may be wrong; the check reports that. */
export type CallTarget =
  | { readonly kind: "handler"; readonly handler: Handler }
  | { readonly kind: "builtin"; readonly builtin: Builtin }
  | { readonly kind: "variant"; readonly variant: VariantDefinition }
  /** The lambda that the variable holds; if it holds something else when the call runs, `otherwise`. */
  | { readonly kind: "local"; readonly local: Local; readonly otherwise: CallTarget | undefined }
  /** A method of Lists, Maps or Strings; for a receiver without it, `otherwise`. */
  | { readonly kind: "value-method"; readonly method: ValueMethod; readonly otherwise: CallTarget | undefined };

export type ValueMethod = "get" | "has" | "length";

export interface TransitionSite {
  readonly machine: Machine;
  /** The states, where they are written as a string, a state's name or a variant. */
  readonly from: string | undefined;
  readonly to: string | undefined;
  /** The caller's variables that a guard of this transition may read, by name. */
  readonly guardInputs: ReadonlyMap<string, Local>;
}

export interface EmitSite {
  readonly node: syntax.Emit;
  readonly body: Body;
  readonly listeners: readonly Handler[];
}

export type SlotRead =
  | "content"
  | "get"
  /** `s[k]`, which on a List raises where `get` gives `()`. */
  | "index"
  | "has"
  | "size"
  | "keys"
  | "values"
  | "entries"
  | "first"
  | "last"
  | "backend";

/** In an invariant a slot stands for its entry at the key being written, as it will be afterwards. */
export type InvariantRead =
  | "candidate"
  | "size-after"
  /** `len(s)`: the length of the incoming value for the slot being written, the entry count of any other. */
  | "candidate-length";

/** `assign` is a statement `s[k]… = v`, whose node holds the path, operator and value. */
export type SlotWrite = "set" | "push" | "delete" | "assign";

export interface SlotAccess {
  readonly node: syntax.Expression | syntax.Assign;
  readonly body: Body;
  readonly slot: Slot;
  readonly operation: SlotRead | InvariantRead | SlotWrite;
  /** The key, then the value, as far as the operation has them. For `s.name` the key is a string literal. */
  readonly arguments: readonly syntax.Expression[];
}

export function isSlotWrite({ operation }: SlotAccess): boolean {
  return operation === "set" || operation === "push" || operation === "delete" || operation === "assign";
}

/** The handler or builtin that a call reaches when no variable or value method takes it first. */
export function staticTargetOf(target: CallTarget | undefined): CallTarget | undefined {
  return target?.kind === "local" || target?.kind === "value-method" ? staticTargetOf(target.otherwise) : target;
}

export function builtinOf(site: CallSite | undefined): Builtin | undefined {
  const target = staticTargetOf(site?.target);
  return target?.kind === "builtin" ? target.builtin : undefined;
}

export function isThinking(site: CallSite): boolean {
  const name = builtinOf(site)?.name;
  return name === "think" || name === "think_json";
}

/** The handler that a call names and is sure to run: directly, or through a `delegate` with literal names. */
export function calledHandler({ target, arguments: [cell, name], dispatches }: CallSite): Handler | undefined {
  if (target.kind === "handler") return target.handler;
  const isDelegate = target.kind === "builtin" && target.builtin.name === "delegate";
  return isDelegate && cell?.kind === "string" && name?.kind === "string" ? dispatches[0] : undefined;
}

/** The variable that a lambda's input copies, through any number of lambdas. Any other is itself. */
export function originOf(local: Local): Local {
  return local.captures ? originOf(local.captures) : local;
}

/** The handler, timer, guard or rule in which a body is written. */
export function outermostBody(body: Body): Body {
  return body.parent ? outermostBody(body.parent) : body;
}

/** A body and the lambdas written in it, at any depth. */
export function withLambdas(body: Body): Body[] {
  return body.lambdas.length === 0 ? [body] : [body, ...body.lambdas.flatMap(withLambdas)];
}
