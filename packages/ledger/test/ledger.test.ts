import { execFile, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { openLedger } from "../src";

function scratch(options = {}) {
  const root = mkdtempSync(join(tmpdir(), "ledger-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  return openLedger(join(root, "logs", "ledger.jsonl"), options);
}

async function threeRows(options = {}) {
  const ledger = scratch(options);
  await ledger.append([{ n: 1 }, { n: 2 }]);
  await ledger.append([{ n: 3 }]);
  return ledger;
}

async function all(ledger) {
  const rows = [];
  for await (const row of ledger.rows()) rows.push(row);
  return rows;
}

function holdLock(ledger, pid, host = encodeURIComponent(hostname())) {
  mkdirSync(`${ledger.path}.lock`);
  writeFileSync(join(`${ledger.path}.lock`, `${pid}@${host}@x`), "");
}

/** The arguments with which Node runs `body` against the ledger in a process of its own. */
function writer(ledger, body) {
  const source = JSON.stringify(new URL("../src/index.ts", import.meta.url).href);
  const open = `const ledger = (await import(${source})).openLedger(${JSON.stringify(ledger.path)});`;
  return ["--import", "tsx", "--input-type=module", "-e", open + body];
}

describe("the format", () => {
  it("writes each row in RFC 8785 form, hashed without its own hash", async () => {
    const ledger = scratch();
    const [first, second] = await ledger.append([{ z: [1e21, 0.5], é: "\n€", 10: null, 9: { b: 1, a: 2 } }, {}]);
    const [start, end] = ['{"10":null,"9":{"a":2,"b":1},"prev":"genesis",', '"z":[1e+21,0.5],"é":"\\n€"}'];
    const hash = createHash("sha256").update(`${start}${end}`).digest("hex");
    expect(readFileSync(ledger.path, "utf8").split("\n")[0]).toBe(`${start}"row_sha256":"${hash}",${end}`);
    expect([first.row_sha256, second.prev]).toEqual([hash, hash]);
  });

  it("reads back any JSON, and rows longer than one read", async () => {
    const ledger = scratch();
    const values = [...fc.sample(fc.jsonValue(), { seed: 1, numRuns: 300 }), "é".repeat(400_000)];
    await ledger.append(values.map((value) => ({ value })));
    await ledger.append([{ value: JSON.parse('{"__proto__":1}') }]);
    const expected = JSON.parse(`[${JSON.stringify(values).slice(1, -1)},{"__proto__":1}]`);
    expect((await all(ledger)).map((row) => row.value)).toEqual(expected);
  });

  const circular = { rows: [] };
  circular.rows.push(circular);
  it.each([
    [{ a: { toJSON: 1 } }, "toJSON"],
    [{ a: "\ud800" }, "lone surrogate"],
    [{ "\ud800": 1 }, "lone surrogate"],
    [{ a: Number.NaN }, "NaN"],
    [{ a: undefined }, "Undefined"],
    [{ a: new Date(0) }, "Date"],
    [{ a: 1n }, "BigInt"],
    [{ prev: "x" }, "'prev'"],
    [[1], "plain object"],
    [circular, "circular"],
  ])("refuses a row that has no faithful form, with its whole batch (%#)", async (row, cause) => {
    const ledger = await threeRows();
    await expect(ledger.append([{ n: 4 }, row])).rejects.toMatchObject({
      code: "invalid_row",
      message: expect.stringContaining(cause),
    });
    expect(await ledger.verify()).toMatchObject({ ok: true, rows: 3 });
  });
});

describe("verification", () => {
  it.each([
    ["an edit", (text) => text.replace('"n":2', '"n":7'), 2, "row_sha256"],
    ["a removed row", (text) => text.replace(/^.*\n/, ""), 1, "prev"],
    ["a reordering", (text) => text.replace(/\n(.*\n)(.*\n)/, "\n$2$1"), 2, "prev"],
    ["a torn line", (text) => text.slice(0, -20), 3, null],
    ["a lost final newline", (text) => text.slice(0, -1), 3, null],
    ["added spaces", (text) => text.replace('"n":2', '"n": 2'), 2, null],
    ["a repeated key", (text) => text.replace('"n":2', '"n":9,"n":2'), 2, null],
    ["CRLF", (text) => text.replaceAll("\n", "\r\n"), 1, null],
    ["a blank line", (text) => `${text}\n`, 4, null],
  ])("names the row of %s", async (_, damage, row, field) => {
    const ledger = await threeRows();
    writeFileSync(ledger.path, damage(readFileSync(ledger.path, "utf8")));
    expect(await ledger.verify()).toMatchObject({ ok: false, break: { row, field } });
    await expect(all(ledger)).rejects.toThrow(`row ${row}: `);
  });

  it.each([
    [(text) => text.replaceAll("\n", "\r\n"), /^row 1: .*line endings to LF/],
    [(text) => text.replaceAll("\n", "\r"), /^row 1: .*line endings to LF/],
    [(text) => `\uFEFF${text}`, /^row 1: .*byte order mark/],
    [(text) => Buffer.from(`\uFEFF${text}`, "utf16le"), /^row 1: .*save the file as UTF-8/],
    [(text) => `${text}\n`, /^row 4: the line is blank/],
    [(text) => text.slice(0, -1), /^row 3: the row is whole .* add one/],
    [(text) => text.slice(0, -2), /^row 3: the line is torn/],
  ])("says how to undo what an editor did, without the loss of a row (%#)", async (save, advice) => {
    const ledger = await threeRows();
    writeFileSync(ledger.path, save(readFileSync(ledger.path, "utf8")));
    await expect(all(ledger)).rejects.toThrow(advice);
  });

  it("neither appends to a torn line nor repairs it", async () => {
    const ledger = await threeRows();
    appendFileSync(ledger.path, '{"n":4');
    const before = readFileSync(ledger.path);
    await expect(ledger.append([{ n: 5 }])).rejects.toMatchObject({ code: "broken_chain", break: { row: 4 } });
    expect(readFileSync(ledger.path)).toEqual(before);
  });

  it("holds a ledger to a checkpoint: it may grow, but not shrink, change or vanish", async () => {
    const ledger = await threeRows();
    const { checkpoint } = await ledger.verify();
    await ledger.append([{ n: 4 }]);
    expect(await ledger.verify({ expect: checkpoint })).toMatchObject({ ok: true, rows: 4 });
    rmSync(ledger.path);
    expect(await ledger.verify()).toEqual({ ok: true, rows: 0, checkpoint: "0:genesis" });
    expect(await ledger.verify({ expect: checkpoint })).toMatchObject({ ok: false, break: { row: 1 } });
    await ledger.append([{ n: 0 }, { n: 2 }]);
    expect(await ledger.verify({ expect: checkpoint })).toMatchObject({ ok: false, break: { row: 3, field: null } });
    await ledger.append([{ n: 3 }]);
    expect(await ledger.verify({ expect: checkpoint })).toMatchObject({ break: { row: 3, field: "row_sha256" } });
    await expect(ledger.verify({ expect: "" })).rejects.toMatchObject({ code: "invalid_checkpoint" });
  });
});

describe("writers", () => {
  it("lose no row when processes append at once, starting from a dead process's lock", async () => {
    const ledger = await threeRows();
    holdLock(ledger, spawnSync(process.execPath, ["-e", ""]).pid);
    const body = "await Promise.all(Array.from({ length: 15 }, (_, n) => ledger.append([{ n }, { n }])));";
    await Promise.all([1, 2, 3].map(() => promisify(execFile)(process.execPath, writer(ledger, body))));
    expect(await ledger.verify()).toMatchObject({ ok: true, rows: 93 });
    expect(existsSync(`${ledger.path}.lock`)).toBe(false);
  });

  it.each([
    ["a living process", process.pid, undefined],
    ["another host", 2 ** 30, "elsewhere"],
  ])("never break the lock of %s", async (_, pid, host) => {
    const ledger = await threeRows({ lockWaitMs: 0 });
    holdLock(ledger, pid, host);
    await expect(ledger.append([{ n: 4 }])).rejects.toThrow(`locked by process ${pid}`);
    expect(existsSync(`${ledger.path}.lock`)).toBe(true);
  });

  it("are waited for by a reader that meets half a line", async () => {
    const ledger = await threeRows({ lockWaitMs: 0 });
    holdLock(ledger, process.pid);
    appendFileSync(ledger.path, '{"n":4');
    await expect(ledger.verify()).rejects.toMatchObject({ code: "locked" });
  });

  it("take back a write that the disk cut short", async () => {
    const ledger = await threeRows();
    const body = 'process.on("SIGXFSZ", () => {}); await ledger.append([{ text: "x".repeat(4e6) }]);';
    const run = spawnSync("sh", ["-c", 'ulimit -f 2000; exec "$@"', "sh", process.execPath, ...writer(ledger, body)]);
    expect(String(run.stderr)).toContain("EFBIG");
    expect(await ledger.verify()).toMatchObject({ ok: true, rows: 3 });
  });
});
