/**
 * This node's copy of a replicated Map slot, in which the higher version of each key wins. Its outbox holds keys and
 * not writes: what is sent is a key's state at that moment, so a busy key costs one message however long NATS is away.
 */
import type { Slot } from "@soma/lang";
import { typeFaultFinder } from "../data/stored-types";
import type { Engine } from "../engine/engine";
import { Decoder, encode } from "../state/codec";
import { StoredMap } from "../state/collections";
import { addressOfSlot, isPersistent } from "../state/state";
import type { Address, Scan, TextMap } from "../storage/storage";
import type { Value } from "../values/value";
import { decodeForeign, isText } from "./foreign";
import type { Home } from "./home";
import { checksumOf, compareUpdates, partOf, type Update, type Version, Versions, versionOf } from "./versions";

/** A long job. Each call does a little of it, in whatever transaction is open, and says whether more is left. */
export type Steps = () => boolean;

export class Replica extends StoredMap {
  /** As `Cell.slot`. */
  readonly name: string;
  readonly isPersistent: boolean;
  readonly #versions: Versions;
  #findTypeFault: ((value: Value) => string | undefined) | undefined;

  constructor(
    readonly slot: Slot,
    private readonly engine: Engine,
    private readonly home: Home,
    private readonly onAddition: () => void,
  ) {
    super(collectionOf(slot, "slot", engine), engine.transaction, new Decoder(engine.program));
    this.name = `${slot.cell.name}.${slot.name}`;
    this.isPersistent = isPersistent(slot);
    const open = (role: Address["role"]): TextMap => collectionOf(slot, role, engine);
    this.#versions = new Versions(open("versions"), open("outbox"), open("digest"));
  }

  override set(key: string, value: Value): void {
    const text = encode(value);
    this.home.assertSendable(undefined, `this write to '${this.slot.name}'`, this.name, JSON.stringify(key), text);
    this.#writeLocally(key, text);
  }

  override delete(key: string): void {
    this.#writeLocally(key, null);
  }

  get unsentCount(): number {
    return this.#versions.outbox.size();
  }

  /** One sum for each part of the keys, leaving out unsent writes. Two replicas that agree on a part have the same sum there. */
  digest(): number[] {
    return this.#versions.digest();
  }

  /** Stores another node's update, if it is newer than what is here and fits the slot. */
  merge(update: Update): "stored" | "known" | "stale" | { readonly fault: string } {
    const version = this.#versions.get(update.key);
    if (version?.counter === update.counter && version.checksum === checksumOf(update)) return "known";
    if (version && compareUpdates(update, this.#stateOf(update.key, version)) <= 0) return "stale";
    const fault = this.#faultOf(update);
    if (fault !== undefined) return { fault };
    this.transaction.write(() => {
      this.#store(update);
      this.#versions.settle(update.key, versionOf(update));
    });
    return "stored";
  }

  /** Goes once through the outbox. It may be carried on in later transactions. */
  *unsent(): Generator<Update> {
    const scan = this.#versions.outbox.scan();
    for (let entry = scan(); entry; entry = scan()) {
      yield this.#stateOf(entry[0], this.#versions.get(entry[0]) as Version);
    }
  }

  /** A key that has changed since stays in the outbox. */
  markSent({ key, counter, writer }: Update): void {
    const version = this.#versions.get(key);
    if (version?.counter === counter && version.writer === writer) {
      this.transaction.write(() => this.#versions.settle(key, version));
    }
  }

  /** Puts a key that has a version in the outbox again. */
  resend(key: string): void {
    this.transaction.write(() => this.#versions.proposeAgain(key));
    this.onAddition();
  }

  /** The same for every key in these parts of the digest, or in all. */
  resendAll(parts?: ReadonlySet<number>): Steps {
    return stepsOver(this.#versions.settled.scan(), (key) => {
      if (!parts || parts.has(partOf(key))) this.resend(key);
    });
  }

  /**
   * Versions what was written while the slot was not replicated. An entry that never had a version gets the lowest,
   * so that an old copy of the data replaces nothing and brings no deleted key back.
   */
  adopt(): Steps {
    const check = (key: string): void => {
      const [version, text] = [this.#versions.get(key), this.texts.get(key) ?? null];
      if (!version) this.#originate({ key, counter: 0, writer: this.home.writer, text });
      else if (version.checksum !== checksumOf({ ...version, key, text })) this.#writeLocally(key, text);
    };
    const checkIfAbsent = (key: string): void => (this.texts.get(key) === undefined ? check(key) : undefined);
    const { settled, outbox } = this.#versions;
    const jobs = [
      stepsOver(this.texts.scan(), check),
      ...[settled, outbox].map((keys) => stepsOver(keys.scan(), checkIfAbsent)),
    ];
    return () => {
      if (!jobs[0]?.()) jobs.shift();
      return jobs.length > 0;
    };
  }

  /**
   * The counter is Lamport's, kept from falling behind the time in microseconds. A node that has lost its past, to
   * `--fresh`, a backup or a restart, would otherwise count from too low, and lose its new writes to its old ones.
   */
  #writeLocally(key: string, text: string | null): void {
    const version = this.transaction.essential(() => this.#versions.get(key));
    const counter = Math.max((version?.counter ?? 0) + 1, Math.trunc(this.engine.host.now()) * 1000);
    this.#originate({ key, counter, writer: this.home.writer, text });
  }

  #originate(update: Update): void {
    this.transaction.write(() => {
      this.#store(update);
      this.#versions.propose(update);
    });
    this.onAddition();
  }

  #store({ key, text }: Update): void {
    if (text === null) this.texts.delete(key);
    else this.texts.set(key, text);
  }

  #faultOf({ key, text }: Update): string | undefined {
    if (!isText(key) || key.startsWith("__")) return "no slot can have that key";
    if (text === null) return undefined;
    const value = decodeForeign(text, this.decoder);
    this.#findTypeFault ??= typeFaultFinder(this.slot, this.engine);
    return value === undefined ? "it holds no value that Soma could have written" : this.#findTypeFault(value);
  }

  #stateOf(key: string, { counter, writer }: Version): Update {
    return { key, counter, writer, text: this.texts.get(key) ?? null };
  }
}

/** The versions and the outbox of a slot lie where its entries do, and last as long. */
function collectionOf(slot: Slot, role: Address["role"], { transaction }: Engine): TextMap {
  const storage = isPersistent(slot) ? transaction.durable : transaction.transient;
  return transaction.essential(() => storage.map({ ...addressOfSlot(slot), role }));
}

function stepsOver(scan: Scan, visit: (key: string) => void): Steps {
  return () => {
    const entry = scan();
    if (entry) visit(entry[0]);
    return entry !== undefined;
  };
}
