/** Each machine: its diagram, how many instances each state holds, and its latest steps. */
import type { Machine } from "@soma/lang";
import { countingDiagram, DiagramTooLargeError } from "@soma/lang/diagram";
import { allStatesOf } from "@soma/lang/internal";
import type { InstanceView } from "@soma/runtime/data";
import { aside, Html, html, table, tag } from "./html";
import type { Section } from "./section";
import { instanceLink, stepOf, timeOf } from "./steps";

type Counts = ReadonlyMap<string, number>;

const LATEST_STEPS = 6;

/** Past this many states, only those that hold instances are listed, the fullest first. */
const LISTED_STATES = 40;

export function machineSection(machine: Machine, data: InstanceView | undefined): Section {
  let draw: ((counts: Counts) => Html) | undefined;
  return {
    id: `machine-${machine.cell.name}`,
    title: html`${machine.cell.name} <small>state ${machine.name}</small>`,
    render() {
      draw ??= drawerOf(machine);
      const counts = data?.occupancy(machine) ?? new Map();
      const details = data
        ? [countsTable(machine, counts), latestSteps(machine, data), search(machine)]
        : aside("Instances are counted only when the data is in a project's database.");
      return html`<div class="machine"><figure>${draw(counts)}</figure><div>${details}</div></div>`;
    },
  };
}

function drawerOf(machine: Machine): (counts: Counts) => Html {
  try {
    const draw = countingDiagram(machine);
    return (counts) => new Html(draw(counts));
  } catch (error) {
    if (!(error instanceof DiagramTooLargeError)) throw error;
    return () => aside("This machine is too large to draw here. `soma graph --format dot` writes it for Graphviz.");
  }
}

function countsTable(machine: Machine, counts: Counts): Html {
  const declared = allStatesOf(machine);
  const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
  const fullest = [...counts].sort(([, a], [, b]) => b - a).map(([state]) => state);
  const states = new Set([
    ...(declared.size > LISTED_STATES ? [] : declared.keys()),
    ...fullest.slice(0, LISTED_STATES),
  ]);
  const rows = [...states].map((state) => [
    html`<code>${state}</code> ${!machine.states.has(state) && counts.has(state) && tag("not in the program", "bad")}`,
    html`<progress max="${String(total || 1)}" value="${String(counts.get(state) ?? 0)}"></progress>`,
    counts.get(state) ?? 0,
  ]);
  return html`<div class="counts">${table(["State", "", `${total.toLocaleString("en-US")} in all`], rows)}</div>`;
}

function latestSteps(machine: Machine, data: InstanceView): Html {
  const steps = data.latestSteps(machine, LATEST_STEPS);
  if (steps.length === 0) return aside("No instance has moved lately.");
  const rows = steps.map((step) => [timeOf(step), instanceLink(machine, step.id), stepOf(step)]);
  return table(["Latest (UTC)", "Instance", "Step"], rows);
}

function search({ cell }: Machine): Html {
  return html`<form>
    <input type="hidden" name="cell" value="${cell.name}">
    <input name="id" aria-label="Id of an instance of ${cell.name}" placeholder="Instance id" required>
    <button>Show history</button>
  </form>`;
}
