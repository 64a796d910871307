/** `@soma/concerns/reports`: the results of `@soma/concerns` as text, in the words of the command line. */

export { printable } from "../text";
export {
  formatInit,
  formatList,
  formatProblems,
  formatPromotion,
  formatSet,
  formatTemplates,
  formatTrial,
  formatValidation,
} from "./authoring";
export { type CheckFormat, formatCheck } from "./check";
export { formatLedgerHtml } from "./html";
export { formatCensus, formatLedger, formatVerification } from "./ledger";
export { formatJson, type Palette } from "./lines";
