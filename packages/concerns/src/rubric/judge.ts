/** The model that answers rubric questions. It is passed in: this package knows no vendor. */

export interface Judge {
  /** Its name, for the report and the verdict log. */
  readonly model: string;
  /** A mock's answers count for this run, and are never logged. */
  readonly mock: boolean;
  /** The text of the model's reply. A rejection makes the check refuse, with its message. */
  ask(request: JudgeRequest): Promise<string>;
}

export interface JudgeRequest {
  readonly system: string;
  readonly prompt: string;
  /** The id of the concern whose question this is. */
  readonly concern: string;
}

/** The table `[models.rubric]`, or else `[agent]`. */
export interface JudgeSettings {
  readonly provider?: string;
  readonly model?: string;
  readonly url?: string;
  readonly key?: string;
  readonly mock?: string;
  readonly retries?: number;
  readonly rpm?: number;
  readonly tpm?: number;
}

/** All of it is from the merge base. A judge that read the working tree would be in the hands of the change. */
export interface JudgeContext {
  readonly settings: JudgeSettings;
  /** A file, by its path from the project root. */
  read(path: string): Promise<Uint8Array | undefined>;
}

/** Called once, and only when there is a question to ask. */
export type OpenJudge = (context: JudgeContext) => Judge | Promise<Judge>;

export interface RubricAnswer {
  readonly question: string;
  readonly pass: boolean;
  readonly reason: string;
  readonly model: string;
  readonly mock: boolean;
}
