/** A YAML (or JSON) document that remembers where each value stands, so that a problem can name its line and key. */
import { Ajv, type ErrorObject } from "ajv";
import {
  constructFromEvents,
  EVENT_ID,
  type Event,
  getScalarValue,
  parseEvents,
  SCALAR_STYLE,
  YAMLException,
} from "js-yaml";
import { once } from "../cache";
import { didYouMean, fileProblem, type Problem } from "../refusal";
import type { JsonSchema } from "./schemas";
import { findSlip } from "./slips";

/** Offsets into the source. */
interface Place {
  /** Of the value's key, or of the value itself in a list. */
  readonly start: number;
  readonly scalar?: { readonly start: number; readonly end: number; readonly quoted: boolean };
}

export type Validator = (value: unknown) => readonly ErrorObject[];

/** Compiling is a good part of a command's start-up, so it waits for the first use and skips checks of the schema. */
export function validatorOf(schema: JsonSchema): Validator {
  const quick = { meta: false, validateSchema: false, strict: false, code: { optimize: false } };
  const compiled = once(() => new Ajv({ allErrors: true, verbose: true, ...quick }).compile(schema));
  return (value) => (compiled()(value) ? [] : (compiled().errors ?? []));
}

/** Values are addressed by JSON Pointer, such as `/when/0/paths`. */
export class Document {
  /** Undefined when the source holds only comments and blank lines. */
  readonly value: unknown;
  readonly #path: string;
  readonly #lineStarts: number[];
  readonly #places: Map<string, Place>;

  private constructor(path: string, source: string) {
    const events = parseEvents(source, {});
    const values = constructFromEvents(events, { source, maxAliases: 1000 }).filter((value) => value !== null);
    if (values.length > 1) throw new YAMLException("the file holds more than one document");
    this.value = values[0];
    this.#path = path;
    this.#lineStarts = [0, ...Array.from(source.matchAll(/\n/g), (match) => match.index + 1)];
    this.#places = locate(events, source);
  }

  static parse(path: string, source: string): Document | Problem {
    try {
      return new Document(path, source);
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      return syntaxProblem(path, source, error);
    }
  }

  scalar(pointer: string): Place["scalar"] {
    return this.#places.get(pointer)?.scalar;
  }

  problem(pointer: string, message: string): Problem {
    let known = pointer;
    while (known !== "" && !this.#places.has(known)) known = known.slice(0, known.lastIndexOf("/"));
    const start = this.#places.get(known)?.start ?? 0;
    const line = this.#lineStarts.findLastIndex((lineStart) => lineStart <= start) + 1;
    return { path: this.#path, line, key: keyOf(pointer), message };
  }

  /** `commitIds` matches the pointers whose values must be quoted, since YAML reads `1234e56` as a number. */
  check(validate: Validator, commitIds?: RegExp): Problem[] {
    const unquoted = [...this.#places]
      .filter(([pointer, { scalar }]) => commitIds?.test(pointer) && scalar && !scalar.quoted)
      .map(([pointer]) => pointer)
      .filter((pointer) => valueAt(this.value, pointer) !== null);
    const reported = new Set(unquoted);
    const errors = validate(this.value ?? null).filter(
      (error) => error.keyword !== "if" && !reported.has(error.instancePath),
    );
    const advice = "must be in quotes, as in '3f2a9c1', or YAML may read the commit id as a number.";
    return unquoted
      .map((pointer) => this.problem(pointer, `${keyOf(pointer)} ${advice}`))
      .concat(errors.map((error) => this.#explain(error)))
      .sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  }

  #explain({ keyword, instancePath, params, parentSchema, data }: ErrorObject): Problem {
    if (keyword === "additionalProperties") {
      const [key, known] = [String(params.additionalProperty), Object.keys(parentSchema?.properties)];
      const hint = didYouMean(key, known) || ` The keys here are ${known.join(", ")}.`;
      return this.problem(`${instancePath}/${escapeKey(key)}`, `unknown key '${key}'.${hint}`);
    }
    if (keyword === "required") {
      const key = String(params.missingProperty);
      return this.problem(`${instancePath}/${key}`, `the key '${key}' is missing.`);
    }
    const hint = keyword === "enum" && typeof data === "string" ? didYouMean(data, params.allowedValues) : "";
    const found = typeof data === "object" ? "" : `, not ${typeof data === "string" ? `'${data}'` : data}`;
    const subject = keyOf(instancePath) ?? "the top level";
    return this.problem(instancePath, `${subject} must be ${parentSchema?.description}${found}.${hint}`);
  }
}

function syntaxProblem(path: string, source: string, error: YAMLException): Problem {
  const format = path.endsWith(".json") ? "JSON" : "YAML";
  const slip = findSlip(source);
  if (slip) return fileProblem(path, `invalid ${format}: ${slip.cause}.`, slip.line);
  const advice = " Indent with spaces, and put globs, patterns and text with a colon in single quotes.";
  const message = `invalid ${format}: ${error.reason}.${format === "YAML" ? advice : ""}`;
  return fileProblem(path, message, error.mark ? error.mark.line + 1 : null);
}

function escapeKey(key: string): string {
  return key.replaceAll("~", "~0").replaceAll("/", "~1");
}

function keyOf(pointer: string): string | null {
  const key = pointer.split("/").findLast((part) => !/^\d*$/.test(part));
  return key?.replaceAll("~1", "/").replaceAll("~0", "~") ?? null;
}

function valueAt(root: unknown, pointer: string): unknown {
  const [, ...keys] = pointer.split("/");
  return keys.reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], root);
}

function locate(events: readonly Event[], source: string): Map<string, Place> {
  const places = new Map<string, Place>();
  let next = 1;
  const atEnd = (): boolean => (events[next]?.type ?? EVENT_ID.POP) === EVENT_ID.POP;
  const visit = (pointer: string, keyStart?: number): void => {
    const event = events[next++];
    if (event?.type === EVENT_ID.SCALAR) {
      const scalar = { start: event.valueStart, end: event.valueEnd, quoted: event.style !== SCALAR_STYLE.PLAIN };
      places.set(pointer, { start: keyStart ?? Math.max(0, event.valueStart), scalar });
    } else if (event?.type === EVENT_ID.SEQUENCE || event?.type === EVENT_ID.MAPPING) {
      places.set(pointer, { start: keyStart ?? event.start });
      for (let index = 0; !atEnd(); index++) {
        const key = event.type === EVENT_ID.MAPPING ? events[next++] : undefined;
        if (key?.type !== EVENT_ID.SCALAR) visit(`${pointer}/${index}`);
        else visit(`${pointer}/${escapeKey(getScalarValue(source, key))}`, key.valueStart);
      }
      next++;
    }
  };
  visit("");
  return places;
}
