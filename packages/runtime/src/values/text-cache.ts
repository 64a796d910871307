/** Remembers what a scan of a String found, so that a loop over its positions does not scan it at every step. */

const SHORT = 256;
const SCANS_BEFORE_KEEPING = 3;
const LEAST_BUDGET = 1 << 22;

export class TextCache<Scan> {
  private shortText = "";
  private shortScan: Scan;
  // An object, not a Map: V8 interns property keys, so a repeated look-up compares no characters,
  // even between two long Strings that are equal or nearly so.
  private longScans: Record<string, Scan> = Object.create(null);
  /** Interning costs more than a scan, and would be wasted on a String that grows at every step. */
  private readonly scansByLength = new Map<number, number>();
  private scanned = 0;
  private budget = LEAST_BUDGET;

  constructor(private readonly scan: (text: string) => Scan) {
    this.shortScan = scan("");
  }

  get(text: string): Scan {
    if (text.length > SHORT) {
      const known = this.isWorthKeeping(text) ? this.longScans[text] : undefined;
      return known === undefined ? this.scanLong(text) : known;
    }
    if (text !== this.shortText) {
      this.shortScan = this.scan(text);
      this.shortText = text;
    }
    return this.shortScan;
  }

  private isWorthKeeping(text: string): boolean {
    return (this.scansByLength.get(text.length) ?? 0) >= SCANS_BEFORE_KEEPING;
  }

  private scanLong(text: string): Scan {
    if (this.scanned > this.budget) this.forget();
    // Forgetting only after many times the longest String keeps the cost of scanning it again in proportion.
    this.budget = Math.max(this.budget, 24 * text.length);
    this.scanned += text.length;
    this.scansByLength.set(text.length, (this.scansByLength.get(text.length) ?? 0) + 1);
    const scan = this.scan(text);
    if (this.isWorthKeeping(text)) this.longScans[text] = scan;
    return scan;
  }

  private forget(): void {
    this.longScans = Object.create(null);
    this.scansByLength.clear();
    this.scanned = 0;
    this.budget = LEAST_BUDGET;
  }
}
