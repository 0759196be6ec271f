/** The fields and options of the open tab, which follow from the rules. */

import { checkbox, type Child, codeInput, element, select } from "./dom";
import { FIELDS_OF, typedIn, usualInTable } from "./question";
import type { Declaration, Description, Kind } from "./solver/json";
import { text } from "./text";
import { preference, savePreference } from "./work/store";
import type { Work } from "./work/work";

const EXAMPLES: Record<Kind, string> = {
  int: "100",
  bool: "true",
  list: "3,4,5",
  set: "1,2,5",
  text: "",
  grid: "[[1,2],[3]]",
  board: "4x4  ..#|...",
  graph: "1-2,2-3  path:5",
  digraph: "1-2,2-3  path:5",
  tree: "1-2,1-3  path:5",
};

const MEMORY = { "128": "128 MiB", "512": "512 MiB", "1536": "1.5 GiB" };
type Memory = keyof typeof MEMORY;

function memory(): Memory {
  return preference("memory", Object.keys(MEMORY) as Memory[]) ?? "512";
}

export function memoryMiB(): number {
  return Number(memory());
}

type Flag = { [Key in keyof Work]: Work[Key] extends boolean ? Key : never }[keyof Work];

export interface Draft {
  readonly work: Work;
  change(changes: Partial<Work>): void;
}

let isMoreOpen = false;

export function formFields(draft: Draft, description: Description | undefined): Child[] {
  const { tab } = draft.work;
  const flag = (key: Flag, label: string): HTMLElement =>
    checkbox(key, label, draft.work[key], (checked) => draft.change({ [key]: checked }));
  const fields = (isPositional: boolean): HTMLElement[] =>
    (description?.declarations ?? [])
      .filter((it) => it.positional === isPositional)
      .map((it) => field(draft, description!, it));

  const memoryMenu = select({ id: "memory" }, MEMORY, memory(), (size) =>
    savePreference("memory", size),
  );
  const more = element(
    "details",
    { open: isMoreOpen, ontoggle: () => (isMoreOpen = more.open) },
    element("summary", {}, text.more),
    element("div", { className: "fields" }, ...fields(false)),
    element(
      "div",
      { className: "row" },
      flag("misere", text.misere),
      flag("secondStarts", text.secondStarts),
      element("label", { className: "option" }, text.memory, memoryMenu),
    ),
  );
  // An option that is set must not be out of sight.
  const isOverridden = [...more.querySelectorAll<HTMLInputElement>(".field input")].some(
    (it) => it.value,
  );
  more.open ||= isOverridden || draft.work.misere || draft.work.secondStarts;
  return [
    element("div", { className: "fields" }, ...fields(true)),
    tab === "check" && claimField(draft),
    element(
      "div",
      { className: "row" },
      tab === "solve" && flag("allMoves", text.allMoves),
      tab === "play" && flag("userOpens", text.youOpen),
      tab !== "play" && tab !== "value" && flag("grundy", text.grundy),
    ),
    more,
  ];
}

function field(draft: Draft, description: Description, declaration: Declaration): HTMLElement {
  const { name, kind } = declaration;
  const key = FIELDS_OF[draft.work.tab];
  const input = codeInput({
    id: `input-${name}`,
    value: typedIn(draft.work[key], name),
    placeholder: placeholder(draft.work, description, declaration),
    oninput: () => draft.change({ [key]: { ...draft.work[key], [name]: input.value } }),
  });
  const label = element("span", {}, element("code", {}, name), element("small", {}, kind));
  return element("label", { className: `field ${kind}-field` }, label, input);
}

function placeholder(work: Work, description: Description, { name, kind }: Declaration): string {
  const inTable = work.tab === "table" && usualInTable(work, description, name);
  if (inTable) return inTable;
  if (!description.inputs.includes(name)) return text.fromRules;
  return FIELDS_OF[work.tab] === "domain" ? text.anyValue : EXAMPLES[kind];
}

function claimField(draft: Draft): HTMLElement {
  const { grundy, secondStarts, claim } = draft.work;
  const input = codeInput({
    id: "claim",
    value: claim,
    oninput: () => draft.change({ claim: input.value }),
  });
  const label = grundy ? text.grundyIs : text.claimFor(secondStarts ? "second" : "first");
  return element("label", { className: "field" }, element("span", {}, label), input);
}
