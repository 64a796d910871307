/** `approve`: who is asked, and what the answer means. */
import { printable } from "@soma/lang/internal";
import { refuse } from "../builtins/arguments";
import type { Engine } from "../engine/engine";
import { raise } from "../errors";
import type { Approval, Host } from "../host";
import { preview } from "../values/display";
import type { Suspending } from "../values/value";

export function* approve(action: string, engine: Engine): Suspending {
  const scripted = engine.test?.scripted("approve");
  if (scripted !== undefined && typeof scripted !== "boolean") refuse("approve", "a mock of true or false", scripted);
  const result =
    scripted === undefined
      ? ((yield engine.host.approve(printable(action), engine.signal)) as Approval)
      : answerOf(scripted);
  engine.trace.record("Approval", { action, result });
  if (result !== "unanswered") return result !== "refused";
  return raise(
    "approval_required",
    `approval_required: nobody can be asked to approve '${printable(preview(action))}'`,
  );
}

function answerOf(agrees: boolean): Approval {
  return agrees ? "approved" : "refused";
}

interface ApproverOptions {
  /** The value of `SOMA_APPROVE`: `always` and `never` answer for the person. */
  readonly standing: string | undefined;
  readonly log: Host["log"];
  /** Where a person can be asked, if anywhere. */
  readonly terminal?: { readonly input: NodeJS.ReadableStream; readonly output: NodeJS.WritableStream } | undefined;
}

/** A host's `approve`, as the commands have it. */
export function approver({ standing, log, terminal }: ApproverOptions): Host["approve"] {
  return async (action, signal) => {
    if (standing === "always" || standing === "never") {
      log(`approve: ${standing === "always" ? "granted" : "refused"} by SOMA_APPROVE=${standing}: ${action}`);
      return standing === "always" ? "auto_approved" : "refused";
    }
    if (!terminal) return "unanswered";
    const prompt = (await import("node:readline")).createInterface({ ...terminal, signal });
    const answer = await new Promise<string>((resolve) => {
      prompt.once("close", () => resolve("")).question(`Approve: ${action} [y/N] `, resolve);
    });
    prompt.close();
    return answerOf(/^y(es)?$/i.test(answer.trim()));
  };
}
