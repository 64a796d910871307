/** Tests that could not fail, or that would not test the program. */
import { type DiagnosticTable, inCell } from "../definition";

const APP = inCell("on total() { 0 }");

export const TEST_CELL_DIAGNOSTICS = {
  "test-without-assertion": {
    severity: "error",
    message: "the test cell `«name»` asserts nothing",
    fix: "Add an `assert`, `assert_fails` or `property` rule.",
    about: "A test that checks nothing would pass whatever the program does.",
    example: `${APP}\ncell test Totals {\n    rules { let sum = total() }\n}`,
  },
  "test-handler-hides": {
    severity: "error",
    message: "this test helper has the name of «hidden»",
    fix: "Rename the helper. To replace the result of a call, use `mock «name» …`.",
    about: "The rules would call the helper, and pass without testing the real thing.",
    example: `${APP}\ncell test Totals {\n    on total() { 5 }\n    rules { assert total() == 5 }\n}`,
  },
  "test-rule-outside-test": {
    severity: "warning",
    message: "this rule never runs, because `«name»` is not a test cell",
    fix: "Move it into a `cell test`.",
    about: "Only the rules of test cells are run, so an assertion anywhere else can never fail.",
    example: inCell("on total() { 0 }", "assert total() == 0"),
  },
  "mock-target-unknown": {
    severity: "error",
    message: "there is no «kind» `«name»` to mock",
    fix: "Name a handler, as `name` or `Cell.name`, or a builtin.",
    about: "The mock would never be used, and the real code would run in its place.",
    example: `${APP}\ncell test Totals {\n    rules {\n        mock totl 5\n        assert total() == 5\n    }\n}`,
  },
} as const satisfies DiagnosticTable;
