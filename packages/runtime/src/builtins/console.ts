/** Builtins on standard input and output. */
import { display } from "../values/display";
import { limitedText } from "../values/text";
import type { Value } from "../values/value";
import type { BuiltinContext, Implementations } from "./implementation";

export function consoleBuiltins(context: BuiltinContext): Implementations {
  return {
    print(...values: Value[]): null {
      context.host.write(`${values.map(display).join(" ")}\n`);
      return null;
    },
    write_str(value: Value): number {
      const text = display(value);
      context.host.write(text);
      return Buffer.byteLength(text);
    },
    // A byte-order mark is dropped, as it is from a file.
    read_stdin: () => limitedText(context.host.readInput().replace(/^\ufeff/, "")),
  };
}
