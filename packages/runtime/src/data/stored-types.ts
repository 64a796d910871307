/** Whether a value that an earlier program stored is one that this program could have stored. */
import { type Slot, typeText } from "@soma/lang";
import type { Engine } from "../engine/engine";
import { SomaError } from "../errors";
import { Misfit } from "../values/declared-types";
import { describe } from "../values/display";
import { SomaMap } from "../values/map";
import { isList, type Value, Variant } from "../values/value";

/** Gives a function that says what is wrong with a value of the slot, if anything. */
export function typeFaultFinder({ valueType }: Slot, engine: Engine): (value: Value) => string | undefined {
  const fit = engine.types.slotValue(valueType);
  return (value) => {
    const outdated = outdatedVariant(value, engine);
    if (outdated !== undefined) return outdated;
    const fitted = fit(value);
    if (fitted instanceof Misfit) return `expected ${fitted.mismatch}`;
    // A write would have converted it, such as an Int to a Float, but a read does not.
    return valueType && fitted !== value ? `expected ${typeText(valueType)}, got ${describe(value)}` : undefined;
  };
}

/** A write trusts a variant, which was checked when it was built. A stored one was built by another program. */
export function outdatedVariant(value: Value, engine: Engine): string | undefined {
  if (value instanceof Variant) return outdatedVariant(value.payload, engine) ?? faultOfVariant(value, engine);
  const parts = value instanceof SomaMap ? value.values() : isList(value) ? value : [];
  for (const part of parts) {
    const fault = outdatedVariant(part, engine);
    if (fault !== undefined) return fault;
  }
  return undefined;
}

function faultOfVariant({ definition, payload }: Variant, { types }: Engine): string | undefined {
  const { name, type } = definition;
  if (!type.variants.includes(definition)) return `type ${type.name} no longer has the variant ${name} as it is stored`;
  try {
    const fitted = types.construct(definition, payload);
    return fitted.payload === payload ? undefined : `a field of the variant ${name} has changed its type`;
  } catch (error) {
    if (error instanceof SomaError) return error.message;
    throw error;
  }
}
