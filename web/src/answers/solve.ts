/** The winner and the winning moves. */

import { type Child, element } from "../dom";
import type { Move, Solution } from "../solver/json";
import { text } from "../text";
import type { Work } from "../work/work";
import { boardsIn } from "./board";
import { aside, code, facts, headline, showFields, showMove, winner } from "./parts";

const MOVES_SHOWN = 40;

export function solution(work: Work, answer: Solution): Child[] {
  const moves = answer.winning_moves;
  return [
    headline(winner(work, answer.outcome), answer.outcome),
    facts(
      [text.grundy, answer.grundy],
      [text.score, answer.score],
      [text.byFormula, answer.formula],
    ),
    moves.length > 0 && element("h3", {}, text.winningMoves(moves.length)),
    element("ul", { className: "moves" }, ...moves.slice(0, MOVES_SHOWN).map(moveItem)),
    moves.length > MOVES_SHOWN && aside(text.andMore(moves.length - MOVES_SHOWN)),
  ];
}

function moveItem(move: Move): HTMLElement {
  const boards = boardsIn(move.to);
  const left = move.to.map(showFields).join("  +  ") || text.nothingLeft;
  const after =
    boards.length > 0 ? boards : [element("span", { className: "aside" }, code(`→ ${left}`))];
  return element("li", {}, element("strong", {}, code(showMove(move))), ...after);
}
