/** The transfer and the balance of examples/bank as one would write them by hand: a durable commit for each request. */
import Sqlite from "better-sqlite3";
import Fastify from "fastify";

const database = new Sqlite("bank.db");
database.pragma("journal_mode = WAL");
database.pragma("synchronous = FULL");
database.exec(`
  CREATE TABLE accounts (name TEXT PRIMARY KEY, status TEXT, cents INTEGER CHECK (cents >= 0)) WITHOUT ROWID;
  CREATE TABLE journal (sender TEXT, payee TEXT, cents INTEGER, at INTEGER)`);

const open = database.prepare("INSERT INTO accounts VALUES (?, 'active', 0)");
const balance = database.prepare("SELECT cents FROM accounts WHERE name = ?").pluck();
const add = database.prepare("UPDATE accounts SET cents = cents + ? WHERE name = ? AND status = 'active'");
const record = database.prepare("INSERT INTO journal VALUES (?, ?, ?, unixepoch())");

const transfer = database.transaction((from: string, to: string, cents: number): unknown => {
  if (from === to || !(cents > 0)) throw new Error("not a transfer");
  if (add.run(-cents, from).changes + add.run(cents, to).changes !== 2) throw new Error("an account is not active");
  record.run(from, to, cents);
  return balance.get(from);
});

type Named = { Params: { account: string; cents: string } };
type Transfer = { Body: { from: string; to: string; cents: number } };

const app = Fastify();
app.post<Named>("/open/:account", ({ params }) => open.run(params.account));
app.post<Named>("/deposit/:account/:cents", ({ params }) => add.run(Number(params.cents), params.account));
app.post<Transfer>("/transfer", ({ body }) => ({ result: transfer.immediate(body.from, body.to, body.cents) }));
app.get<Named>("/balance/:account", ({ params }) => ({ result: balance.get(params.account) ?? 0 }));
console.log(await app.listen({ host: "127.0.0.1", port: 0 }));
