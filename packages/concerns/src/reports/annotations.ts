/** A check as findings placed on files: SARIF 2.1.0, and GitHub's workflow commands. */
import type { CheckReport, Fire } from "../gate/check";
import { printable } from "../text";
import type { Match } from "../triggers/match";
import { describeMatch, formatJson, page } from "./lines";
import { standing, summaryLines, unscannedLines } from "./markdown";
import { verdictLines } from "./rubric";

type Level = "error" | "warning" | "note";

function levelOf({ red, gating }: Fire): Level {
  return red ? "error" : gating ? "warning" : "note";
}

/** A removed line's number belongs to the old file, so its finding is placed on the file as a whole. */
function lineInHead({ kind, line }: Match): number | null {
  return kind === "removed" ? null : line;
}

function headline(fire: Fire, match: Match): string {
  return `${printable(fire.title)} ${standing(fire)} ${describeMatch(match)}`;
}

export function formatSarif(report: CheckReport): string {
  // When both versions of a concern fire, the base's comes first, and it is the one that gates.
  const rules = report.fired.filter((fire, index) => report.fired[index - 1]?.id !== fire.id).map(sarifRule);
  const notes = [...report.notes.map((note) => note.message), ...unscannedLines(report).map(asUnscanned)];
  const toolExecutionNotifications = notes.map((text) => ({
    level: "warning",
    message: sarifMessage(printable(text)),
  }));
  const { base, head, delta_sha, red, lifecycle } = report;
  const run = {
    tool: { driver: { name: "soma concerns", rules } },
    invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
    results: report.fired.flatMap((fire) => fire.matches.map((match) => sarifResult(fire, match))),
    properties: { base, head, delta_sha, red, lifecycle },
  };
  return formatJson({ $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] });
}

function sarifRule({ id, title, body, severity }: Fire): object {
  const help = sarifMessage((body || title).split("\n").map(printable).join("\n"));
  return { id, shortDescription: sarifMessage(printable(title)), help, properties: { severity } };
}

function sarifResult(fire: Fire, match: Match): object {
  const uri = match.path.split("/").map(encodeURIComponent).join("/");
  const physicalLocation = { artifactLocation: { uri }, region: { startLine: lineInHead(match) ?? 1 } };
  const { state, stateReason, version, gating } = fire;
  return {
    ruleId: fire.id,
    level: levelOf(fire),
    message: sarifMessage([headline(fire, match), ...verdictLines(fire)].join("\n")),
    locations: [{ physicalLocation }],
    properties: { state, stateReason, version, gating },
  };
}

/** In a SARIF message, brackets make links and braces make placeholders. */
function sarifMessage(text: string): { text: string } {
  return { text: text.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&") };
}

export function formatGithub(report: CheckReport): string {
  const fires = report.fired.flatMap((fire) =>
    fire.matches.map((match) => {
      const place = { file: match.path, line: lineInHead(match), title: fire.id };
      const body = fire.body.split("\n").filter(Boolean);
      return command(levelOf(fire), place, [headline(fire, match), ...body, ...verdictLines(fire)]);
    }),
  );
  return page([
    ...fires,
    ...report.notes.map(({ path, message }) => command("warning", { file: path }, [message])),
    ...unscannedLines(report).map((line) => command("note", {}, [asUnscanned(line)])),
    ...summaryLines(report),
  ]);
}

function asUnscanned(line: string): string {
  return line.replace("* ", "Unscanned: ");
}

function command(level: Level, properties: Record<string, string | number | null>, lines: string[]): string {
  const encode = (text: string): string => printable(text).replaceAll("%", "%25");
  const given = Object.entries(properties).flatMap(([name, value]) =>
    value === null ? [] : `${name}=${encode(String(value)).replaceAll(":", "%3A").replaceAll(",", "%2C")}`,
  );
  const name = level === "note" ? "notice" : level;
  return `::${`${name} ${given.join(",")}`.trimEnd()}::${lines.map(encode).join("%0A")}`;
}
