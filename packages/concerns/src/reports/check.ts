/** Chooses among the formats of a check's report. */
import type { CheckReport } from "../gate/check";
import { formatGithub, formatSarif } from "./annotations";
import { formatJson } from "./lines";
import { formatMarkdown } from "./markdown";

export type CheckFormat = "markdown" | "json" | "sarif" | "github";

/** In every format, text from the change is escaped: it cannot add Markdown, terminal codes or workflow commands. */
export function formatCheck(report: CheckReport, format: CheckFormat = "markdown"): string {
  switch (format) {
    case "markdown":
      return formatMarkdown(report);
    case "json":
      return formatJson(report);
    case "sarif":
      return formatSarif(report);
    case "github":
      return formatGithub(report);
  }
}
