/** Builtins on files. A failure of the system is returned as `{error}`; a forbidden path raises. */
import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, resolve, sep } from "node:path";
import { assertFilesAllowed } from "../agents/capabilities";
import { raise, SomaError } from "../errors";
import { display } from "../values/display";
import { checkTextLength } from "../values/limits";
import { layoutOf, SomaMap } from "../values/map";
import { compareText } from "../values/text";
import type { List, Value } from "../values/value";
import { type Argument, asNaturalCount, asPairs, asString } from "./arguments";
import { asCsvOptions } from "./csv/options";
import { fromCsv } from "./csv/read";
import { toCsv } from "./csv/write";
import type { BuiltinContext, Implementations } from "./implementation";
import { render } from "./templates";
import { utf8Text } from "./utf8";

export function fileBuiltins(context: BuiltinContext): Implementations {
  const at = (builtin: string, path: Argument): Place => placeOf(asString(builtin, path), context);
  return {
    read_file: (path) => softly(at("read_file", path), readText),
    write_file: (path, content: Value) => write(at("write_file", path), display(content)),
    load_template: (path: Value, ...pairs: Value[]) =>
      loadTemplate(at("load_template", path), SomaMap.from(asPairs("load_template", pairs))),
    read_files: (folder, limit) => readFiles(at("read_files", folder), asNaturalCount("read_files", limit)),
    from_csv: (text, options) => fromCsv(asString("from_csv", text), asCsvOptions("from_csv", options)),
    read_csv(path: Value, options?: Value): Value {
      const settings = asCsvOptions("read_csv", options);
      return softly(at("read_csv", path), (file) => fromCsv(readText(file), settings));
    },
    to_csv: (rows) => toCsv("to_csv", rows),
    write_csv: (path, rows) => write(at("write_csv", path), toCsv("write_csv", rows)),
  };
}

interface Place {
  readonly written: string;
  readonly absolute: string;
}

function placeOf(written: string, { host, confinement }: BuiltinContext): Place {
  assertFilesAllowed(confinement);
  if (written.split(/[/\\]/).includes("..")) raise("path", `the path '${written}' may not contain '..'`);
  return { written, absolute: resolve(host.workingDirectory, written) };
}

const FAILURE = layoutOf(["error"]);

function softly<Result extends Value>(place: Place, action: (file: string) => Result): Result | SomaMap {
  try {
    return action(place.absolute);
  } catch (error) {
    if (error instanceof SomaError || !(error instanceof Error && "code" in error)) throw error;
    // Node's message ends with the absolute path, which the program's users need not see.
    return new SomaMap(FAILURE, [`${place.written}: ${error.message.replace(/, \w+ '.*$/s, "")}`]);
  }
}

const MAX_BYTES_PER_CHARACTER = 4;

const STORED_DATA = /[/\\]\.soma_data(?:[/\\]|$)/iu;
const SOURCE_OR_SETTINGS = /\.cell$|[/\\]soma\.(?:toml|lock)$/iu;

function leadsTo(pattern: RegExp, file: string): boolean {
  return pattern.test(file) || pattern.test(destinationOf(file));
}

function readText(file: string): string {
  // Closing a file drops every lock that the process has on it, SQLite's too, and then another process may write.
  if (leadsTo(STORED_DATA, file)) raise("path", "a program may not read what is in .soma_data; use `soma data backup`");
  checkTextLength(statSync(file).size / MAX_BYTES_PER_CHARACTER);
  return utf8Text(readFileSync(file), (problem) => {
    throw Object.assign(new Error(problem), { code: "EILSEQ" });
  });
}

function write(place: Place, text: string): Value {
  return softly(place, (file) => {
    if (leadsTo(SOURCE_OR_SETTINGS, file) || leadsTo(STORED_DATA, file)) {
      raise("path", `a program may not write '${place.written}': it is Soma's own source, settings or data`);
    }
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
    return true;
  });
}

/** Where a write would land once symbolic links are followed, even links to what does not exist yet. */
function destinationOf(path: string): string {
  // This throws for a cycle of links, so the recursion ends.
  if (statSync(path, { throwIfNoEntry: false })) return realpathSync.native(path);
  if (dirname(path) === path) return path;
  const folder = destinationOf(dirname(path));
  if (!lstatSync(path, { throwIfNoEntry: false })) return join(folder, basename(path));
  const target = readlinkSync(path);
  // Not `join`, which would cancel a `..` against a link that stands before it.
  return destinationOf(isAbsolute(target) ? target : `${folder}${sep}${target}`);
}

function loadTemplate(place: Place, values: SomaMap): string {
  const template = softly(place, readText);
  if (typeof template === "string") return render(template, values);
  return raise("type", `cannot load the template ${template.get("error")}`);
}

const FILE = layoutOf(["path", "content"]);

function readFiles(folder: Place, limit: number): List {
  const names = softly(folder, (path) => readdirSync(path).sort(compareText));
  const files: SomaMap[] = [];
  for (const name of names instanceof SomaMap ? [] : names) {
    if (files.length === limit) break;
    const place = { written: join(folder.written, name), absolute: join(folder.absolute, name) };
    const content = softly(place, (file) => statSync(file).isFile() && readText(file));
    if (typeof content === "string") files.push(new SomaMap(FILE, [place.written, content]));
  }
  return files;
}
