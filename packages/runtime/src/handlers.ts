/** Finds a handler by the name that a caller outside the program gives. */
import { type Handler, type Program, qualifiedName } from "@soma/lang";
import { nearest } from "@soma/lang/internal";
import { SomaError } from "./errors";

/** `Cell.name`, or a bare name, which means the first cell that has it. */
export function findHandler({ cells, handlersByName }: Program, name: string): Handler | undefined {
  const dot = name.indexOf(".");
  if (dot < 0) return handlersByName.get(name)?.[0];
  const cell = cells.get(name.slice(0, dot));
  return cell?.kind === "test" ? undefined : cell?.handlers.get(name.slice(dot + 1));
}

export function publicHandlers({ cells }: Program): Handler[] {
  const handlers = [...cells.values()].flatMap((cell) => (cell.kind === "test" ? [] : [...cell.handlers.values()]));
  return handlers.filter(({ name }) => !name.startsWith("_"));
}

export function noSuchHandler(program: Program, name: string | undefined): SomaError {
  const handlers = publicHandlers(program);
  const names = handlers.map((each) => (findHandler(program, each.name) === each ? each.name : qualifiedName(each)));
  const near = name === undefined ? undefined : nearest(name, [...names, ...handlers.map(qualifiedName)]);
  const problem = name === undefined ? "name the handler to run." : `there is no handler '${name}'.`;
  const choices = names.length === 0 ? "The program has no public handler." : `Public handlers: ${names.join(", ")}`;
  return new SomaError("no_handler", [problem, ...(near ? [`Did you mean '${near}'?`] : []), choices].join(" "));
}
