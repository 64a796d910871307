/** Runs one body as one transaction. The caller sees to it that only one runs at a time. */
import type { Body } from "@soma/lang";
import type { SomaError } from "../errors";
import type { List, Suspending, Value } from "../values/value";
import type { Engine } from "./engine";
import { asSomaError } from "./support";

/**
 * Gives the result once it is committed. If it throws, nothing was stored: so the result is
 * presented before the commit, in case it is too large or too deep for that.
 */
export async function invoke<Result>(
  engine: Engine,
  body: Body,
  values: List,
  present: (value: Value) => Result,
): Promise<Result> {
  const { transaction, state } = engine;
  await transaction.begin();
  let result: Result;
  try {
    result = present(await execute(engine, body, values));
  } catch (error) {
    transaction.rollback();
    throw asSomaError(error);
  }
  transaction.commitAfter(() => state.counters.save());
  return result;
}

/** Runs a body in the open transaction. Whatever it throws is a `SomaError` that knows its place. */
export async function execute(engine: Engine, body: Body, values: readonly (Value | undefined)[]): Promise<Value> {
  const { run, suspends } = engine.codeOf(body);
  engine.meter.start();
  engine.state.counters.restore();
  try {
    // A test rule is not itself a call.
    const result = run(body.kind === "test-rule" ? 0 : 1, ...values);
    return suspends ? await drive(result as Suspending, engine) : (result as Value);
  } catch (error) {
    throw located(asSomaError(error), engine);
  }
}

function located(error: SomaError, { meter }: Engine): SomaError {
  error.location ??= meter.location;
  return error;
}

/** Resumes the code each time that what it waits for settles. Past the deadline it is never resumed. */
async function drive(code: Suspending, engine: Engine): Promise<Value> {
  const { meter } = engine;
  const expiry = new AbortController();
  const timer = meter.deadline === undefined ? undefined : setTimeout(() => expiry.abort(), meter.remaining);
  engine.signal = expiry.signal;
  try {
    let step = code.next();
    while (!step.done) {
      const outcome = await settledOrAborted(step.value, expiry.signal);
      if (!outcome || expiry.signal.aborted) throw meter.expired();
      step = outcome.status === "fulfilled" ? code.next(outcome.value) : code.throw(outcome.reason);
    }
    return step.value;
  } finally {
    clearTimeout(timer);
  }
}

/** A host's function may ignore the signal, so expiry must not depend on the promise settling. */
function settledOrAborted(
  promise: Promise<unknown>,
  signal: AbortSignal,
): Promise<PromiseSettledResult<unknown> | undefined> {
  return new Promise((resolve) => {
    const onAbort = (): void => resolve(undefined);
    signal.addEventListener("abort", onAbort);
    void Promise.allSettled([promise]).then(([outcome]) => {
      signal.removeEventListener("abort", onAbort);
      resolve(outcome);
    });
  });
}
