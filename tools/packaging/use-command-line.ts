/** What a user does first with an installed command line. */
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { buildRepo, GIT_ENV } from "../../test-repos/build";
import { concern } from "../../test-repos/concern";
import { startServer } from "../servers";
import { scratchFolder } from "../workspace";
import { passed, type Shell, StepFailed } from "./shell";

/** Its rule needs the solver, and its regular expression a package that is not bundled. */
const BANK = `
cell Bank {
    memory { balances: Map<String, Int> [persistent] }
    prove { conserved: sum(balances.values) == old(sum(balances.values)) except [deposit] }

    on deposit(who: String, cents: Int) {
        balances.set(who, (balances.get(who) ?? 0) + cents)
        return balances.get(who)
    }

    on transfer(from: String, to: String, cents: Int) {
        balances.set(from, (balances.get(from) ?? 0) - cents)
        balances.set(to, (balances.get(to) ?? 0) + cents)
    }

    on digits(text: String) { return regex_count(text, "[0-9]") }
}
`;

const BY_REGEX = { added: "it\\.skip" };
const BY_CODE = { code: "it.skip($$$)" };

/** `programs` is the folder in which npm linked them. */
export async function useCommandLine(shell: Shell, programs: string): Promise<void> {
  const project = provenProject(shell.withPrograms(programs));
  project.run(["soma", "run", "open", "Jammed"], { prints: /^1\n$/ });
  project.run(["soma", "run", "digits", "r2d2"], { prints: /^2\n$/ });
  await openOverHttp(project, [join(programs, "soma"), "serve"], 2);
  await openOverHttp(project, [join(programs, "soma-serve")], 3);
  useConcerns(project);
  gate(project, BY_CODE, { exit: 1, prints: /red/ });
}

export function useWithoutOptionals(shell: Shell, programs: string): void {
  const project = provenProject(shell.withPrograms(programs));
  project.run(["soma", "run", "open", "Jammed"], { exit: 1, prints: /^error.*needs the package better-sqlite3/ });
  useConcerns(project);
  gate(project, BY_CODE, { exit: 2, prints: /without the binary of @ast-grep\/napi/ });
}

function provenProject(shell: Shell): Shell {
  const project = shell.in(scratchFolder());
  project.run(["soma", "init"]);
  appendFileSync(join(project.folder, "app.cell"), BANK);
  project.run(["soma", "check"], { prints: /CHECK OK/ });
  project.run(["soma", "verify", "--strict", "--verbose"], { prints: /✓ rule: .*conserved[\s\S]*VERIFY OK/ });
  project.run(["soma", "test"], { prints: /TEST OK/ });
  project.run(["soma", "graph", "--format", "svg"], { prints: /^<svg/ });
  return project;
}

/** The ticket's number shows that the server reads what was stored before it started. */
async function openOverHttp(project: Shell, command: readonly string[], ticket: number): Promise<void> {
  const server = await startServer([...command, "--port", "0"], project.folder, "serve.log");
  try {
    const response = await fetch(`${server.url}/open`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ title: "On fire" }),
    });
    const text = await response.text();
    if (JSON.parse(text).result !== ticket) throw new StepFailed(`the server should answer ${ticket}, not ${text}`);
    passed(`${command.join(" ")}, and POST /open`);
  } finally {
    await server.stop("SIGTERM");
  }
}

function useConcerns(project: Shell): void {
  gate(project, BY_REGEX, { exit: 1, prints: /red/ });
  gate(project, { added: "it\\.only" }, { exit: 0, prints: /green/ });
  project.run(["git", "init", "--quiet"]);
  project.run(["cns", "curate"], { prints: /Soma: verify passed[\s\S]*curate: passed/ });
}

/** Judges a branch that skips a test, under one concern with this trigger. */
function gate(shell: Shell, when: object, expected: { exit: number; prints: RegExp }): void {
  const base = { "soma.toml": 'docs_dir = "docs"\n', "docs/concerns/skip.md": concern({ when }), "a.js": "it('a');\n" };
  const { root } = buildRepo(scratchFolder(), [
    { name: "base", files: base },
    { name: "change", branch: "topic", files: { "a.js": "it.skip('a');\n" } },
  ]);
  const { PATH: _, ...ownGitSettings } = GIT_ENV;
  shell.in(root).with(ownGitSettings).run(["soma", "concerns", "check", "--check"], expected);
}
