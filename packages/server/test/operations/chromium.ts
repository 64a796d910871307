/** Finds a real browser for the tests of the dashboard and the playground. */
import { spawnSync } from "node:child_process";
import { chromium } from "playwright-core";

export const CHROMIUM =
  process.env.SOMA_CHROMIUM ??
  (spawnSync("sh", ["-c", "command -v chromium || command -v chromium-browser"]).stdout.toString().trim() || undefined);

export const NO_CHROMIUM =
  "The browser tests were skipped: there is no `chromium` on PATH. " +
  "Install it (`apt-get install chromium`), or set SOMA_CHROMIUM to the path of a Chromium or Chrome.";

export function launchChromium() {
  return chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
}
