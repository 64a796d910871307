/** Lowers a program to JavaScript when it loads, so that V8 compiles its hot paths like any other code. */
import type { Body } from "@soma/lang";
import type { Compiled, Engine } from "../engine/engine";
import { Facts } from "./analysis/facts";
import { Sharing } from "./analysis/sharing";
import { StaticTypes } from "./analysis/static-types";
import { lowerFunction } from "./functions";
import { commas, js, lines, link, Variable } from "./js";

export function compile(engine: Engine): Map<Body, Compiled> {
  const { program, test } = engine;
  const bodies = program.bodies.filter(({ cell }) => cell.kind !== "test" || cell === test?.cell);
  const facts = new Facts(program, test);
  const functions = new Map(bodies.map((body) => [body, new Variable()]));
  const unit = { engine, facts, functions, types: new StaticTypes(bodies, facts), sharing: new Sharing(bodies, facts) };
  const handlers = [...program.cells.values()].flatMap((cell) => [...cell.handlers.values()]);
  const handlerOf = new Map(handlers.map((handler) => [handler.body, handler]));

  const declarations = lines(bodies.map((body) => lowerFunction(body, handlerOf.get(body), unit)));
  const linked = link(js`${declarations}\nreturn [${commas([...functions.values()])}];`) as Compiled["run"][];
  return new Map(
    bodies.map((body, index) => [
      body,
      { run: linked[index] as Compiled["run"], suspends: program.effects.get(body)?.suspends ?? false },
    ]),
  );
}
