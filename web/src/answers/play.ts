/** Shows a match. A move is chosen from a list, typed, or clicked as the cells that it changes. */

import { button, type Child, codeInput, element, fill } from "../dom";
import type { Offer, Outcome, Prospect, Step } from "../solver/json";
import { text } from "../text";
import { board, type Cells, cellsOf } from "./board";
import { afterMove, afterTyping, type Match, withHint } from "./match";
import { aside, code, facts, headline, magnitude, shortened } from "./parts";

const MOVES_SHOWN = 48;
const BOARDS_SHOWN = 12;
const OPPOSITE: Record<Outcome, Outcome> = { win: "loss", loss: "win", draw: "draw" };

/** Shows the match that a step leads to. */
type Advance = (step: () => Promise<Match>) => void;

interface Shown {
  part: number;
  field: string;
  cells: Cells;
}

export function play(match: Match, advance: Advance): Child[] {
  const { now, replies, hint, previous } = match;
  const typed = codeInput({
    id: "typed-move",
    ariaLabel: text.typeMove,
    placeholder: text.typeMove,
  });
  const onsubmit = (event: Event): void => {
    event.preventDefault();
    advance(() => afterTyping(match, typed.value));
  };
  return [
    now.result && result(match, now.result),
    replies.length === 0 && element("p", {}, text.youAre(match.user)),
    ...replies.map(({ offer }) => element("p", {}, `${text.opponentPlayed} `, code(offer.text))),
    chooser(match, (offer) => advance(() => afterMove(match, offer))),
    hint &&
      element(
        "p",
        { className: "callout" },
        `${now.shared_total ? text.hintForTotal(String(hint.score)) : text.hints[hint.outcome]} `,
        button(hint.text, () => advance(() => afterMove(match, hint)), {
          id: "hinted",
          className: "move",
        }),
      ),
    element(
      "form",
      { className: "row", onsubmit },
      button(text.hint, () => advance(() => withHint(match)), {
        id: "hint",
        disabled: now.result !== null,
      }),
      button(text.undo, () => advance(() => Promise.resolve(previous!)), {
        id: "undo",
        disabled: !previous,
      }),
      !now.result && typed,
      !now.result && element("button", { id: "play-typed" }, text.playTyped),
    ),
  ];
}

function result({ now, user }: Match, { outcome, score }: Prospect): HTMLElement {
  if (now.shared_total) return headline(text.total(String(score)));
  const own = now.turn === user ? outcome : OPPOSITE[outcome];
  return element(
    "div",
    {},
    headline(text.results[own], own),
    facts([text.margin, magnitude(score)]),
  );
}

/** The position and its moves. Each click on a cell narrows them down, until one is left. */
function chooser(match: Match, choose: (offer: Offer) => void): HTMLElement {
  const { now, replies, hint, meant } = match;
  const boards = boardsOf(now);
  const offers = (meant ?? now.moves).map((offer) => ({
    offer,
    cells: changedCells(boards, offer),
  }));
  const hinted = hint ? changedCells(boards, hint) : [];
  const recent = replies.flatMap(({ from, offer }) => changedCells(boardsOf(from), offer));
  const holder = element("div", { className: "chooser" });

  const show = (selected: string[]): void => {
    const fitting = (ids: string[]): typeof offers =>
      offers.filter(({ cells }) => ids.every((id) => cells.includes(id)));
    const left = fitting(selected);
    const open = new Set(left.flatMap(({ cells }) => cells));
    const click = (id: string): void => {
      if (selected.includes(id)) return show(selected.filter((other) => other !== id));
      const [only, another] = fitting([...selected, id]);
      // Where some moves aren't listed, one of those may be meant.
      if (only && !another && !now.more_moves) choose(only.offer);
      else show([...selected, id]);
    };
    const drawn = boards.map((shown) =>
      board(shown.cells, (row, column) => {
        const id = cellId(shown, row, column);
        const onClick = open.has(id) ? () => click(id) : undefined;
        return {
          id,
          isSelected: selected.includes(id),
          isMarked: hinted.includes(id),
          isRecent: recent.includes(id),
          onClick,
        };
      }),
    );
    const buttons = left
      .slice(0, MOVES_SHOWN)
      .map(({ offer }) =>
        button(shortened(offer.text, 80), () => choose(offer), { className: "move" }),
      );
    const isOnlyBoards =
      boards.length === now.parts.flatMap((part) => Object.keys(part)).length && boards.length > 0;
    fill(
      holder,
      element("div", { className: "row" }, ...drawn),
      !isOnlyBoards && element("p", { className: "position" }, code(now.position)),
      !now.result &&
        aside(meant ? text.severalMoves : open.size > 0 ? text.clickCells : text.yourMove),
      element("div", { className: "chips" }, ...buttons),
      (left.length > MOVES_SHOWN || now.more_moves) && aside(text.moreMoves),
    );
  };
  show([]);
  return holder;
}

function boardsOf({ parts }: Step): Shown[] {
  const all = parts.flatMap((fields, part) =>
    Object.entries(fields).map(([field, value]) => ({ part, field, cells: cellsOf(value) })),
  );
  return all.filter((shown): shown is Shown => shown.cells !== undefined).slice(0, BOARDS_SHOWN);
}

function cellId({ part, field }: Shown, row: number, column: number): string {
  return `cell-${part}-${field}-${row}-${column}`;
}

/** None for a move that splits its part or changes the shape of a board. */
function changedCells(boards: Shown[], { move }: Offer): string[] {
  const [after, another] = move.to;
  if (!after || another) return [];
  return boards
    .filter((shown) => shown.part === move.part)
    .flatMap((shown) => {
      const cells = cellsOf(after[shown.field]);
      if (cells?.length !== shown.cells.length || cells[0]?.length !== shown.cells[0]?.length)
        return [];
      return shown.cells.flatMap((line, row) =>
        line.flatMap((character, column) =>
          cells[row]?.[column] === character ? [] : [cellId(shown, row, column)],
        ),
      );
    });
}
