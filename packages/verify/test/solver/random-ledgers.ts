/**
 * Random programs with rules. They are made of moves that keep some rule and of near misses, under every kind of
 * control flow and entry point. As in ../random-programs.ts, each write prints its line.
 */
import type { Dice } from "../random-programs";

export const HANDLERS = ["first", "second", "mint", "request"];
export const PARAMETERS = ["k: String", "j: String", "n: Int", "x: Any"];

const RULES = [
  "sum(a.values) == old(sum(a.values)) except [mint]",
  "sum(a.values) + sum(b.values) == old(sum(a.values) + sum(b.values)) except [mint]",
  "sum(a.values) + sum(log.values) >= old(sum(a.values) + sum(log.values)) except [mint]",
  "sum(a.values) <= old(sum(a.values)) + 1 except [mint]",
  "sum(a.values) >= 0",
  "forall i: (a.get(i) ?? 0) >= 0",
  "forall i: (b.get(i) ?? 0) >= 0",
  "forall i: (b.get(i) ?? 0) <= (a.get(i) ?? 0)",
  "forall i: (a.get(i) ?? 0) <= sum(a.values)",
  "forall i: !b.has(i) || a.has(i)",
  'forall i: (get_status(i) == "held") == b.has(i)',
  'forall i: old(get_status(i)) != "done" || b.get(i) == old(b.get(i))',
  "forall i, h: i == h || !b.has(i) || b.get(i) != b.get(h)",
  "forall i: !owner.has(i) || a.has(owner.get(i))",
  "forall i: !loans.has(i) || loans.get(i).paid <= loans.get(i).due",
  "forall i: !old(loans.has(i)) || loans.get(i) == old(loans.get(i))",
  "b.len <= 2",
  "b.len <= a.len",
  "log.len >= old(log.len)",
];

const INVARIANTS = [
  "a >= 0",
  "a >= 0",
  "a <= 4",
  "b > 0",
  "(b ?? 0) <= (a ?? 0)",
  "a > (a.get(key) ?? -1)",
  "loans.paid <= loans.due",
  'status != "held" || b != ()',
  "log.size <= 2",
  "if b < 0 { return true } else { b < 3 }",
  "all([b], [v => v != 2][0])",
];

export function ledgerFrom(dice: Dice) {
  const { pick, below } = dice;
  const hasTool = below(4) === 0;
  const parameters = PARAMETERS.join(", ");
  const body = (callees: string[], length: number, thinks = true) => new Writer(dice, callees, thinks).block(2, length);
  const lines = [
    "cell type Loan { variants { Loan { due: Int, paid: Int } } }",
    "cell agent App {",
    "memory {",
    ...[
      "a: Map<String, Int>",
      "b: Map<String, Int>",
      "owner: Map<String, String>",
      "loans: Map<String, Loan>",
      "log: List<Int>",
    ].map((slot) => `${slot} [persistent]`),
    ...[pick(...INVARIANTS), pick(...INVARIANTS)].slice(below(3)).map((invariant) => `invariant ${invariant}`),
    "}",
    `state flow { open -> held { guard { ${pick("true", "n <= (a.get(_id) ?? 0)", "!b.has(_id)")} } } held -> open held -> done }`,
    `prove { ${["p", "q", "r"].map((name) => `${name}: ${pick(...RULES)}`).join("\n")} }`,
    `on mint(${parameters}) { require n > 0 else no`,
    marked("a.set(k, (a.get(k) ?? 0) + n)"),
    "}",
    `on first(${parameters}) ${pick("", "", "[task]")} { let c = 1`,
    ...body(["_helper", "second"], 1 + below(2)),
    "}",
    `on second(${parameters}) { let c = 1`,
    ...body(["_helper"], 1),
    "}",
    `on _helper(${parameters}) { let c = 1`,
    ...body([], 1, false),
    "}",
    ...(hasTool
      ? [
          `face { tool _tool(${parameters}) "A tool" }`,
          `on _tool(${parameters}) { let c = 1`,
          ...body([], 1, false),
          "}",
        ]
      : []),
    ...(below(5) === 0
      ? [`on request(${parameters}) { let c = 1 if k == "a" { mint(j, j, n, x) } else {`, ...body(["mint"], 1), "} }"]
      : []),
    ...(below(5) === 0
      ? ['every 1s { let k = "a" let j = "b" let n = 1 let x = () let c = 1', ...body([], 1), "}"]
      : []),
    "}",
  ];
  return lines
    .join("\n")
    .split("\n")
    .map((line, index) => line.replaceAll("$", String(index + 1)))
    .join("\n");
}

export function argumentsFrom({ pick }: Dice) {
  return [
    pick("a", "b", "1"),
    pick("a", "b", "c"),
    pick(1, 1, 2, 2, 3, 0, -1),
    pick<unknown>(1, 2, 0.5, -1, null, "a"),
  ];
}

class Writer {
  constructor(
    private readonly dice: Dice,
    private readonly callees: readonly string[],
    private readonly thinks: boolean,
  ) {}

