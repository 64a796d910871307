/** Builtins that inspect a value's type, convert it, or raise an error. */
import { BOOL, type Group, NATIVE, NATIVE_INT, NATIVE_STRING, STRING } from "../row";

// biome-ignore format: one row a line
export const CONVERSIONS: Group = { title: "Types and conversion", rows: [
  ["type_of(x)", "The type's name: `Int`, `Float`, `String`, `Bool`, `Unit`, `List`, `Map`, `Variant` or `Function`.", STRING],
  ["is_type(x, name)", "Whether `x` is a Map tagged `name`, or a Variant of that name or of that type. Built-in type names never match.", { ...BOOL, aliases: ["is_a"] }],
  ["len(x)", "The characters of a String, the elements of a List or the entries of a Map, counted.", NATIVE_INT],
  ["to_string(x)", "`x` as `print` would show it.", NATIVE_STRING],
  ["to_int(x)", "An Int from a number (dropping any fraction), a Bool (1 or 0) or numeric text; otherwise `()`. NaN and the infinities raise `range`.", NATIVE],
  ["to_float(x)", "A Float from a number, or from text such as `4`, `.5`, `1e3`, `inf` or `NaN` with no blanks; otherwise `()`.", NATIVE],
  ["parse_int(s, base?)", "The Int that `s` spells with only a sign and digits, in base 2 to 36 (10 by default); otherwise `()`. An Int is returned unchanged."],
  ["parse_float(s)", "As `to_float`, except that text must spell a finite number."],
  ["to_json(x)", "`x` as JSON with no spaces. NaN and the infinities become `null`.", STRING],
  ["from_json(s)", "The value that the JSON text spells, with keys in order, exact Ints and declared Variants restored. Raises `json` on any other text, or past 512 levels of nesting. A List, Map or `()` is returned unchanged."],
  ["fail(kind, detail?)", "Raises an error of that kind, with the message `kind: detail`."],
  ["fail(result)", "Raises again the error held by the result of a failed `try`."],
] };
