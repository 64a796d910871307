/** A small value can hold one part 2^60 times. Whatever walks it must read that part once, or stop at a limit. */
import { describe, expect, test } from "vitest";
import { failures, open, outcomeOf } from "./support";
import { tableWith } from "./table";

const HELPERS = `
  memory { kept: List }
  on doubled(leaf: Any) { for i in range(0, 60) { leaf = [leaf, leaf] }  return leaf }
  on copies(part: Any) { return map(range(0, 100000), _ => part) }
  on cube(v: List<List<List<Float>>>) { return v[-1][-1][-1] }
  on root(tree: Tree) { return type_of(tree.kids[1].kids[0]) }`;

const declarations = "cell type Tree { variants { Tree { kids: List<Tree> } } }";
const table = tableWith({ sections: HELPERS, declarations });

describe("it is read once", () => {
  table`
    let a = doubled(1)  let b = doubled(1.0)  return [a == b, contains([a], b), [a, 1] == [b, 2]] ⟶ [true, true, false]
    let a = doubled(1)  return [a, a] == [a, doubled(2)] ⟶ false
    let a = doubled(0.0 / 0)  a == a ⟶ false
    index_of(copies(push(copies(0), 1)), push(copies(0), 2)) ⟶ -1
    sort_by([[doubled(1), 2], [doubled(1), 1], [doubled(0), 3]], x => x) |> map(x => x[1]) ⟶ [3, 1, 2]
    len(sort_by([map("k", doubled(1)), map("k", doubled(1))], "k")) ⟶ 2
    len(distinct([doubled(1), doubled(1.0), doubled(2), doubled(0.0 / 0), doubled(0.0 / 0)])) ⟶ 4
    len(distinct(copies(copies(pad_left("", 100000))))) ⟶ 1
    cube(copies(copies(copies(1)))) ⟶ 1.0
    let tree = map("kids", [])  for i in range(0, 60) { tree = map("kids", [tree, tree]) }  root(tree) ⟶ Variant
    doubled(1) - "" ⟶ raises type
  `;
});

describe("it is refused where each copy would be written out", () => {
  table`
    kept.push(doubled(1)) ⟶ raises type: slot 'kept': expected at most 10,000,000 elements in all, got a larger value
    kept.push(copies(pad_left("", 1001))) ⟶ raises type: slot 'kept': expected at most 100,000,000 characters in all, got a larger value
    kept.push(copies(map(pad_left("", 1001), 1))) ⟶ raises type
    kept.push(copies(shl(1, 4000))) ⟶ raises type
    to_string(doubled(pad_left("", 1000))) ⟶ raises range
    to_json(doubled(pad_left("", 1000))) ⟶ raises range
  `;

  test("as a result for JavaScript, and the call is rolled back", async () => {
    const app = await open(`cell App { ${HELPERS}
      on huge() { kept.push(1)  return copies(copies(1)) }
      on seen() { return kept } } ${declarations}`);
    expect(await outcomeOf(app.call("huge"))).toBe(
      "raises range: a result may hold at most 10,000,000 elements in all",
    );
    expect(await app.call("seen")).toEqual([]);
  });

  test("as a side of a failed assertion, which is still reported", async () => {
    const rule = 'assert doubled(pad_left("", 1000)) == []';
    const source = `cell App { ${HELPERS} } ${declarations} cell test T { rules { ${rule} } }`;
    expect(await failures(source)).toEqual([`${rule} — it is false`]);
  });
});
