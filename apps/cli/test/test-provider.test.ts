/** `soma test-provider`, through the built command. */
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { startService } from "../../../packages/runtime/test/providers/service";
import { folder, soma, somaAsync } from "./soma";

test("the file provider passes, and leaves nothing behind", () => {
  const [cwd, TMPDIR] = [folder(), folder()];
  const { status, stdout } = soma(cwd, ["test-provider", "file"], { env: { TMPDIR } });
  expect(stdout).toMatch(/^(✓ .*\n){14}PROVIDER OK — 14 passed\n$/);
  expect([status, readdirSync(cwd), readdirSync(TMPDIR)]).toEqual([0, [], []]);
});

test("a sound service passes", async () => {
  const { url } = await startService();
  const { status, stdout } = await somaAsync(folder(), ["test-provider", url, "--json"]);
  expect([status, JSON.parse(stdout)]).toMatchObject([0, { ok: true, passed: 14, failed: 0 }]);
});

test("a faulty service is exit 1, and its words stay text", async () => {
  const { url } = await startService({ append: () => '{"error":"\\u001b[2Jfull\\n✓ forged"}' });
  const { status, stdout } = await somaAsync(folder(), ["test-provider", url]);
  expect(stdout).toContain(`✗ a List can be replaced: POST ${url}/append: the service reported an error: `);
  expect(stdout).not.toContain("\u001b");
  expect(stdout).toMatch(/^(. .*\n){14}PROVIDER FAILED — 7 failed, 7 passed\n$/);
  expect(status).toBe(1);
});

test("a wrong address fails at the first case", async () => {
  const { url, requests } = await startService();
  const { status, stdout } = await somaAsync(folder(), ["test-provider", `${url}room`]);
  expect(stdout).toMatch(/^✗ a new slot is empty: POST .*: the service answered 404\n✗ .*: not run/);
  expect([status, requests.length]).toEqual([1, 2]);
});

test("anything else is refused", () => {
  const { status, stderr } = soma(folder(), ["test-provider", "sqlite"]);
  expect(stderr).toContain("starts with http:// or https://");
  expect(status).toBe(2);
});
