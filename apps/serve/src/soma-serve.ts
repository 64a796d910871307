#!/usr/bin/env node
/** The `soma-serve` program: `soma serve` in this same process, so that a supervisor's signals reach the server. */
import { createRequire } from "node:module";

process.argv.splice(2, 0, "serve");
createRequire(import.meta.url)("@soma/cli/dist/soma.js");
