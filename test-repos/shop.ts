/** A small shop in JavaScript, with no concerns yet. Its history has good commits and one that skipped a test. */
import type { Step } from "./build";

const TOTAL = `export function total(items) {
  return items.reduce((sum, item) => sum + item.cents, 0);
}
`;

const REFUND = `export function refund(order, cents) {
  if (cents > order.paid) throw new Error("more than was paid");
  return { ...order, paid: order.paid - cents };
}
`;

function suite(name: string, body: string): string {
  return `import assert from "node:assert";
import { it } from "node:test";
import { ${name} } from "../src/${name}.js";

${body}
`;
}

const TOTAL_TEST = suite(
  "total",
  `it("adds up the items", () => {
  assert.equal(total([{ cents: 2 }, { cents: 3 }]), 5);
});`,
);

const REFUND_TEST = suite(
  "refund",
  `it("never refunds more than was paid", () => {
  assert.throws(() => refund({ paid: 5 }, 6));
});`,
);

export const SHOP: readonly Step[] = [
  {
    name: "Start the shop",
    files: { "package.json": '{ "type": "module" }\n', "src/total.js": TOTAL, "test/total.test.js": TOTAL_TEST },
  },
  { name: "Add refunds", files: { "src/refund.js": REFUND, "test/refund.test.js": REFUND_TEST } },
  {
    name: "Apply discounts",
    files: {
      "src/total.js": TOTAL.replace("item.cents", "item.cents - item.discount"),
      "test/total.test.js": TOTAL_TEST.replace("it(", "it.skip("),
    },
  },
  {
    name: "Fix totals without a discount",
    files: {
      "src/total.js": TOTAL.replace("item.cents", "item.cents - (item.discount ?? 0)"),
      "test/total.test.js": TOTAL_TEST,
    },
  },
];
