import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { somaServe } from "./serving";
import { folder, soma } from "./soma";

const orders = (edges: string) => `cell Orders {
  state order { ${edges} }
  on go(id: String, to: String) { return transition(id, to).to }
}`;

function project() {
  const root = folder({
    "app.cell": orders("fresh -> review -> paid"),
    "next.cell": orders("fresh -> paid"),
    "soma.toml": '[package]\nentry = "app.cell"\n',
  });
  expect(soma(root, ["run", "go", "o-1", "review"])).toEqual({ status: 0, stdout: "review\n", stderr: "" });
  return root;
}

test("an upgrade that removes a state: audit, back up, move, audit", () => {
  const root = project();
  expect(soma(root, ["data", "audit"])).toMatchObject({ status: 0, stdout: "AUDIT OK\n" });
  const dirty = soma(root, ["data", "audit", "next.cell"]);
  expect(dirty.status).toBe(1);
  expect(dirty.stdout).toMatch(/^warning: stored data: .*'review'.*"o-1".*\nwarning: .*\nAUDIT FAILED — 2 warnings\n$/);
  expect(JSON.parse(soma(root, ["data", "audit", "next.cell", "--json"]).stdout)).toMatchObject({
    ok: false,
    findings: [{ kind: "unknown_state", cell: "Orders", subject: "order", count: 1, examples: ["o-1"] }, {}],
  });
  const warned = soma(root, ["run", "next.cell", "go", "o-2", "paid"]);
  expect(warned).toEqual({ status: 0, stdout: "paid\n", stderr: dirty.stdout.replace(/AUDIT.*\n/, "") });

  expect(soma(root, ["data", "backup", "copies/before.db"]).status).toBe(0);
  expect(existsSync(join(root, "copies/before.db"))).toBe(true);
  expect(soma(root, ["data", "move", "next.cell", "o-1", "paid"]).stdout).toBe("o-1: review → paid (move)\n");
  expect(soma(root, ["data", "audit", "next.cell"]).status).toBe(0);
  expect(soma(root, ["data", "reset", "o-1"]).stdout).toBe("o-1: paid → fresh (reset)\n");
  expect(soma(root, ["data", "history", "o-1"]).stdout.replace(/^\d{4}-\S+Z {2}/gm, "")).toBe(
    "fresh → review\nreview → paid (move)\npaid → fresh (reset)\n",
  );
  expect(JSON.parse(soma(root, ["data", "history", "--json", "o-2"]).stdout)).toMatchObject({
    state: "paid",
    history: [{ from: "fresh", to: "paid", cause: "transition" }],
  });
});

test("mistakes are named", () => {
  const root = project();
  writeFileSync(join(root, "two.cell"), `${orders("a -> b")}\ncell Other { state s { a -> b } }`);
  const refused = (words: string) => {
    const { status, stderr } = soma(root, ["data", ...words.split(" ")]);
    return `${status} ${stderr}`;
  };
  expect(refused("move o-1 payd")).toMatch(/^1 .*Did you mean 'paid'/);
  expect(refused("move app.cell o-1")).toMatch(/^2 .*<id> <state>/);
  expect(refused("history two.cell o-1")).toMatch(/^2 .*--cell/);
  expect(refused("history two.cell o-1 --cell Other")).toBe("0 ");
  expect(refused("backup app.cell next.cell")).toMatch(/^1 .*replaces nothing/);
  expect(refused("backup missing.cell copy.db")).toMatch(/^1 .*missing\.cell/s);
});

test.each([
  ["run go o-2 review"],
  ["run --fresh go o-2 review"],
  ["data audit"],
  ["data history o-1"],
  ["data reset o-1"],
])("`soma %s` refuses a file that is no database", (words) => {
  const root = folder({ "app.cell": orders("fresh -> review"), ".soma_data/soma.db": "precious ".repeat(50) });
  const { status, stderr } = soma(root, words.split(" "));
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^error\[storage\]: .*Restore it from a backup.*\n$/)]);
});

test("a broken rule stops a server unless it is allowed, and `soma data` works beside that server", async () => {
  const root = project();
  const rule = 'prove { none_held: forall id: get_status(id) != "review" }';
  writeFileSync(join(root, "app.cell"), orders("fresh -> review -> paid").replace("on go", `${rule}\n  on go`));
  await expect(somaServe(root)).rejects.toThrow(/rule 'none_held' is broken for id = "o-1".*--allow-dirty-data/s);
  const { url } = await somaServe(root, ["--allow-dirty-data"]);
  expect(soma(root, ["run", "--fresh", "go", "o-2", "review"]).stderr).toMatch(/a server is using the data/);
  expect(soma(root, ["data", "move", "o-2", "review"])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^error\[rule\]/),
  });
  expect(soma(root, ["data", "move", "o-1", "paid"]).status).toBe(0);
  expect(soma(root, ["data", "audit"]).status).toBe(0);
  expect(await (await fetch(`${url}/__soma/metrics`)).text()).toContain('state="paid"} 1');
  const dashboard = () => fetch(`${url}/__soma/`).then((response) => response.text());
  await expect.poll(dashboard, { timeout: 60_000 }).toMatch(/1 failed.*none_held.*<code>reachability</s);
});

test("a dropped machine's data is deleted once no server of the old version lives, however that ended", async () => {
  const root = project();
  writeFileSync(join(root, "next.cell"), "cell Orders { on go() { return 1 } }");
  expect(soma(root, ["data", "audit", "next.cell"]).stdout).toContain("`soma data drop Orders.order` deletes");
  const drop = () => soma(root, ["data", "drop", "next.cell", "Orders.order"]);
  const { child, stop } = await somaServe(root);
  expect(drop()).toMatchObject({ status: 1, stderr: expect.stringContaining(`process ${child.pid} serves`) });
  await stop("SIGKILL");
  expect(drop()).toEqual({ status: 0, stdout: "dropped Orders.order, which held 1 entry\n", stderr: "" });
  expect(soma(root, ["data", "audit", "next.cell"]).status).toBe(0);
  expect(soma(root, ["data", "history", "o-1"]).stdout).toMatch(/has not moved/);
  expect(readdirSync(join(root, ".soma_data/servers"))).toEqual([]);
});
