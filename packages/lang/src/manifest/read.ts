/** Reads `soma.toml`. */
import type { Reporter } from "../diagnostics/reporter";
import type { SourceFile } from "../source/source-file";
import { EMPTY_MANIFEST, type Manifest } from "./manifest";
import { MANIFEST_SCHEMA } from "./schema";
import { parseToml } from "./toml";

/** Reports every mistake in the file. A setting that is wrong keeps its default. */
export function readManifest(file: SourceFile, reporter: Reporter): Manifest {
  const document = parseToml(file, reporter);
  return document ? MANIFEST_SCHEMA.read(document, { path: [], schema: MANIFEST_SCHEMA, reporter }) : EMPTY_MANIFEST;
}
