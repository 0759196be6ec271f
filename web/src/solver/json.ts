/** The JSON of responses, as `docs/cli.md` and `docs/library.md` describe it. */

/** One that a double can't hold is a bigint. */
export type Integer = number | bigint;
export type Value = Integer | boolean | string | Value[];
export type Fields = Record<string, Value>;
export type Outcome = "win" | "loss" | "draw";
export type Side = "first" | "second";

export interface Failure {
  kind: "input" | "rules" | "memory" | "time" | "cancelled" | "system";
  message: string;
  /** In bytes of UTF-8. */
  span?: { source: string; start: number; end: number };
}

export interface Response {
  error?: Failure;
}

export interface Catalogue {
  games: { name: string; title: string }[];
  builtins: string[];
}

export type Kind =
  "int" | "bool" | "list" | "set" | "text" | "grid" | "board" | "graph" | "digraph" | "tree";

export interface Declaration {
  name: string;
  kind: Kind;
  positional: boolean;
}

export interface Description {
  inputs: string[];
  rules: string;
  declarations: Declaration[];
}

export interface Move {
  name: string | null;
  with: Fields;
  part: number;
  to: Fields[];
}

export interface Solution {
  outcome: Outcome;
  winning_moves: Move[];
  grundy?: Integer;
  score?: Integer;
  totals?: [Integer, Integer] | null;
  best_move?: Move;
  shared_total?: true;
  formula?: string;
}

export type Row = Fields & { outcome: Outcome };

export interface Table {
  rows: Row[];
}

export interface Evidence {
  standing: string;
  method: string;
  argument: string[];
  checked: Record<string, [Integer, Integer] | [string, string]>;
  positions: Integer;
}

export interface Pattern extends Evidence {
  wins_when?: string | null;
  draws_when?: string;
  first_draw?: Fields;
  fails_at?: Fields;
  grundy_formula?: string | null;
  first_losses?: Fields[];
  first_values?: { inputs: Fields; grundy: Integer }[];
  automaton: { numeration: string; states: number; standing: string } | null;
}

export interface Report extends Evidence {
  counterexample: {
    inputs: Fields;
    outcome: Outcome;
    problem: string;
    winning_move: Move | null;
  } | null;
}

export type Corner = [tax: string, stop: string];

export interface PartisanValue {
  value: string;
  class: "L" | "R" | "N" | "P";
  mean: string;
  temperature: string;
  left_stop: string;
  right_stop: string;
  thermograph: { left: Corner[]; right: Corner[] };
}

export interface Offer {
  id: unknown;
  text: string;
  move: Move;
}

export interface Prospect {
  outcome: Outcome;
  score?: Integer;
}

export interface Step {
  position: string;
  parts: Fields[];
  turn: Side;
  moves: Offer[];
  more_moves: boolean;
  hint: (Offer & Prospect) | null;
  reply: Offer | null;
  shared_total?: true;
  result: Prospect | null;
}
