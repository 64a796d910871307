/** The work that one of a program's servers does for all of them: ticks and hordes. */
import type { Program } from "@soma/lang";
import { type Election, electByLock, hasTicks, startTicks, usesHordes } from "@soma/runtime/hosting";
import { loggedError } from "./answers/failures";
import { describeError } from "./log";
import type { Service, ServiceOptions } from "./service";

function settled(leads: boolean): Election {
  return { leads, watch: () => () => undefined, resign: () => undefined };
}

export async function elect(program: Program, { schedule, dataDirectory }: ServiceOptions): Promise<Election> {
  if (schedule === false || !hasBackgroundWork(program)) return settled(false);
  return dataDirectory === undefined ? settled(true) : electByLock(program, dataDirectory);
}

/** Does `first`, and then starts the work. A horde that `first` queues waits with the rest. */
export async function startBackgroundAfter(first: () => Promise<void>, service: Service): Promise<void> {
  const { program, runtime, log, options, leadership } = service;
  let hasStarted = false;
  runtime.superviseHordes({
    get leads() {
      return hasStarted && leadership.leads;
    },
  });
  await first();
  hasStarted = true;
  if (!hasBackgroundWork(program)) return;

  const { cluster, tickLeadership } = service;
  const work = usesHordes(program) && !cluster ? "ticks and hordes" : "ticks";
  if (options.schedule === false) log.info({}, `this server leaves the ${work} to another`);
  else if (!tickLeadership.leads)
    log.info({}, `another server runs this program's ${work}; this one takes over if it stops`);
  tickLeadership.watch((leads) => {
    if (leads || cluster) log.info({}, `this server ${leads ? "now" : "no longer"} runs the ${work}`);
  });
  const ticks = startTicks(runtime, {
    leadership: tickLeadership,
    onRun(tick, failure) {
      const error = failure && loggedError(failure);
      if (error) log.error({ tick, error }, `${tick} was rolled back: ${describeError(error)}`);
      else if (options.verbose) log.info({ tick }, `${tick} ran`);
    },
  });
  service.onClose(() => ticks.stop());
}

function hasBackgroundWork(program: Program): boolean {
  return hasTicks(program) || usesHordes(program);
}
