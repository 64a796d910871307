/**
 * JavaScript under construction. Only the literal parts of a js`…` template, generated names and finite
 * numbers ever become text. Any other value, every string included, reaches the code through a table
 * of constants, so nothing that a program says can be read as JavaScript.
 */

export class Code {
  constructor(
    readonly pieces: readonly string[],
    readonly holes: readonly unknown[],
  ) {}
}

/** A name that no other has. It is chosen when the code is linked. */
export class Variable extends Code {
  constructor() {
    super([], []);
  }
}

export function js(pieces: TemplateStringsArray, ...holes: unknown[]): Code {
  return new Code(pieces, holes);
}

export function commas(items: readonly unknown[]): Code {
  return joined(items, ", ");
}

export function lines(items: readonly Code[]): Code {
  return joined(items, "\n");
}

export function allOf(conditions: readonly Code[]): Code {
  return conditions.length === 0 ? js`true` : js`(${joined(conditions, " && ")})`;
}

export function anyOf(conditions: readonly Code[]): Code {
  return js`(${joined(conditions, " || ")})`;
}

/** JavaScript limits how many arguments a call may spell out. */
export function argumentList(items: readonly unknown[]): Code {
  return items.length > 1000 ? js`...[${commas(items)}]` : commas(items);
}

function joined(items: readonly unknown[], separator: string): Code {
  return new Code([...items.map((_, index) => (index === 0 ? "" : separator)), ""], items);
}

/** Runs `code` as the body of a function, and gives what it returns. */
export function link(code: Code): unknown {
  const linker = new Linker();
  linker.write(code);
  const constants = [...linker.constants.keys()];
  const table = constants.map((_, index) => `var k${index} = constants[${index}];\n`).join("");
  return new Function("constants", `"use strict";\n${table}${linker.text.join("")}`)(constants);
}

class Linker {
  readonly text: string[] = [];
  readonly constants = new Map<unknown, number>();
  readonly #variables = new Map<Variable, number>();

  write(value: unknown): void {
    if (value instanceof Variable) this.text.push(`v${numberOf(value, this.#variables)}`);
    else if (value instanceof Code) this.#writeTemplate(value);
    else this.text.push(spelling(value) ?? `k${numberOf(value, this.constants)}`);
  }

  #writeTemplate({ pieces, holes }: Code): void {
    for (const [index, piece] of pieces.entries()) {
      this.text.push(piece);
      if (index < holes.length) this.write(holes[index]);
    }
  }
}

function spelling(value: unknown): string | undefined {
  if (value === null || value === undefined || typeof value === "boolean") return String(value);
  if (typeof value !== "number" || !Number.isFinite(value)) return undefined;
  return Object.is(value, -0) ? "(-0)" : `(${value})`;
}

function numberOf<Key>(key: Key, numbers: Map<Key, number>): number {
  if (!numbers.has(key)) numbers.set(key, numbers.size);
  return numbers.get(key) as number;
}
