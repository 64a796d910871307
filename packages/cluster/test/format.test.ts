/** A node's data from an earlier release. The sample in test-repos/formats is never rewritten. */
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sqlite } from "@soma/runtime";
import { expect, onTestFinished, test } from "vitest";
import { eventually, lacksNats } from "./network";
import { host, node, seeded } from "./nodes";

const SAMPLE = join(import.meta.dirname, "../../../test-repos/formats/1/node");

test.skipIf(lacksNats("The tests of a node's stored format"))(
  "a node of format 1 keeps its id, versions, tombstones, outbox and the events that it has heard",
  async () => {
    const folder = mkdtempSync(join(tmpdir(), "soma-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    cpSync(join(SAMPLE, "soma.db"), join(folder, ".soma_data/soma.db"));
    const { nats, proxy, seeds } = await seeded();
    const [source, manifest] = [readFileSync(join(SAMPLE, "app.cell"), "utf8"), `[peers]\nbus = "${proxy.url}"`];
    const other = await node({ seeds }, host(source, manifest));
    const { stream } = await nats.client();
    const publish = (subject: string, head: object, text: string) =>
      stream.publish(subject, `${JSON.stringify({ format: 1, ...head })}\n${text}`);
    for (const key of ["sent", "deleted"]) {
      await publish(`soma.app.slots.${key}`, { slot: "Store.items", key, counter: 1, writer: "earlier" }, "0");
    }
    await publish("soma.events", { series: "s", serial: 1, name: "noted", from: ["x", "y"] }, '["heard"]');
    await publish("soma.events", { series: "s", serial: 2, name: "noted", from: ["x", "y"] }, '["new"]');

    const sample = await node({ seeds }, host(source, manifest, sqlite(folder)));
    expect(sample.status().node).toBe("sample");
    await eventually(sample.items).toEqual([{ sent: 1, unsent: 2 }, ["heard", "unsent", "new"]]);
    await eventually(other.items).toEqual([{ sent: 1, unsent: 2 }, ["heard", "new", "unsent"]]);
  },
);
