/**
 * Builds one JavaScript function. Each expression is lowered to statements that leave its value in an
 * operand, because `return`, `break` and `continue` may stand inside Soma's expressions.
 */

import type { Body, Handler, Local, Span } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import type { Engine } from "../engine/engine";
import { OPERATION_FUEL } from "../engine/meter";
import { raise } from "../errors";
import { Float, type Value } from "../values/value";
import type { Facts } from "./analysis/facts";
import type { Sharing } from "./analysis/sharing";
import type { StaticType, StaticTypes } from "./analysis/static-types";
import { type Code, commas, js, lines, Variable } from "./js";
import { countedLocals } from "./text-lengths";

/** What all the functions of one program share. */
export interface Unit {
  readonly engine: Engine;
  readonly facts: Facts;
  readonly types: StaticTypes;
  readonly sharing: Sharing;
  /** The name of each body's function; for a lambda, of the function that makes it. */
  readonly functions: ReadonlyMap<Body, Variable>;
}

/** A variable or a constant, so it can be used twice. If its type is `float` it is a bare double. */
export interface Operand {
  readonly code: Code;
  readonly type: StaticType;
  /** Its value, if that is known at load time. */
  readonly constant?: { readonly value: Value };
  /** A variable that holds its length if it is a String, or `undefined`. See text-lengths.ts. */
  readonly length?: Code | undefined;
}

/** The JavaScript variables behind one Soma variable. See engine/editor.ts for the last two. */
interface Registers {
  readonly value: Variable;
  readonly length: Variable | undefined;
  readonly owned: Variable | undefined;
  readonly holders: Variable | undefined;
}

export const DEPTH = js`depth`;

/** For use within one JavaScript expression. */
export const SCRATCH = js`scratch`;

export const UNIT = constant(null);

export function constant(value: Value): Operand {
  const isFloat = value instanceof Float;
  return {
    code: js`${isFloat ? value.value : value}`,
    type: isFloat ? "float" : typeOfConstant(value),
    constant: { value },
  };
}

function typeOfConstant(value: Value): StaticType {
  if (typeof value === "number" || typeof value === "bigint") return "int";
  return typeof value === "string" ? "string" : typeof value === "boolean" ? "bool" : "any";
}

/** The operand as a `Value`. */
export function boxed(operand: Operand): Code {
  if (operand.type !== "float") return operand.code;
  return operand.constant ? js`${operand.constant.value}` : js`new ${Float}(${operand.code})`;
}

/** The operand as a variable of that type holds it. */
export function heldAs(type: StaticType, operand: Operand): Code {
  if (type !== "float") return boxed(operand);
  return operand.type === "float" ? operand.code : js`${operand.code}.value`;
}

export class Writer {
  /** The labels of the loops around the code being written, innermost last. */
  readonly loops: Variable[] = [];
  readonly suspends: boolean;
  /** How a `return` leaves this function. */
  finish: (value: Operand, span: Span) => void = (value) => this.emit(js`return ${boxed(value)};`);
  /** The comparison whose operands an assertion reports. */
  observed: syntax.Expression | undefined;
  readonly #lines: Code[] = [];
  readonly #registers = new Map<Local, Registers>();

  constructor(
    readonly unit: Unit,
    readonly body: Body,
    readonly handler?: Handler,
  ) {
    const { edited, editedDeeply } = unit.sharing;
    this.suspends = unit.engine.program.effects.get(body)?.suspends ?? false;
    this.emit(js`let ${SCRATCH};`);
    const counted = countedLocals(body, unit.facts);
    for (const local of body.locals) {
      const [length, owned, holders] = [counted, edited, editedDeeply].map((locals) =>
        locals.has(local) ? new Variable() : undefined,
      );
      const value = new Variable();
      this.#registers.set(local, { value, length, owned, holders });
      this.emit(js`let ${commas([value, length, owned && js`${owned} = false`, holders].filter(Boolean))};`);
    }
  }

  get engine(): Engine {
    return this.unit.engine;
  }

  get code(): Code {
    return lines(this.#lines);
  }

  registersOf(local: Local): Registers {
    return this.#registers.get(local) as Registers;
  }

  emit(code: Code): void {
    this.#lines.push(code);
  }

  /** `head { … }` */
  braces(head: Code, writeInside: () => void): void {
    this.emit(js`${head} {`);
    writeInside();
    this.emit(js`}`);
  }

  /** Evaluates `code` now. It must give the value as `type` holds it. */
  bind(code: Code, type: StaticType = "any"): Operand {
    const variable = new Variable();
    this.emit(js`const ${variable} = ${code};`);
    return { code: variable, type };
  }

  /** The same for code that gives a `Value`. */
  bindValue(code: Code, type: StaticType): Operand {
    return this.bind(type === "float" ? js`(${code}).value` : code, type);
  }

  /** A variable for branches to assign. */
  result(type: StaticType = "any"): Operand {
    const variable = new Variable();
    this.emit(js`let ${variable} = ${type === "float" ? 0 : null};`);
    return { code: variable, type };
  }

  assign(target: Operand, value: Operand): void {
    this.emit(js`${target.code} = ${heldAs(target.type, value)};`);
  }

  /** `code`, noting first where in the program an error in it belongs. It may be slow, so the deadline is looked at sooner. */
  at(span: Span, code: Code): Code {
    return this.callAt(span, this.charged(code));
  }

  /** The same for a call of generated code, which counts for itself. */
  callAt(span: Span, code: Code): Code {
    const { meter } = this.engine;
    return js`(${meter}.site = ${meter.addSite(span)}, ${code})`;
  }

  /** An expression that raises. */
  raising(span: Span, kind: string, message: string | Code, thrower = raise): Code {
    return this.at(span, js`${thrower}(${kind}, ${message})`);
  }

  /** Counts down to the next look at the deadline, if there is one. */
  spendFuel(): void {
    const { meter } = this.engine;
    if (meter.deadline !== undefined) this.emit(js`if (--${meter}.fuel < 0) ${meter}.refuel();`);
  }

  /** Brings that look nearer, ahead of an operation that may work through millions of items. */
  charged(code: Code): Code {
    const { meter } = this.engine;
    return meter.deadline === undefined ? code : js`(${meter}.fuel -= ${OPERATION_FUEL}, ${code})`;
  }
}
