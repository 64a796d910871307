/** What a cell thinks with: its model, its tools and its skill. */
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { type Cell, textOf } from "@soma/lang";
import type { Engine } from "../engine/engine";
import type { Model, Models } from "./model";
import { type Tool, toolsOf } from "./tools";

export interface Agent {
  readonly cell: Cell;
  /** Absent if the runtime was given no models. */
  readonly model: Model | undefined;
  readonly tools: readonly Tool[];
  /** The text of the file that `skill` names. */
  readonly skill: string | undefined;
}

export function agentOf(cell: Cell, engine: Engine, models: Models | undefined): Agent {
  const { manifest, directory } = engine.program;
  const settings = manifest.models.get(attributeOf(cell, "model") ?? "") ?? manifest.agent;
  const skill = attributeOf(cell, "skill");
  return {
    cell,
    model: models?.model(settings),
    tools: toolsOf(cell, engine),
    skill: skill && (readSkill(resolve(engine.host.workingDirectory, skill)) ?? readSkill(resolve(directory, skill))),
  };
}

function attributeOf({ syntax }: Cell, attribute: string): string | undefined {
  const value = syntax.attributes.find(({ name }) => name.text === attribute)?.values[0];
  return value && (value.kind === "string" ? value.value : textOf(value.span));
}

function readSkill(path: string): string | undefined {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch {
    return undefined;
  }
}
