/** Prometheus metrics, in a registry of the service's own. No label takes a value that a client can choose. */
import type { Machine } from "@soma/lang";
import { allStatesOf } from "@soma/lang/internal";
import type { InstanceView } from "@soma/runtime/data";
import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { ClusterStatus } from "../cluster";
import type { Service } from "../service";

/** From a read in memory to the default deadline. */
const SECONDS = [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30];

export function metricsOf(service: Service, data: InstanceView | undefined): Registry {
  const registry = new Registry();
  countRequests(registry, service);
  timeRequests(registry, service);
  sample(registry, "soma_invocations_waiting", "Invocations that wait for the lock.", () => service.runtime.waiting);
  sample(registry, "soma_leader", "1 if this server runs the ticks.", () => Number(service.tickLeadership.leads));
  if (data) countInstances(registry, service.program.machines, data);
  if (service.options.cluster) measureCluster(registry, service);
  measureProcess(registry);
  return registry;
}

/** They are handed over at each scrape, since prom-client would spell the labels out for each request. */
function countRequests(registry: Registry, service: Service): void {
  const sinceScrape = new Map<string, Map<number, number>>();
  service.observe(({ handler = "", status }) => {
    const byStatus = sinceScrape.get(handler) ?? new Map<number, number>();
    sinceScrape.set(handler, byStatus.set(status, (byStatus.get(status) ?? 0) + 1));
  });
  new Counter({
    name: "soma_http_requests_total",
    help: "Requests answered. The handler is empty for one that reached none.",
    labelNames: ["handler", "status"],
    registers: [registry],
    collect(): void {
      for (const [handler, byStatus] of sinceScrape) {
        for (const [status, count] of byStatus) this.inc({ handler, status }, count);
      }
      sinceScrape.clear();
    },
  });
}

function timeRequests(registry: Registry, service: Service): void {
  const durations = new Histogram({
    name: "soma_http_request_duration_seconds",
    help: "Time from a request's arrival to its answer, waiting and the commit included.",
    labelNames: ["handler"],
    buckets: SECONDS,
    registers: [registry],
  });
  service.observe(({ handler = "", milliseconds }) => durations.observe({ handler }, milliseconds / 1000));
}

function countInstances(registry: Registry, machines: readonly Machine[], data: InstanceView): void {
  new Gauge({
    name: "soma_instances",
    help: "Stored instances in each state. Servers on one database report the same.",
    labelNames: ["cell", "machine", "state"],
    registers: [registry],
    collect(): void {
      this.reset();
      for (const machine of machines) {
        const counts = data.occupancy(machine);
        for (const state of new Set([...allStatesOf(machine).keys(), ...counts.keys()])) {
          this.set({ cell: machine.cell.name, machine: machine.name, state }, counts.get(state) ?? 0);
        }
      }
    },
  });
}

function measureCluster(registry: Registry, service: Service): void {
  const gauge = (name: string, help: string, read: (status: ClusterStatus) => number): void =>
    sample(registry, `soma_cluster_${name}`, help, () => (service.cluster ? read(service.cluster.status()) : 0));
  gauge("connected", "1 if all of this node's links to NATS are up.", ({ connected }) => Number(connected));
  gauge("members", "Live nodes that this one sees, itself included.", ({ members }) => members.length);
  gauge("lag_messages", "Messages that this node has yet to take.", ({ lag }) => lag);
  gauge("outbox_depth", "Keys and events that this node has yet to send.", ({ outbox }) => outbox);
}

/** prom-client's default metrics start monitors that can never be stopped, which a plugin must not leave behind. */
function measureProcess(registry: Registry): void {
  sample(registry, "process_resident_memory_bytes", "Resident memory.", () => process.memoryUsage.rss());
  sample(registry, "process_start_time_seconds", "When the process started.", () => performance.timeOrigin / 1000);
  new Counter({
    name: "process_cpu_seconds_total",
    help: "User and system CPU time.",
    registers: [registry],
    collect(): void {
      const { user, system } = process.cpuUsage();
      this.reset();
      this.inc((user + system) / 1e6);
    },
  });
}

/** A gauge that is read at each scrape. */
function sample(registry: Registry, name: string, help: string, read: () => number): void {
  new Gauge({
    name,
    help,
    registers: [registry],
    collect(): void {
      this.set(read());
    },
  });
}
