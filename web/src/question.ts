/** Turns work into a request, and into the same question for the command line. */

import type { Declaration, Description } from "./solver/json";
import type { Tab, Work } from "./work/work";

const USUAL_RANGE = "0..30";

/** Where a tab keeps the text of its fields. */
export const FIELDS_OF: Record<Tab, "position" | "ranges" | "domain"> = {
  solve: "position",
  value: "position",
  play: "position",
  table: "ranges",
  formula: "domain",
  check: "domain",
};

const COMMANDS: Record<Tab, string> = {
  solve: "solve",
  table: "table",
  formula: "pattern",
  check: "check",
  value: "value",
  play: "play",
};

export interface Request {
  command: string;
  /** The inputs, after the game's name unless there are `rules`. */
  words: string[];
  rules?: string;
  /** Each has the name of an option of the command line. */
  [option: string]: unknown;
}

/** A name such as `constructor` must not find what every object inherits. */
export function typedIn(fields: Record<string, string>, name: string): string {
  return Object.hasOwn(fields, name) ? fields[name]! : "";
}

/** What an empty field of a table stands for: a range for the last two integers, or the position. */
export function usualInTable(work: Work, description: Description, name: string): string {
  const integers = description.declarations.filter((it) => it.positional && it.kind === "int");
  const hasRange = integers.slice(-2).some((it) => it.name === name);
  return hasRange ? USUAL_RANGE : typedIn(work.position, name);
}

function wordsFor(work: Work, description: Description, { name, kind }: Declaration): string[] {
  const typed = typedIn(work[FIELDS_OF[work.tab]], name);
  const word = work.tab === "table" ? typed || usualInTable(work, description, name) : typed;
  if (kind !== "text" && word.trim() === "") return [];
  const isEmptyText = description.inputs.includes(name) && FIELDS_OF[work.tab] !== "domain";
  if (word === "" && !isEmptyText) return [];
  // There are no files here, so `@` is only a character.
  const isLiteral = (kind === "text" || kind === "board") && word.startsWith("@");
  return [`${name}=${isLiteral ? "@" : ""}${kind === "text" ? word : word.trim()}`];
}

function optionsFor(work: Work): Record<string, unknown> {
  const { grundy, claim } = work;
  switch (work.tab) {
    case "solve":
      return { grundy, all: work.allMoves };
    case "table":
    case "formula":
      return { grundy };
    case "check":
      return { grundy, claim };
    case "value":
      return {};
    case "play":
      return { side: work.userOpens === work.secondStarts ? "second" : "first" };
  }
}

/** `name` is that of the rules in the catalogue, if they are there. */
export function requestFor(
  work: Work,
  description: Description,
  name: string | undefined,
): Request {
  const inputs = description.declarations.flatMap((it) => wordsFor(work, description, it));
  const subject = name ? { words: [name, ...inputs] } : { rules: work.rules, words: inputs };
  const turn = work.secondStarts ? 1 : 0;
  return {
    command: COMMANDS[work.tab],
    ...subject,
    misere: work.misere,
    turn,
    ...optionsFor(work),
  };
}

/** For a POSIX shell. */
export function commandLine({ command, words, rules, ...options }: Request): string {
  const flags = Object.entries(options).flatMap(([name, value]) => {
    if (!value) return [];
    return value === true ? [`--${name}`] : [`--${name}`, `${value as string | number}`];
  });
  const game = rules === undefined ? [] : ["-e", rules.trimEnd()];
  return ["caniwin", command, ...game, ...words, ...flags].map(quoted).join(" ");
}

function quoted(word: string): string {
  return /^[\w.,:=+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
