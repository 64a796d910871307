/** Every table and key of `soma.toml`. A field `maxBody` is written `max_body` in the file. */
import type { Manifest, ModelSettings, VerifySettings } from "./manifest";
import {
  flag,
  names,
  optionalText,
  price,
  type Setting,
  seconds,
  text,
  texts,
  unusedTable,
  wholeNumber,
} from "./settings";
import { keyedBy, perState, table } from "./tables";

const MODEL = table<ModelSettings>({
  provider: optionalText,
  model: optionalText,
  url: optionalText,
  key: optionalText,
  mock: optionalText,
  retries: wholeNumber({ least: 0, absent: 3 }),
  rpm: wholeNumber({ least: 0, absent: 0 }),
  tpm: wholeNumber({ least: 0, absent: 0 }),
  usdPerMillionTokens: price,
  capabilities: texts,
});

const VERIFY = table<VerifySettings>(
  {
    cells: names,
    eventually: names,
    never: names,
    always: names,
    after: perState(table({ eventually: names, never: names })),
    before: perState(table({ requires: names, requiresAll: names })),
  },
  // Deadlocks are always looked for.
  { accepted: { deadlock_free: flag } },
);

export const MANIFEST_SCHEMA: Setting<Manifest> = table<Manifest>(
  {
    docsDir: text("docs"),
    generatedDir: text(".soma"),
    package: table(
      {
        name: optionalText,
        description: optionalText,
        author: optionalText,
        version: text("0.1.0"),
        entry: optionalText,
      },
      { otherKeys: "allowed" },
    ),
    verify: VERIFY,
    serve: table({
      cors: texts,
      tokenEnv: optionalText,
      rateLimit: wholeNumber({ least: 1, absent: undefined }),
      maxBody: wholeNumber({ least: 1, absent: 10 * 1024 * 1024 }),
      deadline: seconds(30),
      tlsCert: optionalText,
      tlsKey: optionalText,
      trustProxy: flag,
    }),
    agent: MODEL,
    models: keyedBy("NAME", MODEL),
    peers: keyedBy("LABEL", text("")),
    bus: table({ accept: texts }),
    cluster: table({
      seeds: texts,
      name: optionalText,
      nodeId: optionalText,
      credentials: optionalText,
      streamReplicas: wholeNumber({ least: 1, absent: 1 }),
    }),
  },
  { otherKeys: "warned", accepted: { dependencies: unusedTable, compute: unusedTable, storage: unusedTable } },
);
