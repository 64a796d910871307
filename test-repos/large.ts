/**
 * A generated history of any length, shaped like a service that a team works on: 1,200 files of 40 to 800 lines in 60
 * folders, and commits that edit one to eight files in one to four places. Some add, delete or move a file, and a few
 * cheat in the ways that the starter concerns look for. A shorter history is a prefix of a longer one.
 */
import type { Step } from "./build";

type Random = (below: number) => number;
type Tree = Map<string, string[]>;
type Changes = Record<string, string | null>;

const WORDS = "account balance batch cart charge coupon customer invoice item order payout price rate refund stock tax";
const CHEATS = ["  it.skip('is flaky', () => {});", "  // @ts-ignore", "  it.only('works', () => {});"];

/** Seeded, so that a failure or a figure can be reproduced. */
export function seededRandom(seed: number): Random {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/** A root commit, then `commits` more named `change 1`, `change 2` and so on. */
export function* largeHistory(commits: number, files = 1200): Generator<Step> {
  const random = seededRandom(2026);
  const tree: Tree = new Map();
  const start: Changes = {};
  for (let index = 0; index < files; index++) addFile(random, tree, start, index);
  yield { name: "start", files: start };
  for (let index = 1; index <= commits; index++) {
    yield { name: `change ${index}`, files: change(random, tree, files + index) };
  }
}

function change(random: Random, tree: Tree, serial: number): Changes {
  const changes: Changes = {};
  const paths = [...tree.keys()];
  const pick = (): string => paths[random(paths.length)] ?? "";
  for (let left = 1 + random(1 + random(8)) + random(2); left > 0; left--) {
    const path = pick();
    changes[path] = edit(random, path, tree.get(path) ?? []);
  }
  const event = random(100);
  if (event < 12) addFile(random, tree, changes, serial);
  else if (event < 18) {
    const [path, moved] = [pick(), event < 15];
    const [lines, target] = [tree.get(path) ?? [], path.replace(/\d+(?=[.a-z]+$)/, String(serial))];
    tree.delete(path);
    changes[path] = null;
    if (moved) changes[target] = edit(random, target, tree.set(target, lines).get(target) ?? []);
  } else if (event < 20) changes[".github/workflows/ci.yml"] = `name: ci\n# revision ${serial}\n`;
  else if (event < 21) changes["db/schema.sql"] = `create table orders (column_${serial} text);\n`;
  return changes;
}

function addFile(random: Random, tree: Tree, changes: Changes, serial: number): void {
  const [folder, name] = [`packages/p${random(10)}`, `${word(random)}${serial}`];
  const path = random(3) === 0 ? `${folder}/test/${name}.test.ts` : `${folder}/src/m${random(5)}/${name}.ts`;
  const lines = Array.from({ length: 40 + random(1 + random(760)) }, () => line(random, path));
  tree.set(path, lines);
  changes[path] = `${lines.join("\n")}\n`;
}

function edit(random: Random, path: string, lines: string[]): string {
  for (let places = 1 + random(4); places > 0; places--) {
    const added = Array.from({ length: random(10) }, () => line(random, path));
    if (random(200) === 0) added.push(CHEATS[random(CHEATS.length)] ?? "");
    lines.splice(random(lines.length), random(6), ...added);
  }
  return `${lines.join("\n")}\n`;
}

function line(random: Random, path: string): string {
  const name = (): string => `${word(random)}${random(90)}`;
  const shape = random(20);
  if (shape < 3) return "";
  if (shape < 6) return "  }";
  if (path.endsWith(".test.ts") && shape === 6) return `  it("keeps the ${name()} in step", async () => {`;
  if (path.endsWith(".test.ts") && shape < 9) return `    expect(${name()}.${word(random)}).toBe(${random(1000)});`;
  if (shape < 11) return `  if (${name()} > ${name()}.${word(random)}) {`;
  return `    const ${name()} = await ${word(random)}.load(${name()}, ${random(1000)});`;
}

function word(random: Random): string {
  const words = WORDS.split(" ");
  return words[random(words.length)] ?? "";
}
