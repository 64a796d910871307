/** The layout of `soma.db`, described in docs/storage.md. A change to it needs a new version and a migration. */
import type { Database } from "better-sqlite3";

const FORMAT_VERSION = 1;

/** "Soma" in ASCII. */
const APPLICATION_ID = 0x536f6d61;

const SCHEMA = `
  CREATE TABLE collections (
    id    INTEGER PRIMARY KEY,
    cell  TEXT NOT NULL,
    role  TEXT NOT NULL,
    name  TEXT NOT NULL,
    shape TEXT NOT NULL,
    size  INTEGER NOT NULL DEFAULT 0,
    UNIQUE (cell, role, name, shape)
  ) STRICT;

  CREATE TABLE entries (
    collection INTEGER NOT NULL,
    key        TEXT NOT NULL,
    value      TEXT NOT NULL,
    PRIMARY KEY (collection, key)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE items (
    collection INTEGER NOT NULL,
    position   INTEGER NOT NULL,
    value      TEXT NOT NULL,
    PRIMARY KEY (collection, position)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE transitions (
    id         INTEGER PRIMARY KEY,
    collection INTEGER NOT NULL,
    instance   TEXT NOT NULL,
    source     TEXT NOT NULL,
    target     TEXT NOT NULL,
    at         INTEGER NOT NULL,
    cause      TEXT NOT NULL
  ) STRICT;
  CREATE INDEX transitions_of_instance ON transitions (collection, instance);

  CREATE TABLE occupancy (
    collection INTEGER NOT NULL,
    state      TEXT NOT NULL,
    instances  INTEGER NOT NULL,
    PRIMARY KEY (collection, state)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE audits (
    cell    TEXT PRIMARY KEY,
    program TEXT NOT NULL
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE replies (
    cell        TEXT NOT NULL,
    key         TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    at          INTEGER NOT NULL,
    reply       TEXT NOT NULL,
    UNIQUE (cell, key)
  ) STRICT;
  CREATE INDEX replies_by_age ON replies (at);

  ${sizeTriggers("entries")}
  ${sizeTriggers("items")}
  ${occupancyTriggers()}

  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${FORMAT_VERSION};
`;

/** Counting rows would make `len` slower as a slot grows. */
function sizeTriggers(table: "entries" | "items"): string {
  return `
    CREATE TRIGGER ${table}_added AFTER INSERT ON ${table}
      BEGIN UPDATE collections SET size = size + 1 WHERE id = new.collection; END;
    CREATE TRIGGER ${table}_removed AFTER DELETE ON ${table}
      BEGIN UPDATE collections SET size = size - 1 WHERE id = old.collection; END;`;
}

/** Likewise, a metrics scrape must not read every instance to count those in each state. */
function occupancyTriggers(): string {
  const isInstance = (row: string): string => `(SELECT role FROM collections WHERE id = ${row}.collection) = 'machine'`;
  const enter =
    "INSERT INTO occupancy VALUES (new.collection, new.value, 1) ON CONFLICT DO UPDATE SET instances = instances + 1;";
  const leave =
    "UPDATE occupancy SET instances = instances - 1 WHERE collection = old.collection AND state = old.value;";
  return `
    CREATE TRIGGER instance_added AFTER INSERT ON entries WHEN ${isInstance("new")} BEGIN ${enter} END;
    CREATE TRIGGER instance_moved AFTER UPDATE ON entries WHEN ${isInstance("new")} BEGIN ${leave} ${enter} END;
    CREATE TRIGGER instance_removed AFTER DELETE ON entries WHEN ${isInstance("old")} BEGIN ${leave} END;`;
}

interface Header {
  readonly application: number;
  readonly version: number;
  readonly tables: number;
}

/** Whether the database is new. It only reads, so that a file which it refuses stays untouched. */
export function needsSchema(database: Database): boolean {
  const { application, version, tables } = database
    .prepare(`SELECT application_id AS application, user_version AS version, (SELECT count(*) FROM sqlite_schema) AS tables
              FROM pragma_application_id, pragma_user_version`)
    .get() as Header;
  if (tables === 0 && version === 0) return true;
  if (application !== APPLICATION_ID) {
    throw new Error("another program wrote it. Move it away to start with empty data");
  }
  if (version > FORMAT_VERSION) {
    throw new Error(`it has format ${version}, and this Soma knows formats up to ${FORMAT_VERSION}. Use a newer Soma`);
  }
  return false;
}

export function createSchema(database: Database): void {
  // Another process may have got there first.
  database.transaction(() => needsSchema(database) && database.exec(SCHEMA)).immediate();
}
