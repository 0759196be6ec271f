/** What outlasts a reload. Each game has its own key, so two tabs don't overwrite each other's. */

import { readWork, VERSION, type Work } from "./work";

const PREFIX = `caniwin.v${VERSION}.`;
const WORK = "work.";

type Preference = "game" | "language" | "theme" | "memory" | "code";

/** What the browser has refused to store, which then lasts as long as the page. */
const unsaved = new Map<string, string>();

function read(key: string): string | null {
  try {
    return unsaved.get(key) ?? localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

/** False if the browser refuses. */
function write(key: string, value: string): boolean {
  try {
    localStorage.setItem(PREFIX + key, value);
    unsaved.delete(key);
    return true;
  } catch {
    unsaved.set(key, value);
    return false;
  }
}

function storedKeys(): string[] {
  try {
    const own = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return own.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

/** The saved choice, if it is still one of `choices`. */
export function preference<Choice extends string>(
  name: Preference,
  choices: readonly Choice[],
): Choice | undefined {
  const saved = read(name);
  return choices.find((choice) => choice === saved);
}

export function savePreference(name: Preference, choice: string): void {
  write(name, choice);
}

export function savedWork(game: string): Work | undefined {
  try {
    return readWork(JSON.parse(read(WORK + game) ?? ""));
  } catch {
    return undefined;
  }
}

/** False if it will not outlast the page. */
export function saveWork(game: string, work: Work): boolean {
  return write(WORK + game, JSON.stringify(work));
}

export function removeWork(game: string): void {
  unsaved.delete(WORK + game);
  if (storedKeys().includes(WORK + game)) localStorage.removeItem(PREFIX + WORK + game);
}

export function savedGames(): string[] {
  const keys = [...new Set([...storedKeys(), ...unsaved.keys()])];
  return keys.filter((key) => key.startsWith(WORK)).map((key) => key.slice(WORK.length));
}
