/** What the header of an agent cell, and the attributes of a tool, say. */
import type { Manifest, ModelSettings } from "../manifest/manifest";
import { textOf } from "../source/source-file";
import type * as syntax from "../syntax/tree";
import type { Cell } from "./program";

/** A value may be written with or without quotes. */
export function attributeValues(attributes: readonly syntax.Setting[], attribute: string): string[] {
  return attributes
    .flatMap(({ name, values }) => (name.text === attribute ? values : []))
    .map((value) => (value.kind === "string" ? value.value : textOf(value.span)));
}

export function modelNameOf({ syntax }: Cell): string | undefined {
  return attributeValues(syntax.attributes, "model")[0];
}

/** The table that the cell names, or if there is no such table, `[agent]`. */
export function modelOf(cell: Cell, { models, agent }: Manifest): ModelSettings {
  const name = modelNameOf(cell);
  return (name === undefined ? undefined : models.get(name)) ?? agent;
}
