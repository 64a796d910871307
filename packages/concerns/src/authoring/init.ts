/** Writes a new concern. It starts in shadow, so it reports and gates nothing until it is promoted and has landed. */
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ID_RULE } from "../files/catalog";
import { configPath } from "../files/project";
import { CONCERN_ID } from "../files/schemas";
import { folderProblem, joinPath, kindOf } from "../files/tree";
import { openWorkspace } from "../files/workspace";
import type { Repository } from "../git/repository";
import { didYouMean, Refusal } from "../refusal";
import { BLANK, TEMPLATES, type Template, type TemplateText } from "./templates";

export interface InitOptions {
  /** The name of a starter from `listTemplates`. */
  readonly template?: string;
}

export interface InitReport {
  readonly id: string;
  readonly path: string;
  /** The concern's file, and `soma.toml` if there was none. */
  readonly created: readonly string[];
}

const SETTINGS = `# Concerns are read from <docs_dir>/concerns. The ledger is kept in generated_dir.
docs_dir = "docs"
generated_dir = ".soma"
`;

export function listTemplates(): Template[] {
  return TEMPLATES.map(({ name, title, severity }) => ({ name, title, severity }));
}

export async function initConcern(repository: Repository, id: string, options: InitOptions = {}): Promise<InitReport> {
  if (!CONCERN_ID.test(id)) throw new Refusal(`'${id}' cannot be an id: ${ID_RULE}, as in test-deleted.`);
  const template = findTemplate(options.template);
  const { git, disk, project } = await openWorkspace(repository);
  const blocked = await folderProblem(disk, project.concernsDir);
  if (blocked) throw new Refusal("The concerns folder cannot be used.", [blocked]);
  const taken = [...(await disk.list(project.concernsDir)).keys()].find((name) => name.toLowerCase() === `${id}.md`);
  if (taken) throw new Refusal(`${joinPath(project.concernsDir, taken)} already exists. Choose another id.`);
  const path = joinPath(project.concernsDir, `${id}.md`);
  const files = new Map([[path, render(template, (await git.findCommit("HEAD"))?.id, project.concernsDir)]]);
  if (!(await kindOf(disk, configPath(project.root)))) files.set(configPath(project.root), SETTINGS);
  await mkdir(join(git.root, project.concernsDir), { recursive: true });
  for (const [file, text] of files) await writeFile(join(git.root, file), text, { flag: "wx" });
  return { id, path, created: [...files.keys()] };
}

/** The text of a starter, for a project that is too new to have a history. `folder` is where its concerns are. */
export function concernFromTemplate(name: string, folder: string): string {
  return render(findTemplate(name), undefined, folder);
}

function findTemplate(name: string | undefined): TemplateText {
  const template = name === undefined ? BLANK : TEMPLATES.find((candidate) => candidate.name === name);
  if (template) return template;
  const names = TEMPLATES.map((candidate) => candidate.name);
  const hint = didYouMean(name ?? "", names) || ` The templates are ${names.join(", ")}.`;
  throw new Refusal(`There is no template '${name}'.${hint}`);
}

function render(
  { title, severity, when, question, body }: TemplateText,
  born: string | undefined,
  folder: string,
): string {
  const folderGlob = folder.replace(/[*?[\]{}()!+@|]/g, "\\$&").replaceAll("'", "''");
  return `---
title: ${title}
severity: ${severity}
born: ${born === undefined ? "null" : `'${born}'`}
state: shadow
tolerance: 0
when:${when.replaceAll("CONCERNS_DIR", () => folderGlob)}
rubric:
  - ${question}
---
${body}
`;
}
