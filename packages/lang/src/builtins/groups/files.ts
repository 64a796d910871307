/** Builtins on the console, files and CSV. */
import { type Group, STRING, type Traits } from "../row";

const OUTSIDE: Traits = { effects: ["outside"] };

// biome-ignore format: one row a line
export const CONSOLE: Group = { title: "Console", rows: [
  ["print(values…)", "Prints the values on one line, a space apart.", OUTSIDE],
  ["write_str(x)", "Prints the text of `x` with no line break, and gives the number of bytes.", { ...OUTSIDE, returns: "Int", native: "also" }],
  ["read_stdin()", "Standard input, to its end.", { ...OUTSIDE, returns: "String", native: "also" }],
] };

// biome-ignore format: one row a line
export const FILES: Group = { title: "Files and CSV", rows: [
  ["read_file(path)", "The text of a UTF-8 file, or `{error}` if it cannot be read. Paths start at the working directory, and one that has `..` or leads into `.soma_data` raises `path`.", { ...OUTSIDE, native: "also" }],
  ["write_file(path, x)", "Saves the text of `x`, creating folders as needed, and gives `true` or `{error}`. Raises `path` for Soma's own source, settings and data.", OUTSIDE],
  ["load_template(path, pairs…)", "`render` with a file as the template. Raises `type` if it cannot be read.", { ...OUTSIDE, returns: "String", aliases: ["load", "include"] }],
  ["read_files(folder, limit)", "`{path, content}` for the folder's first `limit` text files by name, not looking in subfolders; `[]` if it cannot be read.", { ...OUTSIDE, aliases: ["par_read_files"] }],
  ["word_count(x)", "A Map from each word, in lower case, to how often it occurs in a String, or in a List of Strings or of `{content}` Maps.", { aliases: ["par_word_count"] }],
  ["from_csv(text, options?)", "A Map for each line after the header, with unquoted numbers as Ints and Floats. See [CSV](language-reference.md#csv) for the options `delimiter`, `decimal`, `skip` and `raw`."],
  ["read_csv(path, options?)", "`from_csv` on a file's text, or `{error}` if it cannot be read.", OUTSIDE],
  ["to_csv(rows)", "CSV with the first row's keys as its header. Strings that would read back as something else are quoted, and Lists and Maps become JSON.", STRING],
  ["write_csv(path, rows)", "`write_file` of `to_csv(rows)`.", OUTSIDE],
] };
