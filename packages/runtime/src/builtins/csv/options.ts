/** The options of `from_csv` and `read_csv`. What is left out is worked out from the text, or refused if it cannot be. */
import { type Argument, asNaturalCount, asOptions, refuse } from "../arguments";

export interface CsvOptions {
  readonly raw: boolean;
  readonly delimiter: string | undefined;
  readonly decimal: "." | "," | undefined;
  /** How many lines stand above the header. */
  readonly skip: number | undefined;
}

const NAMES = ["raw", "delimiter", "decimal", "skip"];

export function asCsvOptions(builtin: string, value: Argument): CsvOptions {
  const options = asOptions(builtin, value, NAMES);
  const [raw = false, delimiter, decimal, skip] = NAMES.map((name) => options.get(name) ?? undefined);
  if (typeof raw !== "boolean") refuse(builtin, "the option raw to be a Bool", raw);
  if (delimiter !== undefined && (typeof delimiter !== "string" || !/^[^"\r\n]$/u.test(delimiter))) {
    refuse(builtin, "the delimiter to be one character, and no quote or line break", delimiter);
  }
  if (decimal !== undefined && decimal !== "." && decimal !== ",") {
    refuse(builtin, 'the option decimal to be "." or ","', decimal);
  }
  return { raw, delimiter, decimal, skip: skip === undefined ? undefined : asNaturalCount(builtin, skip) };
}
