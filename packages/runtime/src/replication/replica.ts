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

const PLACE = "place";

interface Unfit {
  readonly update: Update;
  readonly fault: string;
}

export class Replica extends StoredMap {
  /** As `Cell.slot`. */
  readonly name: string;
  readonly #versions: Versions;
  readonly #summary: TextMap;
  #findTypeFault: ((value: Value) => string | undefined) | undefined;

  constructor(
    readonly slot: Slot,
    private readonly engine: Engine,
    private readonly home: Home,
    private readonly onAddition: () => void,
  ) {
    super(collectionOf(slot, "slot", engine), engine.transaction, new Decoder(engine.program));
    this.name = `${slot.cell.name}.${slot.name}`;
    const open = (role: Address["role"]): TextMap => collectionOf(slot, role, engine);
    this.#summary = open("digest");
    this.#versions = new Versions(open("versions"), open("outbox"), this.#summary);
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

  /** A transport's note of how far it has brought this slot. Whatever erases the entries erases it too. */
  place<Place>(): Place | undefined {
    const text = this.#summary.get(PLACE);
    return text === undefined ? undefined : JSON.parse(text);
  }

  keepPlace(place: unknown): void {
    this.transaction.write(() => this.#summary.set(PLACE, JSON.stringify(place)));
  }

  /** Stores those of other nodes' updates that are newer than what is here. Gives the ones that do not fit the slot. */
  merge(updates: readonly Update[]): Unfit[] {
    const [newest, unfit] = [new Map<string, Update>(), [] as Unfit[]];
    for (const update of updates) {
      const held = newest.get(update.key) ?? this.#stateOf(update.key);
      if (held && compareUpdates(update, held) <= 0) continue;
      const fault = this.#faultOf(update);
      if (fault === undefined) newest.set(update.key, update);
      else unfit.push({ update, fault });
    }
    if (newest.size > 0) this.transaction.write(() => this.#storeSettled([...newest.values()]));
    return unfit;
  }

  /** Goes once through the outbox. It may be carried on in later transactions. */
  *unsent(): Generator<Update> {
    for (const [key, version] of this.#versions.unsent()) yield this.#stateAt(key, version);
  }

  /** A key that has changed since stays in the outbox. */
  markSent(updates: readonly Update[]): void {
    const sent = new Map<string, Version>();
    for (const { key, counter, writer } of updates) {
      const version = this.#versions.get(key);
      if (version?.counter === counter && version.writer === writer) sent.set(key, version);
    }
    this.transaction.write(() => this.#versions.settle(sent));
  }

  /** Puts the keys in these parts of the digest, or in all, in the outbox again. */
  resend(parts?: ReadonlySet<number>): Steps {
    return stepsOver(this.#versions.settled.scan(), (key) => {
      if (parts && !parts.has(partOf(key))) return;
      this.transaction.write(() => this.#versions.proposeAgain(key));
      this.onAddition();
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
      if (update.text === null) this.texts.delete(update.key);
      else this.texts.set(update.key, update.text);
      this.#versions.propose(update);
    });
    this.onAddition();
  }

  #storeSettled(updates: readonly Update[]): void {
    this.texts.setAll(updates.filter(({ text }) => text !== null).map(({ key, text }) => [key, text as string]));
    this.texts.deleteAll(updates.filter(({ text }) => text === null).map(({ key }) => key));
    this.#versions.settle(new Map(updates.map((update) => [update.key, versionOf(update)])));
  }

  #faultOf({ key, text }: Update): string | undefined {
    if (!isText(key) || key.startsWith("__")) return "no slot can have that key";
    if (text === null) return undefined;
    const value = decodeForeign(text, this.decoder);
    this.#findTypeFault ??= typeFaultFinder(this.slot, this.engine);
    return value === undefined ? "it holds no value that Soma could have written" : this.#findTypeFault(value);
  }

  #stateOf(key: string): Update | undefined {
    const version = this.#versions.get(key);
    return version && this.#stateAt(key, version);
  }

  #stateAt(key: string, { counter, writer }: Version): Update {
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
