/** Wires each `soma concerns` command to its library call, its text and its exit code. */
import { readFile, writeFile } from "node:fs/promises";
import * as concerns from "@soma/concerns";
import * as reports from "@soma/concerns/reports";
import { Exit } from "../../exit";
import { printAside } from "../../output";
import { type CommonFlags, changeOf, inRepository, type Outcome, palette, print, warn } from "./session";

type Flags<Own> = CommonFlags & Own;

const EXIT_OF = {
  passed: Exit.passed,
  promoted: Exit.passed,
  already_active: Exit.passed,
  failed: Exit.failed,
  above_tolerance: Exit.failed,
  not_evaluated: Exit.notEvaluated,
} as const;

export function init(id: string, flags: Flags<concerns.InitOptions>): Promise<void> {
  return inRepository(flags, async (repository) => {
    const data = await concerns.initConcern(repository, id, { template: flags.template });
    return { data, text: reports.formatInit(data) };
  });
}

export function templates(flags: CommonFlags): void {
  const templates = concerns.listTemplates();
  print(flags, { data: { templates }, text: reports.formatTemplates(templates) });
}

export function list(flags: CommonFlags): Promise<void> {
  return inRepository(flags, async (repository) => {
    const data = await concerns.listConcerns(repository);
    process.stderr.write(reports.formatProblems(data.problems));
    return { data, text: reports.formatList(data) };
  });
}

export function validate(flags: CommonFlags): Promise<void> {
  return inRepository(flags, async (repository) => {
    const data = await concerns.validateConcerns(repository);
    const exit = data.problems.length > 0 ? Exit.failed : Exit.passed;
    return { data, text: reports.formatValidation(data, palette), exit };
  });
}

export function trial(id: string, flags: Flags<{ last?: number }>): Promise<void> {
  return inRepository(flags, async (repository, history) => {
    const data = await concerns.tryConcern(repository, id, { ...history, last: flags.last });
    return { data, text: reports.formatTrial(data, palette) };
  });
}

type CheckFlags = concerns.ChangeOptions & {
  check?: boolean;
  rubric?: boolean;
  project?: string;
  delta?: string;
  format?: reports.CheckFormat;
};

export function check(flags: Flags<CheckFlags>): Promise<void> {
  return inRepository(
    { ...flags, json: flags.json || flags.format === "json" },
    async (repository, { deltaSource }) => {
      const delta = flags.delta === undefined ? undefined : await readDelta(flags.delta);
      const rubric = flags.rubric ? (await import("./judge")).openJudge : undefined;
      const data = await concerns.checkConcerns(repository, {
        ...changeOf(flags),
        project: flags.project,
        deltaSource,
        delta,
        rubric,
      });
      const exit = flags.check && data.red ? Exit.failed : Exit.passed;
      return { data, text: reports.formatCheck(data, flags.format), exit };
    },
  );
}

async function readDelta(file: string): Promise<concerns.StructuralDelta> {
  const text = await readFile(file, "utf8").catch((error: NodeJS.ErrnoException) => {
    throw new concerns.Refusal(`Cannot read ${file} (${error.code}). --delta names a JSON file.`);
  });
  return concerns.parseDelta(text, file);
}

export function diff(commit: string | undefined, flags: Flags<concerns.ChangeOptions>): Promise<void> {
  return inRepository(flags, async (repository) => {
    if (commit !== undefined && (flags.base ?? flags.head ?? flags.staged) !== undefined) {
      throw new concerns.Refusal("Give either a commit, or --base with an optional --head or --staged.");
    }
    const target = commit === undefined ? changeOf(flags) : { commit };
    const { bytes, delta_sha } = await concerns.canonicalDiff(repository, target);
    return { data: flags.json && { delta_sha, diff: new TextDecoder().decode(bytes) }, text: bytes };
  });
}

export function evaluateSet(set: "recall" | "tolerance", flags: Flags<{ only?: string }>): Promise<void> {
  return inRepository(flags, async (repository, history) => {
    const evaluate = set === "recall" ? concerns.checkRecall : concerns.checkTolerance;
    const data = await evaluate(repository, { ...history, only: flags.only });
    return { data, text: reports.formatSet(data, palette), exit: EXIT_OF[data.status] };
  });
}

export function promote(id: string, flags: CommonFlags): Promise<void> {
  return inRepository(flags, async (repository, history) => {
    const data = await concerns.promoteConcern(repository, id, history);
    return { data, text: reports.formatPromotion(data, palette), exit: EXIT_OF[data.status] };
  });
}

export function census(flags: Flags<{ last: number; ref?: string }>): Promise<void> {
  return inRepository(flags, async (repository, history) => {
    const data = await concerns.takeCensus(repository, { ...history, last: flags.last, ref: flags.ref });
    data.warnings.forEach(warn);
    return { data, text: reports.formatCensus(data) };
  });
}

type LedgerFlags = { verify?: boolean; strict?: boolean; expect?: string; checkpoint?: boolean; html?: string };

export function ledger(flags: Flags<LedgerFlags>): Promise<void> {
  return inRepository(flags, async (repository, history) => {
    if (!flags.verify) return showLedger(repository, flags);
    const data = await concerns.verifyLedger(repository, { ...history, strict: flags.strict, expect: flags.expect });
    const exit = data.status === "failed" ? Exit.failed : Exit.passed;
    return { data, text: reports.formatVerification(data, palette), exit };
  });
}

async function showLedger(repository: concerns.Repository, { checkpoint, html }: LedgerFlags): Promise<Outcome> {
  const data = await concerns.readLedger(repository);
  if (html !== undefined) {
    if (/\.jsonl$/i.test(html)) throw new concerns.Refusal(`--html names the page to write, and ${html} is a log.`);
    await writeFile(html, reports.formatLedgerHtml(data));
    printAside(`wrote ${html}`);
  }
  const exit = data.failure ? Exit.failed : Exit.passed;
  if (!checkpoint) return { data, text: reports.formatLedger(data, palette), exit };
  // A script keeps what this prints, so a broken ledger must print nothing that it could mistake for a checkpoint.
  if (data.failure) warn(`There is no checkpoint, because the ledger is broken at ${data.failure.message}.`);
  return { data: { checkpoint: data.checkpoint }, text: data.checkpoint ? `${data.checkpoint}\n` : "", exit };
}
