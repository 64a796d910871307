/** The dashboard is a list of sections. To add one, write a function that gives it, and list it in `dashboard.ts`. */
import type { Content } from "./html";

export interface Section {
  /** Unique on the page. A live page replaces only the sections that have changed. */
  readonly id: string;
  readonly title: Content;
  /** Called for each view of the page, with the page's query. With nothing to show, the section is left out. */
  render(query: URLSearchParams): Content | Promise<Content>;
}
