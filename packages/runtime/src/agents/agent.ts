/** What a cell thinks with: its model, its tools and its skill. */
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Cell } from "@soma/lang";
import { attributeValues, modelOf } from "@soma/lang/internal";
import type { Engine } from "../engine/engine";
import type { Model, Models } from "./model";
import { type Tool, toolsOf } from "./tools";

export interface Agent {
  readonly cell: Cell;
  /** Absent if the runtime was given no models. */
  readonly model: Model | undefined;
  /** What `soma.toml` says that the model can do. */
  readonly capabilities: readonly string[];
  readonly tools: readonly Tool[];
  /** The text of the file that `skill` names. */
  readonly skill: string | undefined;
}

export function agentOf(cell: Cell, engine: Engine, models: Models | undefined): Agent {
  const { manifest, directory } = engine.program;
  const settings = modelOf(cell, manifest);
  const [skill] = attributeValues(cell.syntax.attributes, "skill");
  return {
    cell,
    model: models?.model(settings),
    capabilities: settings.capabilities,
    tools: toolsOf(cell, engine),
    skill: skill && (readSkill(resolve(engine.host.workingDirectory, skill)) ?? readSkill(resolve(directory, skill))),
  };
}

function readSkill(path: string): string | undefined {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch {
    return undefined;
  }
}
