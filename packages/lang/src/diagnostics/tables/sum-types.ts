/** Matches and constructors that do not fit their sum type. */
import { type DiagnosticTable, inCell } from "../definition";

function withPayment(...lines: string[]): string {
  const type = "cell type Payment {\n    variants { Pending  Declined(String)  Paid { amount: Int, fee: Int } }\n}";
  return `${type}\n${inCell(...lines)}`;
}

function matching(...arms: string[]): string {
  const indented = arms.map((arm) => `        ${arm}`);
  return withPayment("on label(payment: Payment) {", "    match payment {", ...indented, "    }", "}");
}

export const SUM_TYPE_DIAGNOSTICS = {
  "match-incomplete": {
    severity: "error",
    message: "this `match` on `«type»` does not cover «missing»",
    fix: "Add an arm such as `«pattern» -> …`, or end with `_ -> …`. An arm with an `if` guard covers nothing.",
    about: "When a type gains a variant, every `match` that must handle it is found before the program runs.",
    example: matching('Pending -> "waiting"', 'Paid { .. } -> "paid"'),
  },
  "pattern-variant-unknown": {
    severity: "error",
    message: "there is no variant `«name»`",
    fix: "Use a variant that a `cell type` declares. A name that binds starts with a lower-case letter.",
    about: "A capitalised pattern matches only a variant: never a String, a tagged Map or a variable's value.",
    example: matching('Pendng -> "waiting"', '_ -> "settled"'),
  },
  "pattern-type-differs": {
    severity: "error",
    message: "`«name»` is a variant of `«actual»`, not of `«written»`",
    fix: "Write `«actual»::«name»`, or just `«name»`.",
    about: "The name before `::` must be the type that declares the variant.",
    example: matching('Order::Pending -> "waiting"', '_ -> "settled"'),
  },
  "pattern-shape": {
    severity: "error",
    message: "this pattern does not have the shape of `«declaration»`",
    fix: "Write it as `«pattern»`.",
    about: "A pattern of another shape than its variant could never match.",
    example: matching('Declined -> "declined"', '_ -> "fine"'),
  },
  "pattern-field-unknown": {
    severity: "error",
    message: "the variant `«variant»` has no field `«name»`",
    fix: "Use the fields of `«declaration»`. To bind one under another name, write `field: name`.",
    about: "A pattern that asks for a field its variant lacks could never match.",
    example: matching("Paid { amout, .. } -> amout", "_ -> 0"),
  },
  "pattern-field-missing": {
    severity: "error",
    message: "this pattern leaves out «missing» of `«variant»`",
    fix: "List every field, or end the pattern with `..` to ignore the rest.",
    about: "When a variant gains a field, the patterns that claim to list them all are found.",
    example: matching("Paid { amount } -> amount", "_ -> 0"),
  },
  "variant-shape": {
    severity: "warning",
    message: "this does not have the shape of `«declaration»`, so it always raises",
    fix: "Give the variant exactly the payload that it declares.",
    about: "A variant is built with all its declared fields and no others, or `type` is raised.",
    example: withPayment("on pay() { Paid { amount: 5 } }"),
  },
} as const satisfies DiagnosticTable;
