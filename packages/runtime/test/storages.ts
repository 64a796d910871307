/** The same behaviour is expected of both storages. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { memory, type Storage, sqlite } from "../src";
import { open, outcomeOf } from "./support";

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "soma-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const STORAGES: { name: string; create: () => Storage }[] = [
  { name: "memory", create: memory },
  { name: "sqlite", create: () => sqlite(scratchFolder()) },
];

/** Runs each step as a handler of its own, and gives the text of each result or what it raised. */
export async function steps(storage: Storage, sections: string, bodies: string[], declarations = "") {
  const handlers = bodies.map((body, n) => `on step${n}() {\n${body}\n}\non shown${n}() { return "{step${n}()}" }`);
  const app = await open(`cell App {\n${sections}\n${handlers.join("\n")}\n}\n${declarations}`, { storage });
  const results = [];
  for (const n of bodies.keys()) results.push(await outcomeOf(app.call(`App.shown${n}`)));
  await app.close();
  return results;
}

/** Tells `observe` of every call into the storage and its collections, before it is made. */
export function observed(storage: Storage, observe: (operation: string) => void): Storage {
  const wrap = <Target extends object>(target: Target): Target =>
    new Proxy(target, {
      get(_, name: string) {
        const member = Reflect.get(target, name);
        if (typeof member !== "function") return member;
        return (...args: unknown[]) => {
          observe(name);
          const result = member.apply(target, args);
          return name === "map" || name === "list" ? wrap(result) : result;
        };
      },
    });
  return wrap(storage);
}

/** Counts down over those calls, and makes one of them throw. */
export function failing(storage: Storage, fault: { countdown: number; failed?: string }): Storage {
  return observed(storage, (operation) => {
    if (operation === "rollback" || fault.countdown-- !== 0) return;
    fault.failed = operation;
    throw new Error("disk on fire");
  });
}
