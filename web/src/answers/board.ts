/** Boards, and short texts as boards of one row. */

import { button, element } from "../dom";
import type { Fields, Value } from "../solver/json";
import { text } from "../text";

const MOST_CELLS = 900;
const LONGEST_TEXT = 40;
const LOOKS: Record<string, string> = {
  X: "left",
  T: "left",
  O: "right",
  F: "right",
  "#": "blocked",
  ".": "empty",
};

/** Characters, by row. */
export type Cells = string[][];

/** In the JSON, only a board is a list of strings. */
export function cellsOf(value: Value | undefined): Cells | undefined {
  if (typeof value === "string")
    return value && value.length <= LONGEST_TEXT ? [[...value]] : undefined;
  if (!Array.isArray(value) || typeof value[0] !== "string") return undefined;
  const isDrawn = value[0].length > 0 && value.length * value[0].length <= MOST_CELLS;
  return isDrawn ? (value as string[]).map((row) => [...row]) : undefined;
}

export interface CellState {
  id: string;
  isSelected: boolean;
  /** By a hint. */
  isMarked: boolean;
  /** Whether the opponent has just changed it. */
  isRecent: boolean;
  /** Without it, the cell can't be chosen now. */
  onClick: (() => void) | undefined;
}

/** With `stateOf`, its cells are buttons. */
export function board(
  cells: Cells,
  stateOf?: (row: number, column: number) => CellState,
): HTMLElement {
  const draw = (character: string, row: number, column: number): HTMLElement => {
    const className = `cell ${LOOKS[character] ?? ""}`;
    if (!stateOf) return element("span", { className }, character);
    const { id, isSelected, isMarked, isRecent, onClick } = stateOf(row, column);
    return button(character, () => onClick?.(), {
      id,
      className: [className, isMarked && "marked", isRecent && "recent"].filter(Boolean).join(" "),
      disabled: !onClick,
      ariaPressed: String(isSelected),
      ariaLabel: text.cell(row, column, character),
      title: `${row}, ${column}`,
    });
  };
  const drawn = cells.flatMap((line, row) =>
    line.map((character, column) => draw(character, row, column)),
  );
  const grid = element("div", { className: "board" }, ...drawn);
  grid.style.setProperty("--columns", String(cells[0]?.length));
  return grid;
}

export function boardsIn(parts: Fields[]): HTMLElement[] {
  const values = parts.slice(0, 8).flatMap((part) => Object.values(part));
  return values.map(cellsOf).flatMap((cells) => (cells ? [board(cells)] : []));
}
