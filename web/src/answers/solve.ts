/** The winner and the winning moves. */

import { type Child, element } from "../dom";
import type { Move, Solution } from "../solver/json";
import { text } from "../text";
import type { Work } from "../work/work";
import { boardsIn } from "./board";
import { aside, code, facts, headline, magnitude, showFields, showMove, winner } from "./parts";

const MOVES_SHOWN = 40;

export function solution(work: Work, answer: Solution): Child[] {
  const { outcome, score, totals, best_move, shared_total } = answer;
  const moves = best_move ? [best_move] : answer.winning_moves;
  const inOrder = totals && (work.secondStarts ? totals.toReversed() : totals);
  return [
    shared_total ? headline(text.total(String(score))) : headline(winner(work, outcome), outcome),
    facts(
      [text.grundy, answer.grundy],
      [text.margin, shared_total ? undefined : magnitude(score)],
      [text.totals, shared_total ? undefined : inOrder?.join(" : ")],
      [text.byFormula, answer.formula],
    ),
    moves.length > 0 &&
      element(
        "h3",
        {},
        best_move || (shared_total && !work.allMoves)
          ? text.bestMove
          : text.winningMoves(moves.length),
      ),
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
