/** The whole syntax tree, for importing as one namespace. */
export type * from "./code";
export type * from "./declarations";
