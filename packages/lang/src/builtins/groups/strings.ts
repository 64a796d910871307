/** Builtins on text, and those that hash it. */
import { BOOL, type Group, INT, NATIVE_INT, NATIVE_STRING, STRING } from "../row";

// biome-ignore format: one row a line
export const STRINGS: Group = { title: "Strings", rows: [
  ["concat(a, b)", "The text of `a` followed by the text of `b`; two Lists make one List."],
  ["split(s, separator)", "The pieces between occurrences of `separator`, empty ones included. An empty separator splits into characters."],
  ["fields(s)", "The words of `s`, taking any run of whitespace as a gap."],
  ["join(xs, separator?)", "The text of every element in one String, with `separator` between them."],
  ["join(left, right, field)", "The same as `inner_join`."],
  ["replace(s, old, new)", "`s` with every `old` turned into `new`. Both are plain text.", STRING],
  ["contains(s, x)", "Whether the String holds the text of `x`.", BOOL],
  ["contains(collection, x)", "Whether a List has an element equal to `x`, or a Map has the key `x`.", BOOL],
  ["starts_with(s, prefix)", "Whether `s` begins with `prefix`.", BOOL],
  ["ends_with(s, suffix)", "Whether `s` finishes with `suffix`.", BOOL],
  ["index_of(s, part)", "Where `part` first starts in the String, or -1.", INT],
  ["index_of(xs, x)", "Where the List first has an element equal to `x`, or -1.", INT],
  ["substring(s, from, to)", "The characters from position `from` up to but not including `to`. Bounds outside the String move to its nearer end.", STRING],
  ["trim(s, characters?)", "`s` without whitespace at its ends, or without any of `characters` there.", STRING],
  ["lowercase(x)", "The text of `x` in lower case.", STRING],
  ["uppercase(x)", "The text of `x` in upper case.", STRING],
  ["pad_left(x, width, fill?)", "The text of `x`, lengthened to `width` by repeating `fill` (a space by default) before it.", STRING],
  ["pad_right(x, width, fill?)", "As `pad_left`, with the fill after the text.", STRING],
  ["format(template, values…)", "Fills in `%d` (Int), `%s` (text), `%f` (fixed point) and `%e` (exponent), each with optional flags `-` and `0`, a width and a `.precision`. `%%` is a percent sign.", STRING],
  ["escape_html(s)", "`s` with `&`, `<`, `>` and both quotes written as HTML entities.", STRING],
  ["chr(code)", "The character with that Unicode code point.", STRING],
  ["ord(s)", "The code point of the first character.", INT],
  ["str_len(s)", "How many bytes `s` takes in UTF-8.", NATIVE_INT],
  ["str_at(s, i)", "Byte `i` of `s` in UTF-8, counting from 0. Raises `index` outside the String.", NATIVE_INT],
  ["str_eq(a, b)", "Whether two Strings are the same.", { ...BOOL, native: "also" }],
  ["regex_match(s, pattern)", "1 if the pattern is found in `s`, else 0. Patterns know Unicode and flags such as `(?i)`, and have no lookaround, backreferences or classes within classes.", NATIVE_INT],
  ["regex_count(s, pattern)", "The number of matches that do not overlap.", NATIVE_INT],
  ["regex_replace(s, pattern, replacement)", "`s` with every match replaced. The replacement names a group as `$1` or `$name`, in braces if a letter follows, and writes a dollar sign as `$$`.", NATIVE_STRING],
  ["render(template, pairs…)", "The template with each `{key}` replaced by the value that follows that key in `pairs`. Nothing is escaped. In a literal, write `{{key}}`.", STRING],
  ["render_each(rows, template)", "The template rendered with the entries of each Map in `rows`, one after another.", STRING],
] };

// biome-ignore format: one row a line
export const SECRETS: Group = { title: "Hashing and secrets", rows: [
  ["sha256(s)", "The SHA-256 of a String's UTF-8, in lower-case hex.", STRING],
  ["hmac_sha256(key, s)", "The HMAC-SHA-256 of `s` under `key`, in lower-case hex.", STRING],
  ["secure_eq(a, b)", "Whether two Strings are the same, in a time that does not show where they differ.", BOOL],
  ["random_token(bytes?)", "From 1 to 1,024 cryptographically random bytes (32 by default), in hex.", { ...STRING, effects: ["random"] }],
] };
