/** The rubric's judge: the model client, set up from the merge base and the environment alone. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Judge, type JudgeContext, Refusal } from "@soma/concerns";
import { type Model, openModels, UnknownMockError } from "@soma/llm";

export async function openJudge(context: JudgeContext): Promise<Judge> {
  const model = await modelOf(context).catch((error: unknown) => {
    throw error instanceof UnknownMockError ? new Refusal(`The rubric's mock is unusable: ${error.message}.`) : error;
  });
  return {
    model: model.name,
    mock: model.mock !== undefined,
    async ask({ system, prompt, concern: caller }) {
      const messages = [{ role: "user" as const, text: prompt }];
      const request = { system, messages, tools: [], maxTokens: undefined, json: true, timeout: undefined, caller };
      return (await model.ask(request)).text;
    },
  };
}

/** A rules file that `soma.toml` names is taken from the merge base too: the one on disk is the change's to edit. */
async function modelOf({ settings, read }: JudgeContext): Promise<Model> {
  const models = openModels({ env: process.env });
  const file = process.env.SOMA_LLM_MOCK ? undefined : /^rules:(.*)/s.exec(settings.mock ?? "")?.[1];
  if (file === undefined) return models.model(settings);
  const rules = await read(file);
  if (!rules) throw new UnknownMockError(`the merge base has no file ${file}`);
  const folder = mkdtempSync(join(tmpdir(), "soma-rules-"));
  const copy = join(folder, "rules.json");
  try {
    writeFileSync(copy, rules);
    return models.model({ ...settings, mock: `rules:${copy}` });
  } catch (error) {
    throw error instanceof UnknownMockError ? new UnknownMockError(error.message.replace(copy, () => file)) : error;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
