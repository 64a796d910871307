/** Remembers what a scan of a String found, so that a loop over its positions scans it once. */

const SHORT = 256;
const LEAST_CAPACITY = 1 << 22;

export class TextCache<Scan> {
  private shortText = "";
  private shortScan: Scan;
  // An object, not a Map: V8 interns property keys, so a repeated look-up compares no characters,
  // even between two long Strings that are equal or nearly so.
  private longScans: Record<string, Scan> = Object.create(null);
  private held = 0;
  private capacity = LEAST_CAPACITY;

  constructor(private readonly scan: (text: string) => Scan) {
    this.shortScan = scan("");
  }

  get(text: string): Scan {
    if (text.length > SHORT) {
      const known = this.longScans[text];
      return known === undefined ? this.add(text) : known;
    }
    if (text !== this.shortText) {
      this.shortScan = this.scan(text);
      this.shortText = text;
    }
    return this.shortScan;
  }

  /** Emptying it only after several times its longest String keeps the cost of scanning again in proportion. */
  private add(text: string): Scan {
    if (this.held > this.capacity) {
      this.longScans = Object.create(null);
      this.held = 0;
      this.capacity = LEAST_CAPACITY;
    }
    this.held += text.length;
    this.capacity = Math.max(this.capacity, 8 * text.length);
    const scan = this.scan(text);
    this.longScans[text] = scan;
    return scan;
  }
}
