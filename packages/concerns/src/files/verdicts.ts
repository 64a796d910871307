/** The verdict log: rubric answers, one JSON object a line, which any tool may append to. */
import { createHash } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { append } from "../groups";
import { fileProblem, ifMissing, type Problem, Refusal } from "../refusal";
import { decode } from "../text";

export const VERDICT_LOG = "verdicts.jsonl";

const MAX_BYTES = 128 * 1024 * 1024;

/** What an editor or a shell does to a line without showing it. */
const SLIPS = [
  [/\0/, "It is in UTF-16. Save the file as UTF-8."],
  [/^\uFEFF/, "It begins with a byte order mark. Remove that."],
  [/^\s*$/, "It is blank. Remove it."],
  [/\r/, "It ends in CR alone. Save the file with LF or CRLF."],
] as const;

export type Disposition = "rubric_pass" | "rubric_fail" | "not_evaluated";

export interface RubricFailure {
  readonly question: string | null;
  readonly reason: string | null;
}

interface Verdict extends RubricFailure {
  readonly line: number;
  readonly pass: boolean;
}

/** Answers for any prefix of the log, since a ledger row is re-derived from the lines that it saw. */
export class VerdictLog {
  readonly #texts: string[];
  readonly #verdicts = new Map<string, Verdict[]>();
  /** Rows ask about ever longer prefixes, so hashing goes on from where it stopped. */
  #hashed = { lines: 0, hash: createHash("sha256") };
  #firstProblem: Problem | undefined;

  constructor(path: string, bytes: Uint8Array) {
    this.#texts = decode(bytes).split(/\r?\n/);
    if (this.#texts.at(-1) === "") this.#texts.pop();
    for (const [index, text] of this.#texts.entries()) this.#add(path, text, index + 1);
  }

  static async read(root: string, path: string): Promise<VerdictLog | undefined> {
    const stats = await stat(join(root, path)).catch(ifMissing);
    if (stats && stats.size > MAX_BYTES) {
      throw new Refusal(`${path} is over the limit of 128 MiB. Move it aside, or keep only its newer lines.`);
    }
    return stats && new VerdictLog(path, await readFile(join(root, path)));
  }

  get lines(): number {
    return this.#texts.length;
  }

  /** A line that cannot be read might have been a failure, so nothing is judged without it. */
  refuseMalformed(): void {
    if (this.#firstProblem) throw new Refusal("The verdict log is malformed.", [this.#firstProblem]);
  }

  /** Of the first `lines` lines joined by newlines; undefined when the log is shorter. */
  digest(lines: number): string | undefined {
    if (lines > this.lines) return undefined;
    const { lines: start, hash } =
      this.#hashed.lines <= lines ? this.#hashed : { lines: 0, hash: createHash("sha256") };
    for (let index = start; index < lines; index++) hash.update(`${index === 0 ? "" : "\n"}${this.#texts[index]}`);
    this.#hashed = { lines, hash };
    return hash.copy().digest("hex");
  }

  /** Asking again never erases a failure. */
  disposition(concernId: string, deltaSha: string, lines: number): Disposition {
    const seen = this.#about(concernId, deltaSha).filter((verdict) => verdict.line <= lines);
    if (seen.length === 0) return "not_evaluated";
    return seen.every((verdict) => verdict.pass) ? "rubric_pass" : "rubric_fail";
  }

  failures(concernId: string, deltaSha: string): RubricFailure[] {
    return this.#about(concernId, deltaSha).flatMap(({ pass, question, reason }) => (pass ? [] : { question, reason }));
  }

  #about(concernId: string, deltaSha: string): Verdict[] {
    return this.#verdicts.get(`${concernId} ${deltaSha}`) ?? [];
  }

  #add(path: string, text: string, line: number): void {
    const { concern_id, delta_sha, pass, question, reason } = parseFields(text);
    if (typeof concern_id === "string" && typeof delta_sha === "string" && typeof pass === "boolean") {
      const verdict = { line, pass, question: textOrNull(question), reason: textOrNull(reason) };
      append(this.#verdicts, `${concern_id} ${delta_sha}`, verdict);
    } else if (!this.#firstProblem) {
      const rule = "the line must be a JSON object with string concern_id, string delta_sha and boolean pass.";
      const fix = SLIPS.find(([slip]) => slip.test(text))?.[1] ?? "Correct it, or remove it.";
      this.#firstProblem = fileProblem(path, `${rule} ${fix}`, line);
    }
  }
}

function parseFields(text: string): Record<string, unknown> {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}

function textOrNull(value: unknown): string | null {
  return typeof value === "string" ? value : null;
}
