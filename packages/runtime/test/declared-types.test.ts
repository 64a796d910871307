import { check, memoryFiles } from "@soma/lang";
import { describe, expect, test } from "vitest";
import { DeclaredTypes, Misfit } from "../src/values/declared-types";
import { display } from "../src/values/display";
import { argumentFromText } from "../src/values/from-text";
import { SomaMap } from "../src/values/map";
import { Float, typeOf } from "../src/values/value";
import { SHAPES, tableWith } from "./table";

const declarations = `${SHAPES}
cell type Tree { variants { Tree { name: String, children: List<Tree> } } }
cell type Holder { variants { Plain(List)  Typed(List<Int>)  Moded(Mode)  Loose(Any) } }
cell Takes {
  on int(n: Int) { n }
  on float(x: Float) { x }
  on text(s: String) { s }
  on flag(b: Bool) { b }
  on items(xs: List) { xs }
  on grid(xs: List<List<Float>>) { xs }
  on table(m: Map) { m }
  on prices(m: Map<String, Float>) { m }
  on mode(m: Mode) { type_of(m) }
  on point(p: Point) { p }
  on points(ps: List<Point>) { ps }
  on tree(t: Tree) { t }
  on big(n: BigInt) { n }
}
cell Gives {
  face {
    signal as_int(x: Any) -> Int
    signal as_float(x: Any) -> Float
    signal as_list(x: Any) -> List<Float>
    signal as_map(x: Any) -> Map
    signal as_point(x: Any) -> Point
  }
  on as_int(x: Any) { x }
  on as_float(x: Any) { x }
  on as_list(x: Any) { x }
  on as_map(x: Any) { x }
  on as_point(x: Any) { x }
}
cell Keeps {
  memory { floats: Map<String, Float>  maps: Map<String, Map>  modes: Map<String, Mode>  spots: Map<String, Point>  all: Map }
  on keep_float(x: Any) { floats.set("k", x)  floats.get("k") }
  on keep_map(x: Any) { maps.set("k", x)  maps.get("k") }
  on keep_mode(x: Any) { modes.set("k", x)  type_of(modes.get("k")) }
  on keep_point(x: Any) { spots.set("k", x)  spots.get("k") }
  on keep(x: Any) { all.set("k", x)  true }
  on nest(levels: Int) { let xs = 1  for i in range(0, levels) { xs = [xs] }  xs }
}`;

const table = tableWith({ declarations });

describe("parameters", () => {
  table`
    [Takes.int(1), Takes.float(1), Takes.text("a"), Takes.flag(true), Takes.big("any")] ⟶ [1, 1.0, "a", true, "any"]
    Takes.int("abc") ⟶ raises type: int(): parameter 'n' expects Int, got String abc
    Takes.int(1.0) ⟶ raises type
    Takes.int(()) ⟶ raises type
    Takes.text(1) ⟶ raises type
    Takes.flag(()) ⟶ raises type
    Takes.items(()) ⟶ raises type
    Takes.grid([[1, 2.5], ()]) ⟶ [[1.0, 2.5], null]
    Takes.grid([[1], [2, ()]]) ⟶ raises type: grid(): parameter 'xs' expects Float, got Unit () (at [1][1])
    let xs = [[1]]  Takes.grid(xs)  xs ⟶ [[1]]
    [Takes.table(()), Takes.table(Idle), Takes.table(x => x), Takes.prices(Idle)] ⟶ [null, Idle, <lambda(x)>, Idle]
    Takes.table([]) ⟶ raises type
    Takes.prices(x => x) ⟶ raises type
    Takes.prices(map("tea", 2)) ⟶ {"tea": 2.0}
    Takes.prices(map("tea", "2")) ⟶ raises type: prices(): parameter 'm' expects Float, got String 2 (at ["tea"])
    [Takes.mode(Idle), Takes.mode("Idle")] ⟶ ["Variant", "Variant"]
    Takes.mode("Fault") ⟶ raises type
    Takes.mode(()) ⟶ raises type
    Takes.mode(Point { x: 1, y: 2 }) ⟶ raises type
    Takes.point(map("x", 1, "y", 2)) ⟶ Point { x: 1.0, y: 2.0 }
    Takes.point(to_json(map("x", 1, "y", 2))) ⟶ Point { x: 1.0, y: 2.0 }
    Takes.point("nonsense") ⟶ raises type: point(): parameter 'p' expects Point, got String nonsense
    Takes.point(map("x", 1)) ⟶ raises type: point(): parameter 'p' expects Point { x: Float, y: Float }, got a value missing the field 'y'
    Takes.point(map("x", 1, "y", 2, "z", 3)) ⟶ raises type: point(): parameter 'p' expects Point { x: Float, y: Float }, got a value with the unknown field 'z'
    Takes.points([map("x", 1, "y", "2")]) ⟶ raises type: points(): parameter 'ps' expects Float, got String 2 (at [0].y)
    Takes.tree(map("name", "a", "children", [map("name", "b", "children", [])])) ⟶ Tree { name: a, children: [Tree { name: b, children: [] }] }
  `;
});

