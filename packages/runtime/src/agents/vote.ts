/** `vote`: one handler called several times, and its results tallied. */
import type { Handler } from "@soma/lang";
import { completeArguments } from "../engine/calling";
import type { Engine } from "../engine/engine";
import { FatalError, SomaError } from "../errors";
import { display } from "../values/display";
import { SomaMap } from "../values/map";
import type { List, Suspending, Value } from "../values/value";

type Ballot = Value | SomaError;

export function* vote(handler: Handler, input: Value, k: number, engine: Engine, depth: number): Suspending {
  const voters = new Voters(engine, handler, completeArguments(handler, [input]), depth + 1);
  return tally(yield* engine.invocation.isTask ? voters.apart(k) : voters.inCallersStep(k));
}

class Voters {
  constructor(
    private readonly engine: Engine,
    private readonly handler: Handler,
    private readonly args: List,
    private readonly depth: number,
  ) {}

  /** Each is a task of its own. A test runs them in turn, so that they take its scripted replies in order. */
  *apart(k: number): Suspending<Ballot[]> {
    const { engine, depth } = this;
    const { session, watchStep } = engine.invocation;
    const job = { body: this.handler.body, arguments: this.args, present: (value: Value) => value, watchStep };
    const cast = (): Promise<unknown> =>
      engine.invoke(job, { session: session.forVoter(), depth, isTask: true }).catch((error: unknown) => error);
    const ballots = yield* engine.betweenSteps(async () => {
      const pending: unknown[] = [];
      while (pending.length < k) pending.push(engine.test ? await cast() : cast());
      return Promise.all(pending);
    });
    return ballots.map((ballot) => (ballot instanceof Error ? spoilt(ballot) : (ballot as Value)));
  }

  *inCallersStep(k: number): Suspending<Ballot[]> {
    const { session } = this.engine.invocation;
    const { conversations } = session;
    const ballots: Ballot[] = [];
    while (ballots.length < k) {
      session.conversations = new Map();
      try {
        ballots.push(yield* this.engine.attempt(this.handler.body, this.args, this.depth));
      } catch (error) {
        ballots.push(spoilt(error));
      } finally {
        session.conversations = conversations;
      }
    }
    return ballots;
  }
}

/** What no `try` could catch in a voter ends its caller too. */
function spoilt(error: unknown): SomaError {
  if (!(error instanceof SomaError) || error instanceof FatalError) throw error;
  return error;
}

function tally(ballots: readonly Ballot[]): SomaMap {
  const votes = ballots.filter((ballot): ballot is Value => !(ballot instanceof SomaError));
  if (votes.length === 0) throw ballots[0];
  const texts = votes.map(display);
  const counts = texts.map((text) => texts.filter((other) => other === text).length);
  const [k, count] = [ballots.length, Math.max(...counts)];
  const winner = votes[counts.indexOf(count)] as Value;
  return SomaMap.from(Object.entries({ winner, count, k, unanimous: count === k, errors: k - votes.length, votes }));
}
