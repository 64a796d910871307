/** What a name is, and what the verifier says about the place. */
import type * as lsp from "vscode-languageserver";
import { distinct } from "../collections";
import { type Cursor, mentionsAt } from "../workspace/cursor";
import { rangeOf, touches } from "../workspace/positions";
import { asText, describe, markdownOf } from "./describe";
import { sentenceOf, statementsAbout } from "./marks";

export async function hover(cursor: Cursor): Promise<lsp.Hover | undefined> {
  const names = cursor.views.flatMap((view) =>
    mentionsAt({ ...cursor, views: [view] }).map(({ span, meaning }) => ({
      span,
      text: markdownOf(describe(meaning, view.analysis.program)),
    })),
  );
  const statements = (await statementsAbout(cursor.views)).filter(({ span }) => touches(span, cursor.offset));
  const verdicts = distinct(statements.map((statement) => `- ${asText(sentenceOf(statement))}`)).join("\n");
  const span = (names[0] ?? statements[0])?.span;
  const value = [...distinct(names.map(({ text }) => text)), verdicts].filter(Boolean).join("\n\n---\n\n");
  return span && { contents: { kind: "markdown", value }, range: rangeOf(span) };
}
