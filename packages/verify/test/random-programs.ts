/**
 * Random programs that write to slots under invariants and move a guarded machine, by every kind of control flow.
 * Each write, transition and loop has a line to itself and prints its number, so a run shows which one raised.
 */
import fc from "fast-check";

/** Makes choices from a list of numbers, so that fast-check can seed and shrink them. With none left it takes the first. */
export class Dice {
  #at = 0;
  constructor(private readonly rolls: readonly number[]) {}
  below = (count: number) => (this.rolls[this.#at++] ?? 0) % count;
  pick = <Item>(...items: Item[]) => items[this.below(items.length)] as Item;
  /** Calls one of them. */
  oneOf = <Item>(...makers: (() => Item)[]) => this.pick(...makers)();
}

export const dice = fc
  .noBias(fc.array(fc.nat(9999), { minLength: 1500, maxLength: 1500 }))
  .map((rolls) => new Dice(rolls));

export const HANDLERS = ["first", "second", "third"];

/** `$` stands for the line's number. */
const MARK = 'print("at $")';
const MAX_ROUNDS = 20;

const INVARIANTS = {
  ints: [
    "ints >= 0",
    "ints <= 5",
    "ints >= -2 && ints <= 4",
    "ints != 0",
    "ints % 2 == 0",
    "ints < 0 || ints > 2",
    "abs(ints) < 4",
    "ints > (ints.get(key) ?? -9)",
    "ints.size <= 2",
    "ints.size <= 1 && ints > -3",
    "ints + 1 > 0",
    'status != "held" || (ints ?? 0) > 0',
    "(ints ?? 0) <= (caps ?? 3)",
  ],
  caps: ["caps >= 1", "caps > 0 && caps < 6", "caps <= 3", "caps.size < 3", 'caps >= 0 && key != "b"'],
  reals: ["reals >= 0.0", "reals > 0 && reals <= 2.5", "!(reals < 1)", "reals != 1.0"],
  loose: ["loose >= 1", "loose != ()", "loose == () || loose < 3", "len(loose) > 0", 'contains(["a", "b"], loose)'],
  log: ["log.size <= 2", "log.size <= 3 && log >= 0", "log >= 0", "log >= key", "log.size >= 1"],
};

const GUARDS = [
  "a > 0",
  "a <= 3 && b >= 0",
  "a < b",
  "f >= 0.5",
  "x != ()",
  "x > 1",
  "ints.has(_id)",
  "len(log) < 2",
  "(caps.get(_id) ?? 0) > 1",
  '_from == "open" || a > 2',
  "!(f < 0)",
];

export function programFrom(dice: Dice) {
  const guards = [dice.pick(...GUARDS), dice.pick(...GUARDS)];
  const lines = [
    "cell App {",
    "memory {",
    "ints: Map<String, Int> [persistent]",
    `caps: Map<String, Int> [persistent${dice.pick("", "", "", ", immutable")}]`,
    "reals: Map<String, Float> [persistent]",
    "loose: Map [persistent]",
    "log: List<Int> [persistent]",
    ...Object.values(INVARIANTS).map((choices) => `invariant ${dice.pick(...choices)}`),
    // A loop over the log that adds to it would otherwise double it at every call.
    "invariant log.size <= 9",
    "}",
    `state flow { open -> held { guard { ${guards[0]} } } held -> open * -> done { guard { ${guards[1]} } } done -> open }`,
    ...HANDLERS.flatMap((name, index) => [
      `on ${name}(a: Int, b: Int, f: Float, x: Any, k: String, j: String) {`,
      "let c = 1",
      ...new Writer(dice, HANDLERS.slice(index + 1), guards).block(3, 3 + dice.below(6)),
      "}",
    ]),
    "}",
  ];
  return lines.map((line, index) => line.replaceAll("$", String(index + 1))).join("\n");
}

export function argumentsFrom({ pick }: Dice) {
  const int = () => pick(0, 1, 2, 3, 4, 5, 6, -1, -2, -3, 1, 2);
  const real = pick(0, 0.5, 1, 2.5, 3, -0.5, NaN, NaN, Infinity, -Infinity);
  return [
    int(),
    int(),
    real,
    pick<unknown>(1, 0, 2, 0.5, 2.5, NaN, null, "a", "c", "", true, [1, 2], [0], { len: -1 }),
    pick("a", "b", "1"),
    pick("a", "b", "c"),
  ];
}

class Writer {
  #loops = 0;
  #counters: string[] = [];
  #isInLoop = false;

  constructor(
    private readonly dice: Dice,
    private readonly callees: readonly string[],
    private readonly guards: readonly string[],
  ) {}

  block(depth: number, length = 1 + this.dice.below(3)): string[] {
    return Array.from({ length }, () => this.statement(depth)).flat();
  }

  statement(depth: number): string[] {
    const { oneOf, pick, below } = this.dice;
    if (depth > 0 && below(3) === 1) return this.compound(depth - 1);
    return oneOf(
      () => [this.change()],
      () => [this.change()],
      () => this.checkedWrite(depth),
      () => this.checkedWrite(depth),
      () => this.checkedWrite(depth),
      () => [`require ${this.condition(2)} else no`],
      () => [`if ${this.condition(1)} { ${this.#isInLoop ? pick("break", "continue", "return 0") : "return 0"} }`],
      () => [`${this.variable()} ${pick("=", "=", "+=", "-=")} ${this.int(2)}`],
      () => [
        pick(
          `let c = ${this.int(2)}`,
          `x = ${this.any()}`,
          `f = ${this.real(1)}`,
          `k = ${this.key()}`,
          `let a = ${this.int(1)}`,
        ),
      ],
      () => [this.call()],
    );
  }

  /** A check that may or may not suffice, something that may spoil it, and the write. */
  checkedWrite(depth: number): string[] {
    const { oneOf, pick, below } = this.dice;
    const key = this.key();
    const checked = (subject: string, write: (value: string) => string) => [
      [`${subject} ${pick(">=", ">")} ${this.literal()}`, `${subject} ${pick("<=", "<")} ${this.literal()}`]
        .slice(below(2), 2 - below(2))
        .join(" && ") || `${subject} != 0`,
      write(subject + pick("", "", "", " + 1", " - 1")),
    ];
    const [check, write] = oneOf(
      () => checked(this.int(1), (value) => `${pick("ints", "caps")}.set(${key}, ${value})`),
      () => checked(this.variable(), (value) => `log.push(${value})`),
      () => checked(`(ints.get(${key}) ?? 0)`, (value) => `ints.set(${key}, ${value})`),
      () => checked(pick("f", "x", this.real(1)), (value) => `${pick("reals", "loose", "ints")}.set(${key}, ${value})`),
      () => [`len(log) < ${pick(1, 2, 3)}`, `log.push(${this.int(0)})`],
      () => [`ints.size < ${pick(1, 2)}`, `ints.set(${key}, 2)`],
      () => [`${pick("!", "")}caps.has(${key})`, `caps.set(${key}, 2)`],
      () => [`get_status(${key}) ${pick("==", "!=")} "${pick("open", "held")}"`, `ints.set(${key}, ${this.int(0)})`],
      () => [
        pick(...this.guards)
          .replace("_id", key)
          .replace("_from", `get_status(${key})`),
        `transition(${key}, "${pick("held", "done")}")`,
      ],
    );
    const rest = [...(below(2) ? this.statement(depth - 1) : []), marked(write as string)];
    return pick(
      [`require ${check} else no`, ...rest],
      [`if !(${check}) { return 0 }`, ...rest],
      [`if ${check} {`, ...rest, "}"],
    );
  }

  compound(depth: number): string[] {
    const { oneOf, pick } = this.dice;
    const block = () => this.block(depth);
    return oneOf(
      () => [`if ${this.condition(2)} {`, ...block(), "}"],
      () => [`if ${this.condition(2)} {`, ...block(), "} else {", ...block(), "}"],
      () => ["let r = try {", ...block(), "}", 'print("caught {r.kind} {r.error}")'],
      () => [
        `for ${pick("b", "c")} in ${pick("range(0, 3)", "range(min(a, 3), -2, -1)", "ints.values", "log", "[1, a]")} {`,
        ...this.inLoop(true, block),
        "}",
      ],
      () => this.whileLoop(depth),
      () => [
        `match ${pick("a", "x", "b")} {`,
        `${pick("0", "1..3", "0 || 5", "()")} -> {`,
        ...block(),
        "}",
        `c if ${this.condition(1)} -> {`,
        ...block(),
        "}",
        "_ -> {",
        ...block(),
        "} }",
      ],
      () => {
        const [before, after] = pick(["", ""], ["map(0, ", ")[0]"]);
        return [
          `let act = ${before}c => { let _ = [a, b, f, x]`,
          ...this.inLoop(false, block),
          `}${after}`,
          ...this.statement(0),
          pick("act(a)", "let _ = [0, b] |> map(act)", "act(1)"),
        ];
      },
    );
  }

  whileLoop(depth: number): string[] {
    const { pick } = this.dice;
    const [i, rounds] = [`i${this.#loops}`, `rounds${this.#loops++}`];
    const bound = pick("3", "min(b, 4)", "len(log)", "clamp(f, 0, 3)", "min(c, 5)");
    const [condition, step] = pick(
      [`${i} < ${bound}`, `${i} += 1`],
      [`${i} + 1 <= ${bound} && ${this.condition(0)}`, `${i} = ${i} + ${pick("2", "abs(a)", "max(a, 1)")}`],
      [`${i} > ${pick(0, -1)}`, pick(`${i} -= 1`, `${i} = idiv(${i}, 2)`, `${i} += 1`)],
      [`${i} != ${bound}`, `${i} += 2`],
    );
    this.#counters.push(i);
    const body = this.inLoop(true, () => this.block(depth));
    this.#counters.pop();
    return [
      `let ${i} = ${pick("0", "3", "clamp(a, -2, 5)")} let ${rounds} = 0`,
      `while ${condition} { ${rounds} += 1 if ${rounds} > ${MAX_ROUNDS} { print("endless $") fail("endless") }`,
      ...pick([step as string, ...body], [...body, step as string], [`if ${this.condition(0)} { ${step} }`, ...body]),
      "}",
    ];
  }

  inLoop(isInLoop: boolean, write: () => string[]) {
    const outer = this.#isInLoop;
    this.#isInLoop = isInLoop;
    const lines = write();
    this.#isInLoop = outer;
    return lines;
  }

  call() {
    const { pick } = this.dice;
    if (this.callees.length === 0) return this.change();
    const [callee, args] = [pick(...this.callees), `${this.int(0)}, ${this.int(0)}, 1.0, x, ${this.key()}, j`];
    return pick(
      `${callee}(${args})`,
      `emit ${callee}(${args})`,
      `delegate("App", "${callee}", ${args})`,
      `let _ = "{${callee}(a, b, f, x, k, j)}"`,
    );
  }

  change() {
    const { oneOf, pick } = this.dice;
    const slot = pick("ints", "caps");
    return marked(
      oneOf(
        () => `${slot}.set(${this.key()}, ${this.int(2)})`,
        () => `${slot}[${this.key()}] ${pick("=", "+=", "-=")} ${this.int(1)}`,
        () => `${slot}.delete(${this.key()})`,
        () => `reals.set(${this.key()}, ${this.real(2)})`,
        () => `loose.set(${this.key()}, ${this.any()})`,
        () => `log.push(${this.int(1)})`,
        () => pick(`log.delete(${pick("0", "-1", "a")})`, `log[${pick("0", "-1")}] = ${this.int(1)}`),
        () => `transition(${this.key()}, ${pick('"held"', '"open"', '"done"', '"held", "done"')})`,
      ),
    );
  }

  condition(depth: number): string {
    const { oneOf, pick } = this.dice;
    const operator = () => pick("<", "<=", ">", ">=", "==", "!=");
    const atoms = [
      () => `${this.variable()} ${operator()} ${this.literal()}`,
      () => `${this.int(1)} ${operator()} ${this.int(1)}`,
      () => `${this.real(1)} ${operator()} ${this.real(0)}`,
      () =>
        pick(
          `x ${operator()} ${this.literal()}`,
          "x != ()",
          'x == "a"',
          `${pick("ints", "caps", "loose")}.has(${this.key()})`,
          'k != "b"',
        ),
    ];
    const inner = () => this.condition(depth - 1);
    const compounds = [() => `(${inner()} && ${inner()})`, () => `(${inner()} || ${inner()})`, () => `!(${inner()})`];
    return oneOf(...atoms, ...(depth > 0 ? compounds : []));
  }

  int(depth: number): string {
    const { oneOf, pick } = this.dice;
    const leaves = [
      () => this.literal(),
      () => this.variable(),
      () => this.variable(),
      () =>
        pick(
          `(ints.get(${this.key()}) ?? 0)`,
          `(caps[${this.key()}] ?? 1)`,
          "len(log)",
          "ints.size",
          "(log.last ?? 0)",
        ),
    ];
    const inner = () => this.int(depth - 1);
    const nodes = [
      () => `(${inner()} ${pick("+", "-", "+", "-", "%", "/")} ${inner()})`,
      () => `(clamp(${inner()}, -9, 9) * clamp(${inner()}, ${this.literal()}, 9))`,
      () => `${pick("min", "max", "idiv", "mod", "floor_div")}(${inner()}, ${inner()})`,
      () => `clamp(${inner()}, ${inner()}, ${inner()})`,
      () => pick(`abs(${inner()})`, `(-${inner()})`, `${pick("floor", "ceil", "round")}(${this.real(0)})`),
      () => `(if ${this.condition(0)} { ${inner()} } else { ${inner()} })`,
    ];
    return oneOf(...leaves, ...(depth > 0 ? nodes : []));
  }

  real(depth: number): string {
    const { oneOf, pick } = this.dice;
    const leaves = [
      () => pick("0.0", "0.5", "1.0", "2.5", "1"),
      () => "f",
      () => pick("f", "a", `(reals.get(${this.key()}) ?? 1.0)`),
    ];
    const inner = () => this.real(depth - 1);
    const nodes = [
      () => `${pick("min", "max")}(${inner()}, ${inner()})`,
      () => pick(`clamp(${inner()}, 1.0, 2.0)`, `abs(${inner()})`, `(${inner()} ${pick("+", "*", "/")} ${inner()})`),
    ];
    return oneOf(...leaves, ...(depth > 0 ? nodes : []));
  }

  any() {
    const { pick } = this.dice;
    return pick(
      "x",
      "x",
      "k",
      '"a"',
      "()",
      "[1, 2]",
      `loose.get(${this.key()})`,
      "(x ?? 1)",
      "x.len",
      '"{k}!"',
      this.int(1),
      this.real(1),
    );
  }

  variable() {
    return this.dice.pick("a", "b", "c", ...this.#counters);
  }

  literal() {
    return this.dice.pick("0", "1", "2", "3", "4", "5", "-1", "-2");
  }

  key() {
    return this.dice.pick("k", "k", "j", '"a"', '"b"', "1");
  }
}

function marked(change: string) {
  return `${MARK} ${change} print("passed $")`;
}