  block(depth: number, length = 1): string[] {
    return Array.from({ length }, () => this.statement(depth)).flat();
  }

  statement(depth: number): string[] {
    const { oneOf, pick, below } = this.dice;
    if (depth === 0 || below(5) < 3) return this.spoilt(this.move(), depth);
    const block = () => this.block(depth - 1);
    const callee = pick(...this.callees);
    return oneOf(
      () => [`if ${this.condition()} {`, ...block(), "} else {", ...block(), "}"],
      () => caught([...block(), pick("", `require ${this.condition()} else no`, "if n == 2 { return 0 }")]),
      () => [
        `for ${pick("k in a.keys", "j in [k, j]", "c in range(0, n)", "n in log")} {`,
        ...block(),
        pick("", "if n > 1 { break }"),
        "}",
      ],
      () => ["while [loop_bound(2)] c < n { c += 1", ...block(), "}"],
      () => [`match ${pick("n", "x")} { 1 || 2 -> {`, ...block(), "} _ -> 0 }"],
      () => ["let _ = [n] |> map(n => { let _ = [k, j, x, c]", ...this.move(), "})"],
      () => ["let kept = map(k, n => { let _ = [k, j, x, c]", ...this.move(), "})[k]", ...this.move(), "kept(n)"],
      () =>
        callee
          ? [pick(`${callee}(j, k, n, x)`, `emit ${callee}(k, k, c, x)`, `delegate("App", "${callee}", k, j, n, x)`)]
          : block(),
    );
  }

  /** A move as it is, or with one step dropped, caught, or followed by something else. */
  spoilt(steps: string[], depth: number): string[] {
    const { oneOf, pick, below } = this.dice;
    if (below(2) === 0) return steps;
    const at = below(steps.length);
    const step = steps[at] as string;
    const isDeclaration = step.startsWith("let ");
    return steps.toSpliced(
      at,
      1,
      ...oneOf(
        () => (isDeclaration ? [step] : []),
        () => (isDeclaration ? [step] : caught([step])),
        () => [step, this.thinks ? 'let _ = think("go")' : "c = n"],
        () => [step, pick("n = -n", "k = j", "n += c", "n = x")],
        () => [step, ...this.block(Math.max(depth - 1, 0))],
      ),
    );
  }

  move(): string[] {
    const { oneOf, pick } = this.dice;
    const [from, to] = [this.key(), this.key()];
    const amount = pick("n", "n", "1", "c", "idiv(n, 2)", "n % 2", "x");
    const at = (slot: string, key: string) => `(${slot}.get(${key}) ?? 0)`;
    const add = (slot: string, key: string, sign: string) =>
      marked(`${slot}.set(${key}, ${at(slot, key)} ${sign} ${amount})`);
    const require = (condition: string) => `require ${condition} else no`;
    const covered = [require(`${amount} ${pick(">", ">=")} 0`), require(`${amount} <= ${at("a", from)}`)];
    return oneOf(
      () => [...covered, add("a", from, "-"), add(pick("a", "a", "b"), to, "+")],
      () => [...covered, `let seen = ${at("a", to)}`, add("a", from, "-"), marked(`a.set(${to}, seen + ${amount})`)],
      () => [...covered, add("a", from, "-"), marked(`log.push(${amount})`)],
      () => [
        require(`${amount} > 0`),
        require(`${at("b", from)} + ${amount} <= ${at("a", from)}`),
        add("b", from, "+"),
      ],
      () => [
        require(`a.has(${from})`),
        require("b.len < 2"),
        marked(`b.set(${from}, ${pick("1", "b.len + 1", "next_id()")})`),
        marked(`transition(${from}, "held")`),
      ],
      () => [marked(`transition(${from}, "${pick("open", "done")}")`), marked(`b.delete(${from})`)],
      () => [require(`${at("a", from)} == 0`), require(`!b.has(${from})`), marked(`a.delete(${from})`)],
      () => [require(`a.has(${to})`), marked(`owner.set(${from}, to_string(${to}))`)],
      () => [require(`!loans.has(${from})`), require("n >= 0"), marked(`loans.set(${from}, Loan { due: n, paid: 0 })`)],
      () => [
        `let loan = loans.get(${from})`,
        require(`loan.paid + ${amount} <= loan.due`),
        marked(`loans[${from}].paid = loan.paid + ${amount}`),
      ],
      () => [`let last = log.last ?? 0`, marked("log.delete(-1)"), marked(`a.set(${to}, ${at("a", to)} + last)`)],
    );
  }

  condition() {
    return this.dice.pick("n > 1", "k == j", "a.has(j)", `get_status(${this.key()}) == "open"`, "x == ()", "a.len < 2");
  }

  key() {
    return this.dice.pick("k", "k", "k", "j", "j", '"a"', "1", '"{k}{j}"');
  }
}

function caught(lines: string[]) {
  return ["let r = try {", ...lines, "}", 'print("caught {r.kind} {r.error}")'];
}

function marked(change: string) {
  return `print("at $") ${change} print("passed $")`;
}
