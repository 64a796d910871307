/** Runs tables of small programs against what the check should say about each. */
import { expect, test } from "vitest";
import { findings, type Source } from "../support";

type Case = readonly [title: string, source: Source, ...expected: string[]];

/** A case with no findings after its source must pass in silence. */
export function cases(...rows: Case[]) {
  for (const [title, source, ...expected] of rows) {
    test(title, () => expect(findings(source)).toEqual(expected));
  }
}

export function app(...sections: string[]) {
  return `cell App {\n${sections.join("\n")}\n}\n`;
}

export function tests(...rules: string[]) {
  return `cell test Tests {\nrules {\n${rules.join("\n")}\n}\n}\n`;
}

/** Programs that hold `expression` in each place where code can hide. `cells` stand beside them. */
function hidingPlaces(expression: string, cells = ""): [place: string, source: string][] {
  const places = {
    "a handler": app(`on run() { ${expression} }`),
    "a hole": app(`on run() { """is {${expression}}""" }`),
    "a lambda in a pipe": app(`on run() { [1] |> map(n => ${expression}) }`),
    "a require's detail": app(`on run() { require true else No """{${expression}}""" }`),
    "an arm's guard": app(`on run() { match 1 { n if ${expression} -> 1 } }`),
    "a timer": app(`every 1s { let x = ${expression} }`),
    "a runtime section": app(`runtime { let x = ${expression} }`),
    "a test rule": tests(`assert ${expression}`),
  };
  return Object.entries(places).map(([place, source]) => [place, source + cells]);
}

export function everywhere(title: string, expression: string, expected: string, cells = "") {
  cases(...hidingPlaces(expression, cells).map(([place, source]): Case => [`${title}, in ${place}`, source, expected]));
}
