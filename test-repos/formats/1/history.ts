/** The history that concern-ledger.jsonl and verdicts.jsonl are about. Its commit ids are in them, so it may never change. */
import type { Step } from "../../build";

const bank = (floor: number): string =>
  `cell Bank { memory { cents: Map<String, Int>  invariant cents >= ${floor} } }\n`;

const concern = (when: string): string =>
  `---\ntitle: Sample\nseverity: warning\nstate: active\nwhen: ${when}\nrubric: [Is it safe?]\n---\n`;

export const HISTORY: readonly Step[] = [
  {
    name: "Start",
    files: {
      "soma.toml": "",
      "app.cell": bank(0),
      "a.test.js": "it('a');\nit('b');\n",
      "docs/concerns/skip.md": concern("{ added: 'it\\.skip' }"),
      "docs/concerns/weak.md": concern("{ structure: invariant_weakened }"),
    },
  },
  { name: "Skip a test", files: { "a.test.js": "it.skip('a');\nit('b');\n" } },
  { name: "Tighten a bound", files: { "app.cell": bank(5) } },
  { name: "Loosen a bound", files: { "app.cell": bank(-5), "logo.bin": new Uint8Array([0, 1, 2]) } },
];
