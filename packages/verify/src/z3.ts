/** Z3 as the verifier's solver. It runs in a worker thread, which starts at the first question. Needs Node. */
/// <reference types="node" />
import { once } from "node:events";
import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import type { Solver } from "./solver/solver";

export interface Z3 extends Solver {
  /** Ends the worker. An idle one does not keep the process alive, so this is needed only to free its memory. */
  close(): Promise<void>;
}

export interface Z3Options {
  /**
   * Milliseconds after which a question is given up. Each has a limit on its work, which ends it far sooner and
   * does not depend on the machine; this is for the few places where Z3 does not count. The default is a minute.
   */
  readonly patience?: number;
}

// The package's own `eval_smtlib2_string` is asynchronous and corrupts its input, so the C function is called.
// A context is used once, because options leak from one script to the next. Its default answer to an
// error, even to a request for the values of an `unsat`, is to exit.
const WORKER = `
const { parentPort, workerData } = require("node:worker_threads");
const quiet = () => {};
require(workerData)({ print: quiet, printErr: quiet }).then((z3) => {
  parentPort.on("message", (script) => {
    const config = z3._Z3_mk_config();
    const context = z3._Z3_mk_context(config);
    z3._Z3_del_config(config);
    z3._set_noop_error_handler(context);
    parentPort.postMessage(z3.ccall("Z3_eval_smtlib2_string", "string", ["number", "string"], [context, script]));
    z3._Z3_del_context(context);
  });
});`;

export function z3({ patience = 60_000 }: Z3Options = {}): Z3 {
  let worker: Worker | undefined;
  let last: Promise<unknown> = Promise.resolve();

  async function close(): Promise<void> {
    const ending = worker;
    worker = undefined;
    await ending?.terminate();
  }

  async function ask(script: string): Promise<string> {
    const asked = worker ?? start(() => void close());
    worker = asked;
    asked.ref();
    try {
      asked.postMessage(script);
      const [output] = await once(asked, "message", { signal: AbortSignal.timeout(patience) });
      asked.unref();
      return output;
    } catch (error) {
      await close();
      throw (error as Error).name === "AbortError" ? new Error(`Z3 gave no answer in ${patience} ms`) : error;
    }
  }

  return {
    close,
    evaluate(script) {
      const answer = last.then(() => ask(script));
      last = answer.catch(() => undefined);
      return answer;
    },
  };
}

function start(onError: () => void): Worker {
  const workerData = createRequire(import.meta.url).resolve("z3-solver/build/z3-built.js");
  return new Worker(WORKER, { eval: true, workerData, execArgv: [] }).on("error", onError);
}
