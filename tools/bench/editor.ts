/** What an editor does after each keystroke: check and verify 2,000 lines in a warm process, against TypeScript. */
import { check, memoryFiles } from "@soma/lang";
import { verify } from "@soma/verify";
import ts from "typescript";
import { compare, type Side } from "./harness";

const LINES = 2000;
const WARM_UP_RUNS = 30;

/** The two sides say the same thing, line for line. */
const somaModule = (n: number): string => `cell Shop${n} {
    memory {
        stock: Map<String, Int> [persistent]
        prices: Map<String, Int> [persistent]
        recent: List<String> [persistent]
        invariant stock >= 0
        invariant prices > 0 && prices <= 100000
        invariant recent.size <= 50
    }
    state order {
        new -> placed -> paid
        paid -> shipped { guard { weight <= 30 } }
        placed -> cancelled
    }

    on place(id: String, sku: String, units: Int) {
        require units > 0 else invalid "cannot order {units} of {sku}"
        let left = (stock.get(sku) ?? 0) - units
        require left >= 0 else short "{sku} is {-left} short"
        stock.set(sku, left)
        transition(id, "placed")
        if len(recent) < 50 {
            recent.push(id)
        }
        return map("id", id, "total", total(sku, units))
    }

    on finish(id: String, weight: Int) {
        if weight > 30 {
            return transition(id, "cancelled")
        }
        transition(id, "paid")
        return transition(id, "shipped")
    }

    on reprice(skus: List, cents: Int) {
        let i = 0
        while i < len(skus) {
            prices.set(skus[i], clamp(cents + i, 1, 100000))
            i += 1
        }
        return skus |> filter(sku => stock.has(sku))
    }

    on total(sku: String, units: Int) {
        return (prices.get(sku) ?? 0) * units
    }
}

`;

const typeScriptModule = (n: number): string => `export class Shop${n} {
    private readonly memory = {
        stock: new Slot<string, number>("persistent"),
        prices: new Slot<string, number>("persistent"),
        recent: new Log<string>("persistent"),
        checkStock: (stock: number) => stock >= 0,
        checkPrices: (prices: number) => prices > 0 && prices <= 100000,
        checkRecent: (size: number) => size <= 50,
    };
    private readonly order = new Machine([
        ["new", "placed", "paid"],
        ["paid", "shipped", (weight: number) => weight <= 30],
        ["placed", "cancelled"],
    ]);

    place(id: string, sku: string, units: number) {
        need(units > 0, "invalid", \`cannot order \${units} of \${sku}\`);
        const left = (this.memory.stock.get(sku) ?? 0) - units;
        need(left >= 0, "short", \`\${sku} is \${-left} short\`);
        this.memory.stock.set(sku, left);
        this.order.move(id, "placed");
        if (this.memory.recent.length < 50) {
            this.memory.recent.push(id);
        }
        return { id: id, total: this.total(sku, units) };
    }

    finish(id: string, weight: number) {
        if (weight > 30) {
            return this.order.move(id, "cancelled");
        }
        this.order.move(id, "paid");
        return this.order.move(id, "shipped");
    }

    reprice(skus: string[], cents: number) {
        let i = 0;
        while (i < skus.length) {
            this.memory.prices.set(skus[i], clamp(cents + i, 1, 100000));
            i += 1;
        }
        return skus.filter((sku) => this.memory.stock.has(sku));
    }

    total(sku: string, units: number) {
        return (this.memory.prices.get(sku) ?? 0) * units;
    }
}

`;

export async function benchEditor(): Promise<void> {
  const [soma, typeScript] = [fileOf(somaModule), fileOf(typeScriptModule)];
  const subject = timed(async () => {
    const { program } = check("app.cell", memoryFiles({ "app.cell": soma }));
    return (await verify(program, { strict: true, solver: false })).ok;
  });
  const baseline = timed(() => {
    const options = { compilerOptions: { target: ts.ScriptTarget.ESNext }, reportDiagnostics: true };
    return ts.transpileModule(typeScript, options).diagnostics?.length === 0;
  });
  for (let run = 0; run < WARM_UP_RUNS; run++) for (const side of [subject, baseline]) await side();
  await compare({
    work: "check and verify, 2,000 lines",
    against: "transpileModule",
    subject,
    baseline,
    runs: 41,
    atMost: 1,
  });
}

function fileOf(moduleOf: (n: number) => string): string {
  const count = Math.ceil(LINES / (moduleOf(0).split("\n").length - 1));
  return Array.from({ length: count }, (_, n) => moduleOf(n)).join("");
}

/** All that the two can agree on is that the file has no fault. */
function timed(isClean: () => boolean | Promise<boolean>): Side {
  return async () => {
    const start = performance.now();
    const result = String(await isClean());
    return { milliseconds: performance.now() - start, result };
  };
}
