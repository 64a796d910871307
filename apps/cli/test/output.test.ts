import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { folder, isInstalled, SOMA } from "./soma";

const LINES = 100_000;
const COUNTER = `cell A { on run() { for n in range(0, ${LINES}) { print(n) } return "done" } }`;
const COUNTED = `${Array.from({ length: LINES }, (_, n) => n).join("\n")}\ndone\n`;

function shell(script: string, env: NodeJS.ProcessEnv = {}) {
  const { status, stdout, stderr } = spawnSync("bash", ["--norc", "-o", "pipefail", "-c", script], {
    cwd: folder({ "app.cell": COUNTER }),
    env: { PATH: process.env.PATH, NODE: process.execPath, SOMA, ...env },
    encoding: "utf8",
  });
  return { status, stdout, stderr };
}

test.each([
  ["a pipe", '"$NODE" "$SOMA" run | cat'],
  ["a file", '"$NODE" "$SOMA" run > out && cat out'],
  // Naming `process.stdout` makes the pipe refuse what does not fit, rather than wait.
  [
    "a pipe that does not block",
    `"$NODE" --import 'data:text/javascript,process.stdout' "$SOMA" run | dd bs=7 2>/dev/null`,
  ],
])("long output reaches %s whole and in order", (_, script) => {
  expect(shell(script)).toEqual({ status: 0, stdout: COUNTED, stderr: "" });
});

test("a reader that stops early is no error", () => {
  expect(shell('"$NODE" "$SOMA" run | head -n 1')).toEqual({ status: 0, stdout: "0\n", stderr: "" });
});

test.runIf(process.platform === "linux" && isInstalled("script", "colours on a terminal")).each([
  ["is coloured", {}, "\u001b[32mCHECK OK\u001b[39m"],
  ["is plain under NO_COLOR", { NO_COLOR: "1" }, "CHECK OK"],
])("a terminal's text %s", (_, env, verdict) => {
  const { stdout } = shell(`script --quiet --command '"$NODE" "$SOMA" check' /dev/null`, { TERM: "xterm", ...env });
  expect(stdout).toBe(`${verdict} — 1 program\r\n`);
});
