/** All that the user has typed for one game. It is what is saved, and what a link holds. */

import * as v from "valibot";

export const TABS = ["solve", "table", "formula", "check", "value", "play"] as const;
export type Tab = (typeof TABS)[number];

const isWords = (value: unknown): boolean =>
  value instanceof Object && Object.values(value).every((word) => typeof word === "string");
/** The text of each field, by the name of its input. `v.record` would drop one called `constructor`. */
const Words = v.optional(v.custom<Record<string, string>>(isWords), {});
const flag = (usually: boolean): v.GenericSchema<boolean | undefined, boolean> =>
  v.optional(v.boolean(), usually);

/** Version 1. A key that is added needs a default, so that older links and saves still open. */
const Work = v.object({
  rules: v.string(),
  tab: v.optional(v.picklist(TABS), "solve"),
  /** For `solve`, `value` and `play`. */
  position: Words,
  /** For `table`. */
  ranges: Words,
  /** For `pattern` and `check`, in which an input with no text is free. */
  domain: Words,
  claim: v.optional(v.string(), ""),
  allMoves: flag(false),
  grundy: flag(false),
  misere: flag(false),
  secondStarts: flag(false),
  userOpens: flag(true),
});

export type Work = v.InferOutput<typeof Work>;
export const VERSION = 1;

/** Throws if it is no work. */
export function readWork(stored: unknown): Work {
  return v.parse(Work, stored);
}

export function isSameWork(one: Work, other: Work): boolean {
  const content = (work: Work): string => JSON.stringify(readWork({ ...work, tab: undefined }));
  return content(one) === content(other);
}
