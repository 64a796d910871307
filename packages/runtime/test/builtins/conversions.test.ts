import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { display } from "../../src/values/display";
import { toJson } from "../../src/values/json";
import { SomaMap } from "../../src/values/map";
import { table, typedTable } from "../table";
import { anyBigInt, asInt, builtins, nested, SEEDED, scalar } from "./library";

describe("types", () => {
  typedTable`
    map([1, 1.0, "", true, (), [], Pin {}, Idle, x => x], x => type_of(x)) |> join(" ") ⟶ Int Float String Bool Unit List Map Variant Function
    [is_type(Pin {}, "Pin"), is_a(Idle, "Idle"), is_a(Idle, "Mode"), is_a(Idle, "Busy"), is_a(1, "Int")] ⟶ [true, true, true, false, false]
    [len("é😀"), len([1]), len(Pin { x: 1 })] ⟶ [2, 1, 2]
    len(()) ⟶ raises type: len() expects a String, List or Map, got Unit ()
    [to_string(1.0), to_string(()), to_string("a")] ⟶ ["1.0", "null", "a"]
  `;
});

describe("numbers from other values", () => {
  table`
    [to_int(-2.9), to_int(-0.5), to_int(true), to_int(1e20), to_int([]), to_int(())] ⟶ [-2, 0, 1, 100000000000000000000, null, null]
    [to_int(" +12 "), to_int("-3.7"), to_int("1e3"), to_int("9007199254740993"), to_int("0x10"), to_int("")] ⟶ [12, -3, 1000, 9007199254740993, null, null]
    to_int(0.0 / 0) ⟶ raises range
    to_int(pad_left("", 6000000, "9")) ⟶ raises range
    map([2, "4", ".5", "5.", "1e3", "-inf", "NaN", " 1", "", true], x => to_float(x)) ⟶ [2.0, 4.0, 0.5, 5.0, 1000.0, -inf, NaN, null, null, null]
    map(["-007", "+1", " 1", "1.0", "1_0", "", 5, 5.0], x => parse_int(x)) ⟶ [-7, 1, null, null, null, null, 5, null]
    [parse_int("-fF", 16), parse_int("0xff", 16), parse_int("2", 2), parse_int("z", 36), parse_int("0", 2)] ⟶ [-255, null, null, 35, 0]
    parse_int("1", 37) ⟶ raises range
    map(["2.5", "inf", "NaN", "1e999", 3], x => parse_float(x)) ⟶ [2.5, null, null, null, 3.0]
  `;

  test("parse_int reads an Int of any size in any base", () => {
    const property = fc.property(anyBigInt, fc.integer({ min: 2, max: 36 }), (n, base) => {
      expect(builtins.parse_int(n.toString(base), base)).toBe(asInt(n));
    });
    fc.assert(property, SEEDED);
  });
});

describe("JSON", () => {
  typedTable`
    to_json([1, "a\n", (), true, map("k", []), x => x]) ⟶ [1,"a\n",null,true,{"k":[]},"<lambda(x)>"]
    to_json([0.0, 0.0001, 0.00000025, 1e15, 1e16, 1.0 / 0]) ⟶ [0.0,0.0001,2.5e-7,1000000000000000.0,1e16,null]
    to_json([Idle, Fault(7, "hot")]) ⟶ [{"_type":"Mode","_variant":"Idle"},{"_type":"Mode","_variant":"Fault","_values":[7,"hot"]}]
    to_json(Busy { job: "scan", n: 2 }) ⟶ {"_type":"Mode","_variant":"Busy","job":"scan","n":2}
    let modes = [Idle, Fault(7, "hot"), Busy { job: "scan", n: 2 }]  from_json(to_json(modes)) == modes ⟶ true
    from_json(to_json(Pin { x: 4 })) ⟶ {"_type": "Pin", "x": 4}
    from_json(to_json(map("_type", "Mode", "_variant", "Gone"))) ⟶ raises type
    from_json(to_json(map("_type", "Point", "_variant", "Idle"))) ⟶ raises type
    from_json(to_json(map("_type", "Mode", "_variant", "Fault", "_values", [7]))) ⟶ raises type
    from_json(to_json(map("_type", "Mode", "_variant", "Idle", "extra", 1))) ⟶ raises type
    from_json("{\"b\": 1, \"2\": 2, \"__proto__\": 3, \"b\": 4}") ⟶ {"b": 4, "2": 2, "__proto__": 3}
    from_json(" [9007199254740993, -0, 2.0, 1e2, null, \"\\ud83d\\ude00\"] ") ⟶ [9007199254740993, 0, 2.0, 100.0, null, "😀"]
    [from_json([1]), from_json(()), from_json(5)] ⟶ [[1], null, "5"]
    from_json("") ⟶ raises json
    from_json("[1,]") ⟶ raises json: json: not valid JSON: [1,]
    index_of((try { from_json(pad_left("", 500, "😀")) }).detail, " (line 1") ⟶ 76
    ["[1,\n]", "[\nNaN]", "// a\n1", "[1\n2]", "[1,\n", ""] |> map(text => split(try { from_json(text) }.error, " (")[1]) ⟶ ["line 2: remove the comma before ']')", "line 2: 'NaN' is no JSON value; remove it or put it in double quotes)", "line 1: JSON has no comments; remove this one)", "line 2: comma expected at '2')", "line 2: it ends too soon)", "line 1: it is empty)"]
    from_json("\"\\ud83d\"") ⟶ raises json
    from_json("1e999") ⟶ raises json
    len(from_json(pad_left("", 512, "[") + pad_left("", 512, "]"))) ⟶ 1
    from_json(pad_left("", 1000000, "[")) ⟶ raises json: json: nested more than 512 levels deep
  `;

  test("the spaced form changes nothing inside Strings", () => {
    expect(toJson(SomaMap.from([["a:b", [1, "c,d"]]]), { spaced: true })).toBe('{"a:b": [1, "c,d"]}');
  });

  test("a value survives the round trip, with its key order and number types", () => {
    const property = fc.property(nested(scalar), (value) => {
      expect(display([builtins.from_json(builtins.to_json(value))])).toBe(display([value]));
    });
    fc.assert(property, SEEDED);
  });

  test("from_json accepts the same texts as JSON.parse", () => {
    const pieces = [...'[]{},:" \n\t\u00a0\\-+.e01', '"a"', "true", "null", "//", "/**/", "NaN", "\\u12", "'"];
    const accepts = (parse, source) => {
      try {
        return parse(source) !== undefined;
      } catch {
        return false;
      }
    };
    const property = fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 5 }), (source) => {
      return accepts(builtins.from_json, source) === accepts(JSON.parse, source);
    });
    fc.assert(property, { ...SEEDED, numRuns: 5000 });
  });
});

describe("fail", () => {
  table`
    fail("not_found") ⟶ raises not_found: not_found
    fail("not_found", 7) ⟶ raises not_found: not_found: 7
    fail(try { 1 / 0 }) ⟶ raises division_by_zero: division by zero
    fail(map("error", "broken")) ⟶ raises error: broken
  `;
});