describe("variants", () => {
  table`
    Fault("7", "hot") ⟶ raises type: variant Fault expects Int, got String 7 (at [0])
    Busy { job: "scan" } ⟶ raises type
    [Typed(()), Loose(()), Moded("Idle") == Moded(Idle)] ⟶ [Typed(null), Loose(null), true]
    Plain(()) ⟶ raises type
    Moded(()) ⟶ raises type
    let p = Point { x: 1, y: 2 }  p.x = 5  p ⟶ Point { x: 5.0, y: 2.0 }
    let p = Point { x: 1, y: 2 }  p.x = "5" ⟶ raises type
    let p = Point { x: 1, y: 2 }  p.z = 5 ⟶ raises type
  `;
});

describe("results", () => {
  table`
    [as_int(2.0), as_float(2), as_list([1]), as_list(()), as_map(()), as_map(Idle)] ⟶ [2.0, 2, [1], null, null, Idle]
    as_int(2.5) ⟶ raises type
    as_int(()) ⟶ raises type
    as_list(["a"]) ⟶ raises type
    as_point(map("x", 1.0, "y", 2.0)) ⟶ raises type
  `;
});

describe("slots", () => {
  table`
    [keep_float(1), keep_mode("Idle"), keep_map(Idle), keep(()), keep(nest(100))] ⟶ [1.0, "Variant", Idle, true, true]
    keep_float("1") ⟶ raises type: slot 'floats': expected Float, got String 1
    keep_map(()) ⟶ raises type
    keep_point(map("x", 1.0, "y", 2.0)) ⟶ raises type
    keep(map("f", [x => x])) ⟶ raises type
    keep(Loose(x => x)) ⟶ raises type
    keep(nest(101)) ⟶ raises type: slot 'all': expected at most 100 levels of nesting, got a deeper value
  `;
});

function parameterOf(type: string) {
  const { program } = check("app.cell", memoryFiles({ "app.cell": `${SHAPES} cell App { on run(p: ${type}) { p } }` }));
  const context = { types: new DeclaredTypes(program), variants: program.variants };
  return { context, type: program.handlersByName.get("run")[0].syntax.parameters[0].type };
}

test("a value that needs no conversion is not copied", () => {
  const { context, type } = parameterOf("List<Map<String, Float>>");
  const value = [SomaMap.from([["a", new Float(1)]])];
  expect(context.types.parameter(type)(value)).toBe(value);
});

test.each([
  ["Int", "-123456789012345678901", "Int -123456789012345678901"],
  ["Int", "3.0", "Int 3"],
  ["Int", "1e3", "Int 1000"],
  ["Int", "3.5", "expects Int, got String 3.5"],
  ["Int", "9007199254740993.0", "expects Int, got String 9007199254740993.0"],
  ["Int", "", 'expects Int, got String ""'],
  ["Float", "2", "Float 2.0"],
  ["Float", "inf", "expects Float, got String inf"],
  ["Bool", "false", "Bool false"],
  ["Bool", "yes", "expects Bool, got String yes"],
  ["String", "007", "String 007"],
  ["List<Float>", "[1]", "List [1.0]"],
  ["List<Int>", '[1, "a"]', "expects Int, got String a (at [1])"],
  ["List", " ", "List []"],
  ["Map", "", "Map {}"],
  ["Map", "null", "expects Map, got String null"],
  ["Map", "{", "expects Map, got text that cannot be read (json: not valid JSON: {)"],
  ["Map", '{"a": [{"_type": "X"}]}', "expects Map, got text that cannot be read (json: the key '_type' is reserved)"],
  ["Point", '{"x": 1, "y": 2}', "Variant Point { x: 1.0, y: 2.0 }"],
  ["Mode", "Idle", "Variant Idle"],
  ["Any", "7", "Int 7"],
  ["Any", "7.5", "Float 7.5"],
  ["Any", "true", "Bool true"],
  ["Any", "NaN", "String NaN"],
])("text for a parameter of type %s: %s", (declared, text, expected) => {
  const { context, type } = parameterOf(declared);
  const value = argumentFromText(text, type, context);
  expect(value instanceof Misfit ? value.problem : `${typeOf(value)} ${display(value)}`).toBe(expected);
});
