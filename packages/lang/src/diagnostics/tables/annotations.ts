/** Handler annotations, and what `[deterministic]` and `[native]` rule out. */
import { type DiagnosticTable, inCell } from "../definition";

function inNativeHandler(...statements: string[]): string {
  return inCell("on work(n: Int) [native] {", ...statements.map((line) => `    ${line}`), "}");
}

export const ANNOTATION_DIAGNOSTICS = {
  "annotation-unknown": {
    severity: "error",
    message: "`«name»` is not an annotation",
    fix: "A handler may be `[task]`, `[native]`, `[deterministic]` or `[record]`.",
    about: "Annotations change how a handler runs or what is checked, so a misspelt one must not be ignored.",
    example: inCell("on double(n: Int) [natve] { n * 2 }"),
  },
  "annotation-conflict": {
    severity: "error",
    message: "a handler cannot be both `[task]` and `[native]`",
    fix: "Move the computation into a `[native]` handler, and call that from the task.",
    about: "A task is divided at its model calls, and native code can make none.",
    example: inCell("on double(n: Int) [task, native] { n * 2 }"),
  },
  "deterministic-broken": {
    severity: "error",
    message: "the `[deterministic]` handler `«name»` cannot «action»",
    fix: "Do that in the caller and pass the result in, or remove the annotation.",
    about: "A deterministic handler gives the same result for the same arguments and data, whatever it calls.",
    example: inCell("on age(born: Int) [deterministic] { now() - born }"),
  },
} as const satisfies DiagnosticTable;

export const NATIVE_DIAGNOSTICS = {
  "native-unsupported": {
    severity: "error",
    message: "a `[native]` handler cannot use «construct»",
    fix: "Move that into an ordinary handler which calls this one, or remove `[native]`.",
    about:
      "Native code is for computation: Ints, Floats, Bools, Strings and buffers, with `if`, `while`, " +
      "`for … in range(from, to)`, the builtins for those values, and other native handlers.",
    example: inNativeHandler("return [n, n + 1]"),
  },
  "native-int-division": {
    severity: "warning",
    message: "dividing Ints with `/` gives a Float when there is a remainder",
    fix: "Write `idiv(a, b)` for the whole quotient, or `to_float(a) / b` for the fraction.",
    about: "In native code such a quotient raises `type` when it is used as an index or assigned to an Int variable.",
    example: inNativeHandler("return n / 2"),
  },
  "buffer-outside-native": {
    severity: "error",
    message: "`«name»` works only in a `[native]` handler",
    fix: "Mark the handler `[native]`, or use a List, a Map or a String.",
    about: "Buffers change in place, unlike every other value, so they are confined to native code.",
    example: inCell("on work(n: Int) {", "    let sieve = buffer(n)", "}"),
  },
  "buffer-escapes": {
    severity: "error",
    message: "a buffer cannot be copied, returned or passed on",
    fix: "Create it with `let name = «maker»(…)`, and use that name only as the first argument of its builtins.",
    about: "A buffer changes in place. Kept in one variable, it can never be seen to change through another.",
    example: inNativeHandler("let sieve = buffer(n)", "return sieve"),
  },
  "buffer-rebound": {
    severity: "error",
    message: "a variable that holds a buffer cannot be assigned again",
    fix: "Give each buffer a `let` of its own. To reuse `«name»`, overwrite its contents.",
    about: "A buffer stays in the variable that created it, and that variable holds nothing else.",
    example: inNativeHandler("let sieve = buffer(n)", "sieve = buffer(2 * n)"),
  },
  "buffer-expected": {
    severity: "error",
    message: "`«name»` needs a variable made by `«maker»(…)` as its first argument",
    fix: "Pass such a variable of this handler, or use the builtin for this kind of buffer.",
    about: "Each kind of buffer has builtins of its own, and no buffer can come from another handler.",
    example: inNativeHandler("let weights = buffer_f(n)", "return buf_get(weights, 0)"),
  },
} as const satisfies DiagnosticTable;
