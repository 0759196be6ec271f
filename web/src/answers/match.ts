/** A game against the perfect player. Each step gives a new match, so a failed one changes nothing. */

import type { Offer, Side, Step } from "../solver/json";

/** Answers a `play` request with these keys, or throws. */
export type AskStep = (keys: { moves: unknown[]; ask: unknown }) => Promise<Step>;

export interface Match {
  askStep: AskStep;
  user: Side;
  played: unknown[];
  /** The position, in which it is the user's turn unless the game is over. */
  now: Step;
  /** The moves that the opponent has just made. */
  replies: { from: Step; offer: Offer }[];
  hint?: Step["hint"];
  /** The moves that a typed text could mean. */
  meant?: Offer[];
  /** The user's turn before this one. */
  previous?: Match;
}

export async function startMatch(askStep: AskStep, user: Side): Promise<Match> {
  return reach(askStep, user, []);
}

export async function afterMove(match: Match, offer: Offer): Promise<Match> {
  const next = await reach(match.askStep, match.user, [...match.played, offer.id]);
  return { ...next, previous: { ...match, hint: null, meant: undefined } };
}

export async function afterTyping(match: Match, typed: string): Promise<Match> {
  const { moves } = await match.askStep({ moves: match.played, ask: { typed } });
  return moves.length === 1 ? afterMove(match, moves[0]!) : { ...match, meant: moves };
}

export async function withHint(match: Match): Promise<Match> {
  const { hint } = await match.askStep({ moves: match.played, ask: "hint" });
  return { ...match, hint };
}

async function reach(askStep: AskStep, user: Side, played: unknown[]): Promise<Match> {
  const now = await askStep({ moves: played, ask: "moves" });
  if (now.turn === user || now.result) return { askStep, user, played, now, replies: [] };
  const reply = (await askStep({ moves: played, ask: "reply" })).reply!;
  const later = await reach(askStep, user, [...played, reply.id]);
  return { ...later, replies: [{ from: now, offer: reply }, ...later.replies] };
}
