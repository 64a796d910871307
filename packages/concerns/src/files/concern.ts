/** One concern file: YAML front matter between `---` lines, then a Markdown body. */
import { posix } from "node:path";
import { fileProblem, type Problem } from "../refusal";
import { sha256 } from "../text";
import { compileTriggers, type Trigger, type TriggerSource } from "../triggers/trigger";
import { Document, validatorOf } from "./document";
import { concernSchema, type SEVERITIES, STATES } from "./schemas";
import type { TextFile } from "./tree";

export type State = (typeof STATES)[number];
export type Severity = (typeof SEVERITIES)[number];

export interface ConcernSummary {
  readonly id: string;
  readonly path: string;
  readonly title: string;
  readonly severity: Severity;
  readonly state: State;
  readonly born: string | null;
  readonly tolerance: number;
}

export interface Concern extends ConcernSummary {
  readonly sha256: string;
  readonly triggers: readonly Trigger[];
  readonly rubric: readonly string[];
  readonly body: string;
}

/**
 * With problems, `concern` is still present in one case: when only its state is unrecognised. It is then active, for
 * the gate's sake, so that a typo never switches protection off. Everywhere else the file is invalid.
 */
export interface ParsedConcern {
  readonly concern: Concern | undefined;
  readonly problems: readonly Problem[];
}

interface FrontMatter {
  readonly title: string;
  readonly severity: Severity;
  readonly born?: string | null;
  readonly state?: unknown;
  readonly tolerance?: number;
  readonly when: TriggerSource | TriggerSource[];
  readonly rubric?: string[];
}

const validate = validatorOf(concernSchema);

export function parseConcern(path: string, { bytes, text }: TextFile): ParsedConcern {
  const parts = splitFile(path, text);
  if ("message" in parts) return { concern: undefined, problems: [parts] };
  const problems = parts.document.check(validate, /^\/born$/);
  const front = parts.document.value as FrontMatter;
  const isAboutState = (problem: Problem): boolean => problem.message.startsWith("state must be");
  if (!problems.every(isAboutState)) return { concern: undefined, problems };
  const triggers = compileTriggers(front.when, (at, message) => problems.push(parts.document.problem(at, message)));
  if (!problems.every(isAboutState)) return { concern: undefined, problems };
  const concern = {
    id: posix.basename(path, ".md"),
    path,
    title: front.title.trim(),
    severity: front.severity,
    state: STATES.find((state) => state === front.state) ?? "active",
    born: front.born ?? null,
    tolerance: front.tolerance ?? 0,
    sha256: sha256(bytes),
    triggers,
    rubric: front.rubric ?? [],
    body: parts.body.replaceAll("\r\n", "\n").trim(),
  };
  return { concern, problems };
}

/** Whether a fire stops a change. The gate and the census's overrides both go by this. */
export function isRed(state: State, severity: Severity, rubricFailed: boolean): boolean {
  return state === "active" && (severity !== "info" || rubricFailed);
}

export function summarize({ id, path, title, severity, state, born, tolerance }: Concern): ConcernSummary {
  return { id, path, title, severity, state, born, tolerance };
}

/** The text with `shadow` on the state line turned to `active`; undefined when the state is not written out there. */
export function activate(path: string, text: string): string | undefined {
  const parts = splitFile(path, text);
  const value = "message" in parts ? undefined : parts.document.scalar("/state");
  // An anchored value may be in use elsewhere in the file.
  if (!value || /&\S+\s+['"]?$/.test(text.slice(0, value.start))) return undefined;
  const written = text.slice(value.start, value.end);
  if (!written.includes("shadow")) return undefined;
  return text.slice(0, value.start) + written.replace("shadow", "active") + text.slice(value.end);
}

/** The document's source starts where the file does, so its offsets and lines are the file's. */
function splitFile(path: string, text: string): { document: Document; body: string } | Problem {
  const opening = /^\s*---[ \t]*\r?\n/.exec(text)?.[0];
  if (/^---\r(?!\n)/.test(text)) return fileProblem(path, "lines end in CR alone. Save the file with LF or CRLF.", 1);
  if (!opening) return fileProblem(path, "a concern begins with a '---' line and its front matter.", 1);
  const closing = /(?<=^|\n)---[ \t]*(\r?\n|$)/.exec(text.slice(opening.length));
  if (!closing) return fileProblem(path, "the front matter is not closed. End it with a '---' line.", 1);
  const end = opening.length + closing.index;
  const document = Document.parse(path, opening.replace(/[^\n]/g, " ") + text.slice(opening.length, end));
  return document instanceof Document ? { document, body: text.slice(end + closing[0].length) } : document;
}
