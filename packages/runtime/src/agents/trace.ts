/** The latest steps that `trace()` lists. Nothing is kept for a program that never asks. */
import type { Program, VariantDefinition } from "@soma/lang";
import { cellsCalling } from "../builtin-use";
import type { Host } from "../host";
import { SomaMap } from "../values/map";
import { type List, type Value, Variant } from "../values/value";

interface Fields {
  Think: {
    iteration: number;
    prompt: string;
    system: string;
    tokens: number;
    total_tokens: number;
    finish_reason: string;
  };
  ToolCall: { name: string; args: string; result: string };
  Approval: { action: string; result: string };
  Transition: { instance: string; from: string; to: string };
}

export class Trace {
  #steps: Value[] = [];
  readonly #definitions: readonly VariantDefinition[];

  constructor(
    program: Program,
    private readonly host: Host,
    private readonly limit: number,
  ) {
    const isRead = cellsCalling(program, ["trace"]).size > 0;
    this.#definitions = (isRead && program.types.get("TraceStep")?.variants) || [];
  }

  record<Name extends keyof Fields>(name: Name, fields: Fields[Name]): void {
    const definition = this.#definitions.find((each) => each.name === name);
    if (!definition) return;
    const timestamp = Math.floor(this.host.now() / 1000);
    this.#steps.push(new Variant(definition, SomaMap.from(Object.entries({ ...fields, timestamp }))));
    if (this.#steps.length > 2 * this.limit) this.#steps = this.#steps.slice(-this.limit);
  }

  steps(): List {
    return this.#steps.slice(-this.limit);
  }

  clear(): void {
    this.#steps = [];
  }
}
