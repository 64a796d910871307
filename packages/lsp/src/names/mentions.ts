/** Every place where a program names something. The side tables say what is meant; nothing is resolved again. */
import { type Program, type Span, textOf } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import type { Meaning } from "./meaning";

/** A name that can mean several things, as an event does its listeners, has a mention for each. */
export interface Mention {
  /** The name alone, without the quotes or the cell that may be written around it. */
  readonly span: Span;
  readonly meaning: Meaning;
}

export class Mentions {
  readonly all: Mention[] = [];
  /** Any string may hold the name of a state or a handler, where no analysis can tell. */
  readonly strings: syntax.StringLiteral[] = [];
  /** The variables of patterns such as `{ cents }`, whose name is also that of the field. */
  readonly shorthands: Span[] = [];

  constructor(readonly program: Program) {}

  add({ text, span }: syntax.Identifier, meaning: Meaning | undefined): void {
    const name = text === "" ? undefined : narrowed(span, text, textOf(span).lastIndexOf(text));
    if (name && meaning) this.all.push({ span: name, meaning });
  }

  /** For `handler` or `Cell.handler` written as one name or string. */
  addHandler({ text, span }: syntax.Identifier, meaning: Meaning & { kind: "handler" }): void {
    const { name, cell } = meaning.handler;
    if (text !== name && text !== `${cell.name}.${name}`) return;
    const qualifier = text === name ? undefined : narrowed(span, cell.name, textOf(span).indexOf(cell.name));
    if (qualifier) this.all.push({ span: qualifier, meaning: { kind: "cell", cell } });
    this.add({ text: name, span }, meaning);
  }
}

export function asName({ value, span }: syntax.StringLiteral): syntax.Identifier {
  return { text: value, span };
}

/** Absent for a name that is spelt with escapes. */
export function narrowed(span: Span, name: string, index = textOf(span).indexOf(name)): Span | undefined {
  return index < 0 ? undefined : { ...span, start: span.start + index, end: span.start + index + name.length };
}
