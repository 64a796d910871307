/** Builtins that hash, compare and make secrets. */
import type * as crypto from "node:crypto";
import { type Argument, asCountBetween, asString } from "./arguments";
import type { Implementations } from "./implementation";

/** Loaded at first use, so that a program with no secrets starts without it. */
function nodeCrypto(): typeof crypto {
  return process.getBuiltinModule("node:crypto");
}

function digest(builtin: string, text: Argument): Buffer {
  return nodeCrypto().createHash("sha256").update(asString(builtin, text)).digest();
}

export const SECRET_BUILTINS: Implementations = {
  sha256: (text) => digest("sha256", text).toString("hex"),
  hmac_sha256: (key, text) =>
    nodeCrypto().createHmac("sha256", asString("hmac_sha256", key)).update(asString("hmac_sha256", text)).digest("hex"),
  // Digests have one length, so Strings of different lengths take the same path.
  secure_eq: (a, b) => nodeCrypto().timingSafeEqual(digest("secure_eq", a), digest("secure_eq", b)),
  random_token: (bytes = 32) =>
    nodeCrypto()
      .randomBytes(asCountBetween("random_token", bytes, 1, 1024))
      .toString("hex"),
};
