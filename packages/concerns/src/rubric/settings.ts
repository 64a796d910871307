/** The judge's settings. They say where the key and the code are sent, so the change has no part in them. */
import { isDeepStrictEqual } from "node:util";
import { configPath, readSettings, type Settings } from "../files/project";
import { type FileTree, gitTree, joinPath } from "../files/tree";
import type { Change } from "../gate/change";
import type { Git } from "../git/repository";
import { didYouMean, fileProblem, type Problem, Refusal } from "../refusal";
import type { JudgeContext, JudgeSettings } from "./judge";

const TEXTS = ["provider", "model", "url", "key", "mock"];
const COUNTS = ["retries", "rpm", "tpm"];
/** Legal in a model's table, and of no use to a judge. */
const UNUSED = ["usd_per_million_tokens", "capabilities"];

export async function judgeContext(git: Git, change: Change): Promise<JudgeContext> {
  const { project, baseFiles, baseName, baseTip } = change;
  const settings = await readJudge(baseFiles, project.root, "the merge base");
  // A branch chooses its merge base, and so could bring back a mock, or an address that is no longer trusted.
  if (!isDeepStrictEqual(settings, await readJudge(gitTree(git.objects, baseTip.tree), project.root, baseName))) {
    throw new Refusal(`The rubric's model has changed on ${baseName} since the merge base. Merge or rebase first.`);
  }
  return { settings, read: (file) => baseFiles.read(joinPath(project.root, file)) };
}

async function readJudge(files: FileTree, root: string, commit: string): Promise<JudgeSettings> {
  const refusal = (problems: Problem[]): Refusal =>
    new Refusal(`The rubric's model cannot be read from ${commit}. Land a repair first.`, problems);
  const [path, file] = [configPath(root), await readSettings(files, root)];
  if ("message" in file) throw refusal([file]);
  const { models = {}, agent = {} } = file.settings;
  if (!isTable(models)) throw refusal([fileProblem(path, "models must be a table.")]);
  const [name, table] = models.rubric === undefined ? ["agent", agent] : ["models.rubric", models.rubric];
  if (!isTable(table)) throw refusal([fileProblem(path, `${name} must be a table.`)]);
  const entries = Object.entries(table).filter(([key]) => !UNUSED.includes(key));
  const faults = entries.flatMap(([key, value]) => faultOf(key, value) ?? []);
  if (faults.length > 0) throw refusal(faults.map((fault) => fileProblem(path, `in [${name}], ${fault}`)));
  return Object.fromEntries(entries);
}

function isTable(value: unknown): value is Settings {
  return typeof value === "object" && !Array.isArray(value) && !(value instanceof Date);
}

/** A misspelt `url` would otherwise send the code to the default provider. */
function faultOf(key: string, value: unknown): string | undefined {
  if (TEXTS.includes(key)) return typeof value === "string" ? undefined : `${key} must be text, in quotes.`;
  if (!COUNTS.includes(key)) return `unknown key '${key}'.${didYouMean(key, [...TEXTS, ...COUNTS, ...UNUSED])}`;
  return Number.isSafeInteger(value) && Number(value) >= 0 ? undefined : `${key} must be a whole number, 0 or more.`;
}
