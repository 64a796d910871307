/** The limits of the front end. Past each one it refuses quickly; below them its cost is linear. */

export const MAX_SOURCE_BYTES = 16 * 1024 * 1024;

/** TOML takes much longer to parse. */
export const MAX_MANIFEST_BYTES = 1024 * 1024;

/** Nesting plus operator-chain length. It lets every later pass recurse on the tree. */
export const MAX_NESTING = 400;

export const MAX_INT_BITS = 2 ** 24;

/** Of each severity. A file that is not Soma at all would otherwise give one for every word. */
export const MAX_DIAGNOSTICS = 200;

/** A `property` tries every value of a range up to this size, and of a larger one a sample, by default of this many. */
export const MAX_EXHAUSTIVE_RANGE = 20_000n;
export const DEFAULT_SAMPLE_COUNT = 50n;
