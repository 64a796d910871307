#!/usr/bin/env node
/** The `soma-serve` program: `soma serve` in this same process, so that a supervisor's signals reach the server. */
import { createRequire } from "node:module";

/** Set by the build, since @soma/cli carries a copy of this program beside its own. */
declare const SOMA_MODULE: string;

process.argv.splice(2, 0, "serve");
createRequire(import.meta.url)(SOMA_MODULE);
