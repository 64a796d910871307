/** The provider that keeps each slot in a JSON file of its own. */
import { join, resolve } from "node:path";
import { raise } from "../errors";
import type { Provider, ProviderSlot } from "./provider";
import { checkText } from "./shapes";
import { type Contents, SlotFile, sortedEntries, textOf, valueIn } from "./slot-file";

export function fileProvider(folder = ".soma_data"): Provider {
  const root = resolve(folder);
  const slots = new Map<string, { readonly name: string; readonly slot: ProviderSlot }>();
  return {
    slot(cell: string, field: string): ProviderSlot {
      const name = `${cell}.${field}`;
      if (!/^\w+\.\w+$/.test(name)) raise("type", `${JSON.stringify(name)} is no slot: use letters, digits and _`);
      const file = `${cell}_${field}.json`;
      // `A_b.c` and `A.b_c` spell one file name, and some file systems ignore case.
      const known = slots.get(file.toLowerCase()) ?? { name, slot: slotIn(new SlotFile(join(root, file))) };
      if (known.name !== name) raise("storage", `${name} and ${known.name} would share the file ${file}: rename one`);
      slots.set(file.toLowerCase(), known);
      return known.slot;
    },
  };
}

function slotIn(file: SlotFile): ProviderSlot {
  async function changeLog(edit: (log: Contents["log"]) => Contents["log"]): Promise<void> {
    await file.change(({ map, log }) => ({ map, log: edit(log) }));
  }

  return {
    async get(key) {
      checkText(key);
      const text = (await file.read()).map.get(key);
      return text === undefined ? undefined : valueIn(text);
    },
    async has(key) {
      checkText(key);
      return (await file.read()).map.has(key);
    },
    async set(key, value) {
      checkText(key);
      const text = textOf(value);
      await file.change(({ map, log }) => ({ map: new Map(map).set(key, text), log }));
    },
    async delete(key) {
      checkText(key);
      return (await file.change((contents) => without(contents, key))).map.has(key);
    },
    keys: async () => sortedEntries(await file.read()).map(([key]) => key),
    values: async () => sortedEntries(await file.read()).map(([, text]) => valueIn(text)),
    async append(value) {
      const text = textOf(value);
      await changeLog((log) => [...log, text]);
    },
    unappend: () => changeLog((log) => log.slice(0, -1)),
    list: async () => (await file.read()).log.map(valueIn),
    async replaceList(items) {
      const texts = Array.from(items, textOf);
      await changeLog(() => texts);
    },
    async len() {
      const { map, log } = await file.read();
      return map.size + log.length;
    },
  };
}

function without(contents: Contents, key: string): Contents {
  const map = new Map(contents.map);
  return map.delete(key) ? { map, log: contents.log } : contents;
}
