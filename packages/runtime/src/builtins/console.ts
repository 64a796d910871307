/** Builtins on standard input and output. */

import { raise } from "../errors";
import { display } from "../values/display";
import type { Value } from "../values/value";
import type { BuiltinContext, Implementations } from "./implementation";
import { utf8Text } from "./utf8";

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
    read_stdin: () => utf8Text(context.host.readInput(), (problem) => raise("type", `standard input: ${problem}`)),
  };
}
