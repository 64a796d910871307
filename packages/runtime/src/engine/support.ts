/** The parts of statements and expressions that generated code leaves to a call. */
import { asInt } from "../builtins/arguments";
import { asSomaError, FatalError, ProgramError, raise, stackOverflow } from "../errors";
import { readField } from "../values/access";
import { describe, display } from "../values/display";
import { RuntimeFailure, raiseAgain } from "../values/failures";
import { type Layout, layoutOf, SomaMap } from "../values/map";
import { entryRecord } from "../values/records";
import { type CodePoints, linesOf } from "../values/text";
import { type Int, isList, type List, type Value } from "../values/value";

const SUCCESS = layoutOf(["value", "error"]);
const FAILURE = layoutOf(["value", "error", "kind", "detail"]);

/** One `.name` in the program. It remembers where the last Map of that layout kept the field. */
export class FieldReader {
  private layout: Layout | undefined;
  private position = 0;

  constructor(
    private readonly name: string,
    private readonly codePoints: CodePoints,
  ) {}

  /** Gives `null` if the field is `()` or has moved; a deleted entry leaves `null` in its cell. */
  remembered(value: Value): Value {
    return value instanceof SomaMap && value.layout === this.layout ? (value.cells[this.position] as Value) : null;
  }

  read(value: Value): Value {
    const position = value instanceof SomaMap ? value.layout.get(this.name) : undefined;
    if (position === undefined) return readField(value, this.name, this.codePoints);
    this.layout = (value as SomaMap).layout;
    this.position = position;
    return this.remembered(value);
  }
}

/** What `for` walks. */
export function itemsOf(source: Value): List {
  if (isList(source)) return source;
  if (source instanceof SomaMap) return source.entries().map(([key, value]) => entryRecord(key, value));
  if (typeof source === "string") return linesOf(source);
  return source === null ? [] : raise("type", `cannot loop over ${describe(source)}; for numbers, use range(from, to)`);
}

/** Checks the arguments of a `range` that a loop walks without building it. */
export function checkRange(from: Value, to: Value, step: Value): void {
  for (const bound of [from, to, step]) asInt("range", bound);
  if (step === 0) raise("range", "range() cannot take a step of 0");
}

export function lengthOfRange(from: Int, to: Int, step: Int): bigint {
  const stride = BigInt(step);
  return (BigInt(to) - BigInt(from) + stride + (stride > 0n ? -1n : 1n)) / stride;
}

export function exceedLoopBound(bound: bigint): never {
  return raise("loop_bound", `the loop needs more than the ${bound} iterations that its loop_bound allows`);
}

export function succeeded(value: Value): SomaMap {
  return new SomaMap(SUCCESS, [value, null]);
}

/** The result of a `try` that `error` ended. What no `try` may catch is thrown on. */
export function failed(error: unknown): SomaMap {
  const raised = asSomaError(error);
  if (raised instanceof FatalError) throw raised;
  const { kind, message } = raised;
  const detail = message.startsWith(`${kind}: `) ? message.slice(kind.length + 2) : message;
  return new (raised instanceof ProgramError ? SomaMap : RuntimeFailure)(FAILURE, [null, message, kind, detail]);
}

/** `value?` */
export function propagate(value: Value): Value {
  if (!(value instanceof SomaMap)) return value;
  const error = value.get("error") ?? null;
  if (error !== null) raiseAgain(value, value.get("detail") ?? error);
  return value.has("value") ? (value.get("value") as Value) : value;
}

/** `value.get(key)`, `value.has(key)` and `value.length()`; `undefined` for a value without that method. */
export function valueMethod(method: string, value: Value, key: Value, codePoints: CodePoints): Value | undefined {
  if (value instanceof SomaMap) {
    if (method === "length") return undefined;
    return method === "has" ? value.has(display(key)) : (value.get(display(key)) ?? null);
  }
  if (isList(value) && method === "get") return (typeof key === "number" ? value[key] : null) ?? null;
  if (method !== "length") return undefined;
  return isList(value) ? value.length : typeof value === "string" ? codePoints.length(value) : undefined;
}

/** For errors whose message ends with the value at fault. */
export function refuseValue(problem: string, value: Value): never {
  return raise("type", `${problem} ${describe(value)}`);
}

export function overflow(): never {
  throw stackOverflow();
}
