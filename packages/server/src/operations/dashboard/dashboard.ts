/** The read-only page at `/__soma/`. */
import type { InstanceView } from "@soma/runtime/data";
import type { Service } from "../../service";
import { nameOf } from "../name";
import { budgetsSection } from "./budgets";
import { clusterSection } from "./cluster";
import { findingsSection } from "./findings";
import { historySection } from "./history";
import { hordesSection } from "./hordes";
import { html } from "./html";
import { machineSection } from "./machines";
import { framed, page } from "./page";
import type { Section } from "./section";

export class Dashboard {
  readonly #sections: readonly Section[];

  constructor(
    private readonly service: Service,
    data: InstanceView | undefined,
  ) {
    const { program, runtime, options } = service;
    this.#sections = [
      data && historySection(program.machines, data),
      ...program.machines.map((machine) => machineSection(machine, data)),
      clusterSection(() => service.cluster?.status()),
      options.findings && findingsSection(options.findings),
      hordesSection(() => runtime.hordes(options.dataDirectory)),
      budgetsSection(program),
    ].filter((section) => section !== undefined);
  }

  /** Links are relative, so that they hold behind a proxy that adds a prefix. `base` leads from the page to its folder. */
  async render(query: URLSearchParams, base: string): Promise<string> {
    const name = nameOf(this.service);
    const header = html`<h1><a href="${base}">${name}</a> <small>${this.service.program.manifest.package.version}</small></h1>
      <nav>
        ${["health", "metrics", "openapi.json"].map((path) => html`<a href="${base}${path}">${path}</a>`)}
        <label><input id="live" type="checkbox"> live</label>
      </nav>`;
    const sections = this.#sections.map(async (section) => {
      const content = await section.render(query);
      return content ? [framed(section.id, section.title, content)] : [];
    });
    return page(`${name} · Soma`, header, (await Promise.all(sections)).flat());
  }
}
