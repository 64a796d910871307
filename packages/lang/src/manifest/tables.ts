/** Tables of `soma.toml` built from settings, and what happens to a key that they do not know. */
import { nearest } from "../diagnostics/nearest";
import type { ManifestName } from "./manifest";
import { type Place, reportMisfit, type Setting } from "./settings";
import type { TomlEntry, TomlValue } from "./toml";

interface TableOptions {
  /** An unknown key is an error unless this says otherwise. An `allowed` one is warned of if it looks like a slip. */
  readonly otherKeys?: "warned" | "allowed";
  /** Keys that are validated but set nothing. */
  readonly accepted?: Readonly<Record<string, Setting<unknown>>>;
}

export function table<Shape extends object>(
  shape: { readonly [Field in keyof Shape]: Setting<Shape[Field]> },
  { otherKeys, accepted = {} }: TableOptions = {},
): Setting<Shape> {
  const keys = new Map<string, Setting<unknown>>();
  const fields = new Map<string, keyof Shape>();
  const absent = {} as Shape;
  for (const field in shape) {
    const key = keyOf(field);
    keys.set(key, shape[field]);
    fields.set(key, field);
    absent[field] = shape[field].absent;
  }
  for (const [key, setting] of Object.entries(accepted)) keys.set(key, setting);
  return {
    absent,
    keys,
    read(value: TomlValue, place: Place): Shape {
      const settings = { ...absent };
      for (const entry of entriesOf(value, place)) {
        const field = fields.get(entry.key.text);
        if (field) settings[field] = shape[field].read(entry.value, inside(place, entry));
        else if (keys.has(entry.key.text)) accepted[entry.key.text]?.read(entry.value, inside(place, entry));
        else reportUnknown(entry, place, [...keys.keys()], otherKeys);
      }
      return settings;
    },
  };
}

/** A table whose keys the user chooses. */
export function keyedBy<Value>(placeholder: string, each: Setting<Value>): Setting<ReadonlyMap<string, Value>> {
  return {
    absent: new Map(),
    keys: new Map([[placeholder, each]]),
    read: (value, place) =>
      new Map(entriesOf(value, place).map((entry) => [entry.key.text, each.read(entry.value, inside(place, entry))])),
  };
}

/** A table with one table for each state. */
export function perState<Value>(each: Setting<Value>): Setting<readonly (Value & { state: ManifestName })[]> {
  return {
    absent: [],
    keys: new Map([["STATE", each]]),
    read: (value, place) =>
      entriesOf(value, place).map((entry) => ({ ...each.read(entry.value, inside(place, entry)), state: entry.key })),
  };
}

function keyOf(field: string): string {
  return field.replace(/[A-Z]/g, "_$&").toLowerCase();
}

function inside(place: Place, { key }: TomlEntry): Place {
  return { ...place, path: [...place.path, key.text] };
}

function entriesOf(value: TomlValue, place: Place): TomlEntry[] {
  if (value.kind === "table") return [...value.entries.values()];
  reportMisfit(value, place, "a table, opened with single brackets");
  return [];
}

function reportUnknown(entry: TomlEntry, place: Place, known: string[], otherKeys: TableOptions["otherKeys"]): void {
  const { text: key, span } = entry.key;
  const { path, schema, reporter } = place;
  const homes = homesOf(key, schema, []);
  const misspelt = { word: key, candidates: homes.length > 0 ? [] : known };
  if (otherKeys === "allowed" && homes.length === 0 && nearest(key, known) === undefined) return;
  if (path.length === 0 && opensTable(entry.value)) {
    const tables = known.filter((name) => schema.keys?.get(name)?.keys?.size);
    const advice =
      homes.length > 0 ? `Write \`[${[...(homes[0] ?? []), key].join(".")}…]\`.` : listOf("tables", tables);
    reporter.report("manifest-unknown-table", span, { table: key, advice }, { misspelt });
    return;
  }
  const advice = homes.length > 0 ? `Move it ${homes.map(describePlace).join(" or ")}.` : listOf("keys", known);
  const code = otherKeys === undefined ? "manifest-unknown-key" : "manifest-ignored-key";
  reporter.report(code, span, { key, place: describePlace(path), advice }, { misspelt });
}

function opensTable(value: TomlValue): boolean {
  return value.kind === "table" || (value.kind === "array" && value.items[0]?.kind === "table");
}

/** The paths of the tables that do have `key`. */
function homesOf(key: string, { keys }: Setting<unknown>, path: readonly string[]): (readonly string[])[] {
  return [...(keys ?? [])].flatMap(([name, setting]) =>
    name === key ? [path] : homesOf(key, setting, [...path, name]),
  );
}

function describePlace(path: readonly string[]): string {
  return path.length === 0 ? "above the first table" : `under \`[${path.join(".")}]\``;
}

function listOf(what: string, names: readonly string[]): string {
  return `The ${what} allowed here are ${names.map((name) => `\`${name}\``).join(", ")}.`;
}
