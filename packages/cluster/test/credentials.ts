/** What NATS's own `nsc` would make: an operator with one account, and a credentials file for a user of it. */
import { nkeys } from "@nats-io/transport-node";

type Keys = ReturnType<typeof nkeys.createUser>;

function jwt(subject: Keys, issuer: Keys, nats: object) {
  const encoded = (part: object) => Buffer.from(JSON.stringify(part)).toString("base64url");
  const claims = { iat: 1, iss: issuer.getPublicKey(), sub: subject.getPublicKey(), nats: { ...nats, version: 2 } };
  const signed = `${encoded({ typ: "JWT", alg: "ed25519-nkey" })}.${encoded(claims)}`;
  return `${signed}.${Buffer.from(issuer.sign(Buffer.from(signed))).toString("base64url")}`;
}

export function operator() {
  const [root, user] = [nkeys.createOperator(), nkeys.createUser()];
  const [system, account] = [nkeys.createAccount(), nkeys.createAccount()];
  const unlimited = { subs: -1, data: -1, payload: -1 };
  const preloaded = (keys: Keys, limits: object) =>
    `${keys.getPublicKey()}: "${jwt(keys, root, { type: "account", limits: { ...unlimited, conn: -1, ...limits } })}"`;
  // The least that docs/cluster.md says a node needs.
  const rights = {
    pub: { allow: ["soma.>", "$JS.API.>", "$KV.>", "_INBOX.>"] },
    sub: { allow: ["soma.>", "_INBOX.>"] },
  };
  return {
    settings: `operator: "${jwt(root, root, { type: "operator" })}"
      system_account: ${system.getPublicKey()}
      resolver: MEMORY
      resolver_preload {
        ${preloaded(system, {})}
        ${preloaded(account, { disk_storage: -1, streams: -1, consumer: -1 })}
      }`,
    credentials: `-----BEGIN NATS USER JWT-----
${jwt(user, account, { type: "user", ...unlimited, ...rights })}
------END NATS USER JWT------

-----BEGIN USER NKEY SEED-----
${Buffer.from(user.getSeed())}
------END USER NKEY SEED------
`,
  };
}
