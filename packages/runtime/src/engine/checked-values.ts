/**
 * Remembers which Lists and Maps have passed a check such as `List<Int>`. Without it, a loop that
 * passes a growing List to a typed helper would check every element again on every call.
 */
import { typeText } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import type { DeclaredTypes, Fit } from "../values/declared-types";
import { SomaMap } from "../values/map";
import { isList, type List, type Value } from "../values/value";

export type Container = List | SomaMap;

/** A declared type and, if it is a List or Map of something, the type of its elements. */
interface Level {
  readonly fits: Fit;
  readonly element: Level | undefined;
}

/** Fewer scalars than this are checked faster than they are looked up. */
const WORTH_REMEMBERING = 16;

export class CheckedValues {
  /** The type of each container's elements. */
  readonly #passed = new WeakMap<Container, Level>();
  readonly #levels = new Map<string, Level>();

  constructor(private readonly types: DeclaredTypes) {}

  /** Whether any parameter has an element type, so that changes need to be announced at all. */
  get inUse(): boolean {
    return this.#levels.size > 0;
  }

  parameter(type: syntax.TypeExpression): Fit {
    const fit = this.types.parameter(type);
    const element = this.#elementOf(type);
    if (!element) return fit;
    const isOfKind = type.name === "List" ? isList : (value: Value): value is SomaMap => value instanceof SomaMap;
    return (value) => {
      if (!isOfKind(value) || (sizeOf(value) < WORTH_REMEMBERING && !element.element)) return fit(value);
      if (this.#passed.get(value) === element) return value;
      const fitted = fit(value);
      if (fitted === value) this.#passed.set(value, element);
      return fitted;
    };
  }

  /** `value` has been put, in place, into the last of these containers, each of which holds the next. */
  changed(trail: readonly Container[], value: Value): void {
    if (!this.inUse) return;
    for (const [depth, container] of trail.entries()) {
      let level = this.#passed.get(container);
      if (!level) continue;
      for (let below = depth + 1; below < trail.length; below++) level = level?.element;
      if (level && level.fits(value) !== value) this.#passed.delete(container);
    }
  }

  #elementOf({ name, arguments: types }: syntax.TypeExpression): Level | undefined {
    const type = name === "List" || name === "Map" ? types.at(-1) : undefined;
    if (!type) return undefined;
    const level = this.#levels.get(typeText(type)) ?? {
      fits: this.types.element(type),
      element: this.#elementOf(type),
    };
    this.#levels.set(typeText(type), level);
    return level;
  }
}

function sizeOf(container: Container): number {
  return isList(container) ? container.length : container.size;
}
