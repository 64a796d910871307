/** The limits of the front end. Past each one it refuses quickly; below them its cost is linear. */

export const MAX_SOURCE_BYTES = 16 * 1024 * 1024;

/** Nesting plus operator-chain length. It lets every later pass recurse on the tree. */
export const MAX_NESTING = 400;

export const MAX_INT_BITS = 2 ** 24;

/** Of each severity. A file that is not Soma at all would otherwise give one for every word. */
export const MAX_DIAGNOSTICS = 200;
