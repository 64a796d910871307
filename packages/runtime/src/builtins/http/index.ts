/** The HTTP client's builtins, and the results that stand in for a call under test. */
export { httpBuiltins } from "./client";
export { mockedHttpFailure, refusedHttpCall } from "./failures";
