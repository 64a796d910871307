/** What the page and its worker say to each other. It is plain data, since it crosses between threads. */
import type { Severity } from "@soma/lang";
import type { Verdict } from "@soma/verify";

export const FILES = ["app.cell", "soma.toml"] as const;

export type FileName = (typeof FILES)[number];

export type Texts = Readonly<Record<FileName, string>>;

export interface Question {
  readonly texts: Texts;
  /** The place in `remarks` of the counterexample to draw. By default, the first. */
  readonly chosen?: number;
}

export interface Analysis {
  /** `broken` if the check found errors, so that nothing was verified or drawn. */
  readonly outcome: "broken" | "failed" | "unproven" | "proven";
  /** The worst first. */
  readonly remarks: readonly Remark[];
  /** The remark whose counterexample is drawn, or -1. */
  readonly chosen: number;
  readonly diagrams: readonly Diagram[];
}

/** A diagnostic or a finding. */
export interface Remark {
  readonly kind: Severity | Verdict;
  readonly title: string;
  readonly message: string;
  readonly fix?: string;
  /** The states of a counterexample, as they are shown. */
  readonly trail?: readonly string[];
  readonly place: Place;
}

export interface Place {
  readonly file: string;
  readonly line: number;
  readonly from: number;
  readonly to: number;
}

export type Diagram = { readonly title: string } & ({ readonly svg: string } | { readonly refusal: string });
