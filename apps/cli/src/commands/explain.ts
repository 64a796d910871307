/** `soma explain`: what a diagnostic means, shown on its example. */
import { DIAGNOSTIC_AREAS, type Explanation, explainDiagnostic, renderDiagnostic } from "@soma/lang";
import { nearest } from "@soma/lang/internal";
import { Exit, type ExitCode } from "../exit";
import { outputColours, print, printJson, Refusal } from "../output";

export function explain(code: string | undefined, { json }: { json?: boolean }): ExitCode {
  const areas = Object.entries(DIAGNOSTIC_AREAS).map(([area, table]) => [area, Object.keys(table)] as const);
  if (code === undefined) {
    if (json) printJson(Object.fromEntries(areas));
    else print(areas.map(([area, codes]) => [area, ...codes].join("\n  ")).join("\n\n"));
    return Exit.passed;
  }
  const explanation = explainDiagnostic(code);
  if (!explanation) {
    const near = nearest(
      code,
      areas.flatMap(([, codes]) => codes),
    );
    const advice = near ? `Did you mean \`${near}\`?` : "`soma explain` lists them all.";
    throw new Refusal(`there is no diagnostic \`${code}\`. ${advice}`, Exit.refused);
  }
  if (json) printJson({ ...explanation, shown: explanation.shown && renderDiagnostic(explanation.shown) });
  else print(asText(explanation));
  return Exit.passed;
}

function asText({ code, severity, message, about, fix, example, shown }: Explanation): string {
  const colours = outputColours();
  const files = Object.entries(example).map(
    ([path, text]) => `${colours.dim(`${path}:`)}\n${text.trimEnd().replace(/^(?=.)/gm, "    ")}`,
  );
  const instance = shown ? renderDiagnostic(shown, colours) : `${colours.green("fix")}: ${fix}`;
  return [`${colours.bold(code)} (${severity}): ${message}`, about, ...files, instance].join("\n\n");
}
