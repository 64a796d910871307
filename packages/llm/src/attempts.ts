/** Carries a round through the rate limiter and its retries, all inside one timeout. */
import { BusyError, ModelError } from "./errors";
import type { RateLimiter } from "./limiter";
import { estimateRound, type ModelReply, type ModelRequest, type Responder } from "./round";
import type { Limits } from "./settings";
import { abortable, sleep, startTimer } from "./wait";

const FIRST_BACKOFF_MS = 500;

export async function attemptRound(
  request: ModelRequest,
  respond: Responder,
  { timeout, retries, rpm, tpm }: Limits,
  limiter: RateLimiter,
): Promise<ModelReply> {
  const demand = { rpm, tpm, tokens: tpm > 0 ? estimateRound(request) : 0 };
  const deadline = performance.now() + timeout;
  const expiry = new AbortController();
  const signal = request.signal ? AbortSignal.any([request.signal, expiry.signal]) : expiry.signal;
  let awaited = "";
  const timer = startTimer(timeout, () => {
    expiry.abort(new ModelError(`timed out after ${timeout} ms waiting for ${awaited}`));
  });

  try {
    for (let attempt = 0; ; attempt++) {
      signal.throwIfAborted();
      awaited = "the rate limit";
      await limiter.admit(demand, signal);
      awaited = "the model's reply";
      try {
        return await abortable(respond(request, signal), signal);
      } catch (error) {
        if (!(error instanceof BusyError)) throw error;
        const pause = backoff(error, attempt, retries, deadline - performance.now());
        if (error.status === 429) limiter.hold(pause);
        await sleep(pause, signal);
      }
    }
  } finally {
    clearTimeout(timer);
  }
}

/** How long to pause before the next attempt. Throws when there will be none, rather than wait for the timeout. */
function backoff(error: BusyError, attempt: number, retries: number, msLeft: number): number {
  if (attempt >= retries) throw new ModelError(error.message + (attempt > 0 ? ` (tried ${attempt + 1} times)` : ""));
  const pause = error.retryAfterMs ?? FIRST_BACKOFF_MS * 2 ** attempt;
  if (pause >= msLeft) throw new ModelError(`${error.message} (a retry after ${pause} ms would pass the timeout)`);
  return pause;
}
