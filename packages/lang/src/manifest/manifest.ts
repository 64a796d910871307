/** What `soma.toml` says, with the defaults filled in. */
import type { Span } from "../source/source-file";
import { MANIFEST_SCHEMA } from "./schema";

export interface Manifest {
  readonly docsDir: string;
  readonly generatedDir: string;
  readonly package: PackageSettings;
  readonly verify: VerifySettings;
  readonly serve: ServeSettings;
  /** The model of an agent that names none. */
  readonly agent: ModelSettings;
  readonly models: ReadonlyMap<string, ModelSettings>;
  /** Addresses by label. */
  readonly peers: ReadonlyMap<string, string>;
  readonly bus: { readonly accept: readonly string[] };
  readonly cluster: ClusterSettings;
}

export interface PackageSettings {
  readonly name: string | undefined;
  readonly description: string | undefined;
  readonly author: string | undefined;
  readonly version: string;
  readonly entry: string | undefined;
}

/** The name of a cell or a state, and where the file has it. */
export interface ManifestName {
  readonly text: string;
  readonly span: Span;
}

/** An empty list states nothing; for `cells` that means all of them. */
export interface VerifySettings {
  readonly cells: readonly ManifestName[];
  readonly eventually: readonly ManifestName[];
  readonly never: readonly ManifestName[];
  readonly always: readonly ManifestName[];
  readonly after: readonly AfterSettings[];
  readonly before: readonly BeforeSettings[];
}

export interface AfterSettings {
  readonly state: ManifestName;
  readonly eventually: readonly ManifestName[];
  readonly never: readonly ManifestName[];
}

export interface BeforeSettings {
  readonly state: ManifestName;
  readonly requires: readonly ManifestName[];
  readonly requiresAll: readonly ManifestName[];
}

export interface ServeSettings {
  readonly cors: readonly string[];
  readonly tokenEnv: string | undefined;
  /** Requests a minute from one client. */
  readonly rateLimit: number | undefined;
  /** In bytes. */
  readonly maxBody: number;
  /** In seconds. */
  readonly deadline: number;
  readonly tlsCert: string | undefined;
  readonly tlsKey: string | undefined;
  readonly trustProxy: boolean;
}

export interface ModelSettings {
  readonly provider: string | undefined;
  readonly model: string | undefined;
  readonly url: string | undefined;
  /** As written: `${VAR}` is not expanded. */
  readonly key: string | undefined;
  readonly mock: string | undefined;
  readonly retries: number;
  /** Requests and tokens a minute; 0 is unlimited. */
  readonly rpm: number;
  readonly tpm: number;
  readonly usdPerMillionTokens: number | undefined;
  readonly capabilities: readonly string[];
}

export interface ClusterSettings {
  readonly seeds: readonly string[];
  readonly name: string | undefined;
  readonly nodeId: string | undefined;
  readonly credentials: string | undefined;
  readonly streamReplicas: number;
}

/** The settings of a project that has no `soma.toml`. */
export const EMPTY_MANIFEST: Manifest = MANIFEST_SCHEMA.absent;
