#!/usr/bin/env node
/**
 * What the `soma` command starts. Compiling is most of start-up, so it loads the chunks of soma.ts with the bytecode
 * that the build saved beside them. V8 ignores bytecode from another version of Node, and compiles as usual.
 */
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

interface Chunk {
  readonly script: Script;
  readonly exports: object;
}

class Chunks {
  readonly #loaded = new Map<string, Chunk>();

  /** Node's own modules and native addons are left to `require`. */
  readonly load = (specifier: string): unknown => {
    if (!specifier.startsWith("./")) return require(specifier);
    return (this.#loaded.get(specifier) ?? this.#run(specifier)).exports;
  };

  /** Saves all that has been compiled so far, and the bytecode that was loaded. */
  saveBytecode(): void {
    for (const [name, { script }] of this.#loaded) writeFileSync(bytecodePathOf(name), script.createCachedData());
  }

  #run(name: string): Chunk {
    const filename = join(__dirname, name);
    const source = `(function (exports, require, __filename, __dirname) {${readFileSync(filename)}\n})`;
    const bytecode = bytecodePathOf(name);
    const cachedData = existsSync(bytecode) ? readFileSync(bytecode) : undefined;
    const chunk = { script: new Script(source, { filename, cachedData }), exports: {} };
    this.#loaded.set(name, chunk);
    chunk.script.runInThisContext()(chunk.exports, this.load, filename, __dirname);
    return chunk;
  }
}

/** A tarball travels, and V8 does not notice that bytecode was made for another system. */
function bytecodePathOf(chunk: string): string {
  return join(__dirname, `${chunk}.${process.platform}-${process.arch}.bytecode`);
}

/** Exported for the build, which saves the bytecode after running a command. */
export const chunks = new Chunks();

chunks.load("./program.js");
