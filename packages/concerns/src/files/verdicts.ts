/** The verdict log: rubric answers, one JSON object a line, which any tool may append to. */
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileProblem, ifMissing, type Problem, Refusal } from "../refusal";
import { decode } from "../text";

export const VERDICT_LOG = "verdicts.jsonl";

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
  readonly lines: number;
  readonly #verdicts = new Map<string, Verdict[]>();
  readonly #digests: string[];
  #firstProblem: Problem | undefined;

  constructor(path: string, bytes: Uint8Array) {
    const lines = decode(bytes).split(/\r?\n/);
    if (lines.at(-1) === "") lines.pop();
    this.lines = lines.length;
    const hash = createHash("sha256");
    this.#digests = [hash.copy().digest("hex")];
    for (const [index, text] of lines.entries()) {
      hash.update(index === 0 ? text : `\n${text}`);
      this.#digests.push(hash.copy().digest("hex"));
      this.#add(path, text, index + 1);
    }
  }

  static async read(root: string, path: string): Promise<VerdictLog | undefined> {
    const bytes = await readFile(join(root, path)).catch(ifMissing);
    return bytes && new VerdictLog(path, bytes);
  }

  /** A line that cannot be read might have been a failure, so nothing is judged without it. */
  refuseMalformed(): void {
    if (this.#firstProblem) throw new Refusal("The verdict log is malformed.", [this.#firstProblem]);
  }

  /** Of the first `lines` lines joined by newlines; undefined when the log is shorter. */
  digest(lines: number): string | undefined {
    return this.#digests[lines];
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
      const verdicts = this.#about(concern_id, delta_sha);
      verdicts.push({ line, pass, question: textOrNull(question), reason: textOrNull(reason) });
      this.#verdicts.set(`${concern_id} ${delta_sha}`, verdicts);
    } else {
      const rule = "must be a JSON object with string concern_id, string delta_sha and boolean pass";
      const message = text.trim() === "" ? `the line is blank, and each ${rule}. Remove it.` : `the line ${rule}.`;
      this.#firstProblem ??= fileProblem(path, message, line);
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
