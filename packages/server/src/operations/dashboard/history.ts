/** The instance that the page's query names, with the steps that it has taken. */
import type { Machine } from "@soma/lang";
import type { InstanceView } from "@soma/runtime/data";
import { aside, type Content, html, table } from "./html";
import type { Section } from "./section";
import { instanceLink, stepOf, timeOf } from "./steps";

const SHOWN_STEPS = 200;

export function historySection(machines: readonly Machine[], data: InstanceView): Section {
  return {
    id: "history",
    title: "History",
    render(query) {
      const [id, cell] = [query.get("id"), query.get("cell")];
      if (id === null) return undefined;
      const chosen = machines.filter((machine) => cell === null || machine.cell.name === cell);
      if (chosen.length === 0) return aside(`No cell named ${cell} has a state machine.`);
      return chosen.map((machine) => historyOf(machine, id, data));
    },
  };
}

function historyOf(machine: Machine, id: string, data: InstanceView): Content {
  const steps = data.history(machine, id, SHOWN_STEPS + 1);
  const rows = steps.slice(-SHOWN_STEPS).map((step) => [timeOf(step), stepOf(step)]);
  return [
    html`<p>${instanceLink(machine, id)} of ${machine.cell.name} is in <code>${data.status(machine, id)}</code>.</p>`,
    steps.length > SHOWN_STEPS && aside(`These are its last ${SHOWN_STEPS} steps. \`soma data history\` lists all.`),
    steps.length === 0 ? aside("It has never moved.") : table(["Time (UTC)", "Step"], rows),
  ];
}
