/** The Maps that stand for errors, and raising them again. */
import { raise, raiseOwn } from "../errors";
import { display } from "./display";
import { SomaMap } from "./map";
import type { Value } from "./value";

/** What `try` gives for an error of the runtime's, which is still the runtime's if the program raises it again. */
export class RuntimeFailure extends SomaMap {}

export function raiseAgain(failure: SomaMap, message: Value): never {
  return (failure instanceof RuntimeFailure ? raise : raiseOwn)(
    display(failure.get("kind") ?? "error"),
    display(message),
  );
}
