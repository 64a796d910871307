/** The kinds of value that a key of `soma.toml` can take. A value that does not fit is reported and left out. */
import type { Reporter } from "../diagnostics/reporter";
import { oneLineTextOf } from "../source/source-file";
import type { ManifestName } from "./manifest";
import type { TomlValue } from "./toml";

export interface Setting<Value> {
  /** The value when the key is not there. */
  readonly absent: Value;
  /** For a table, its keys as they are written. A key that the user chooses is in capitals. */
  readonly keys?: ReadonlyMap<string, Setting<unknown>>;
  read(value: TomlValue, place: Place): Value;
}

/** Where in the file a value stands. */
export interface Place {
  readonly path: readonly string[];
  readonly schema: Setting<unknown>;
  readonly reporter: Reporter;
}

export function reportMisfit(value: TomlValue, { path, reporter }: Place, expected: string): void {
  const found =
    value.kind === "table" ? "a table" : value.kind === "array" ? "a list" : `\`${oneLineTextOf(value.span)}\``;
  reporter.report("manifest-invalid-value", value.span, { key: path.join("."), expected, found });
}

function scalar<Value, Absent>(
  expected: string,
  absent: Absent,
  accept: (value: TomlValue) => Value | undefined,
): Setting<Value | Absent> {
  return {
    absent,
    read(value: TomlValue, place: Place): Value | Absent {
      const accepted = accept(value);
      if (accepted === undefined) reportMisfit(value, place, expected);
      return accepted ?? absent;
    },
  };
}

export function text<Absent>(absent: Absent): Setting<string | Absent> {
  return scalar("a string in quotes", absent, (value) => (value.kind === "string" ? value.value : undefined));
}

export const optionalText: Setting<string | undefined> = text(undefined);

export const flag: Setting<boolean> = scalar("`true` or `false`", false, (value) =>
  value.kind === "boolean" ? value.value : undefined,
);

export function wholeNumber<Absent>({ least, absent }: { least: number; absent: Absent }): Setting<number | Absent> {
  return scalar(`a whole number of ${least} or more`, absent, (value) =>
    value.kind === "number" && Number.isSafeInteger(value.value) && value.value >= least ? value.value : undefined,
  );
}

export const price: Setting<number | undefined> = scalar("a number of 0 or more", undefined, (value) =>
  value.kind === "number" && Number.isFinite(value.value) && value.value >= 0 ? value.value : undefined,
);

/** A timer that is set for more than 2^31 milliseconds fires at once. */
const MAX_SECONDS = 2_000_000;

export function seconds(absent: number): Setting<number> {
  return scalar(`a number above 0, and at most ${MAX_SECONDS}`, absent, (value) =>
    value.kind === "number" && value.value > 0 && value.value <= MAX_SECONDS ? value.value : undefined,
  );
}

function readStrings(value: TomlValue, place: Place): ManifestName[] {
  const expected = 'a list of strings, such as `["a", "b"]`';
  if (value.kind !== "array") {
    reportMisfit(
      value,
      place,
      value.kind === "string" ? `a list, such as \`[${oneLineTextOf(value.span)}]\`` : expected,
    );
    return [];
  }
  return value.items.flatMap((item) => {
    if (item.kind === "string") return [{ text: item.value, span: item.span }];
    reportMisfit(item, place, expected);
    return [];
  });
}

export const texts: Setting<readonly string[]> = {
  absent: [],
  read: (value, place) => readStrings(value, place).map((name) => name.text),
};

/** Cells or states, which the verifier looks up and may have to point at. */
export const names: Setting<readonly ManifestName[]> = {
  absent: [],
  read(value: TomlValue, place: Place): ManifestName[] {
    if (value.kind === "array" && value.items.length === 0) {
      place.reporter.report("manifest-empty-list", value.span, { key: place.path.join(".") });
    }
    return readStrings(value, place);
  },
};

export const unusedTable: Setting<undefined> = {
  absent: undefined,
  keys: new Map(),
  read(value: TomlValue, { path, reporter }: Place): undefined {
    reporter.report("manifest-unused-table", value.span, { table: path.join(".") });
  },
};
