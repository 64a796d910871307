/** Finds the names of a program, and tells which of them mean the same. */
import { type Program, type Span, textOf } from "@soma/lang";
import { noteCode } from "./in-code";
import { noteDeclarations } from "./in-declarations";
import { declarationOf } from "./meaning";
import { type Mention, Mentions } from "./mentions";

export function findMentions(program: Program): Mentions {
  const mentions = new Mentions(program);
  noteDeclarations(mentions);
  noteCode(mentions);
  return mentions;
}

/** The same for the same thing in every program that has it. `keyOf` tells places apart. */
export function identityOf({ span, meaning }: Mention, keyOf: (span: Span) => string): string {
  const declaration = declarationOf(meaning);
  return declaration ? keyOf(declaration) : `${meaning.kind} ${textOf(span)}`;
}
