/** Builtins that fill values into a text: `format` by position, `render` by name. */
import { raise } from "../errors";
import { display, preview } from "../values/display";
import { wholeToInt } from "../values/int";
import { SomaMap } from "../values/map";
import { leadingText, TextBuilder } from "../values/text";
import { Float, fieldsOf, type Value } from "../values/value";
import { asList, asNumber, asPairs, asString } from "./arguments";
import { exponentText, fixedText } from "./decimals";
import type { Implementations } from "./implementation";
import { padding } from "./strings";

export const TEMPLATE_BUILTINS: Implementations = {
  format,
  render: (template: Value, ...pairs: Value[]) =>
    render(asString("render", template), SomaMap.from(asPairs("render", pairs))),
  render_each: renderEach,
};

/** `String.replace`, within the limit on a String's length. */
function substitute(text: string, pattern: RegExp, replacement: (match: RegExpExecArray) => string): string {
  const result = new TextBuilder();
  let copied = 0;
  for (const match of text.matchAll(pattern)) {
    result.add(text.slice(copied, match.index));
    result.add(replacement(match));
    copied = match.index + match[0].length;
  }
  result.add(text.slice(copied));
  return result.text();
}

export function render(template: string, values: SomaMap): string {
  return substitute(template, /\{([^{}]*)\}/g, ([placeholder, key = ""]) => {
    const value = values.get(key);
    return value === undefined ? placeholder : display(value);
  });
}

function renderEach(rows: Value, template: Value): string {
  const text = asString("render_each", template);
  const result = new TextBuilder();
  for (const row of asList("render_each", rows)) {
    const fields = fieldsOf(row);
    if (fields) result.add(render(text, fields));
  }
  return result.text();
}

const DIRECTIVE = /%([-0]*)(\d*)(?:\.(\d*))?(.?)/gsu;
const MAX_PLACES = 1000;

function format(template: Value, ...values: Value[]): string {
  let used = 0;
  return substitute(asString("format", template), DIRECTIVE, ([directive, flags = "", width, precision, letter]) => {
    if (directive === "%%") return "%";
    if (letter !== "d" && letter !== "s" && letter !== "f" && letter !== "e") {
      raise("type", `format() does not know '${preview(directive)}'; use %d, %s, %f or %e, or %% for a percent sign`);
    }
    const value = values[used++];
    if (value === undefined) raise("type", `format() has no argument left for '${preview(directive)}'`);
    const text = formatValue(letter, value, precision === undefined ? undefined : Number(precision));
    if (flags.includes("-")) return text + padding(text, Number(width), " ");
    if (!flags.includes("0") || letter === "s" || !/\d/.test(text)) return padding(text, Number(width), " ") + text;
    const sign = text.startsWith("-") ? "-" : "";
    return sign + padding(text, Number(width), "0") + text.slice(sign.length);
  });
}

function formatValue(letter: "d" | "s" | "f" | "e", value: Value, precision: number | undefined): string {
  if (letter === "s") return precision === undefined ? display(value) : leadingText(display(value), precision);
  const n = asNumber("format", value);
  if (letter === "d") return String(n instanceof Float ? wholeToInt(Math.trunc(n.value)) : n);
  const places = precision ?? 6;
  if (places > MAX_PLACES) raise("range", `format() writes at most ${MAX_PLACES} decimal places`);
  return letter === "f" ? fixedText(n, places) : exponentText(n, places);
}
