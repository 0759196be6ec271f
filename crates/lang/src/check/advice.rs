//! Help with names and types, which depends on what was written or on where it stands.

use crate::arithmetic::Arith;
use crate::diagnostic::suggest;
use crate::{Builtin, Expr, Op, Type};

pub(super) const RENAME_TO_CALL: &str = "it hides the built-in function: rename it";
pub(super) const RENAME_VARIABLE: &str = "give the variable of this clause a new name";
pub(super) const RANGE: &str = "a range is written `1..10` or `1..n`";
pub(super) const LOOP_OVER_EDGES: &str = "a graph's edges are `for u, v in edges(g)`";
pub(super) const PARTS_OF_ONE_FIELD: &str =
    "list the field's value in each part: `into [a, n - a]`";
pub(super) const PARTS_AS_TUPLES: &str =
    "each part is a tuple of all the fields: `into [(a, y), (x - a, y)]`";
const COUNT_A_CONDITION: &str = "to count a condition, write `(1 if c else 0)`";

const TYPE_NAMES: [&str; 10] =
    ["int", "bool", "list", "set", "text", "grid", "board", "graph", "digraph", "tree"];

/// For a `word` that names no type.
pub(super) fn type_name(word: &str) -> String {
    match word {
        "str" | "string" => "write `text`".into(),
        _ => suggest(word, TYPE_NAMES.into_iter())
            .unwrap_or(format!("the types are {}", TYPE_NAMES.join(", "))),
    }
}

/// The right spelling for a function of another language.
pub(super) fn foreign_function(name: &str) -> Option<&'static str> {
    Some(match name {
        "range" => "write `a..b`, which includes both ends: `range(a, b)` is `a..b - 1`",
        "sqrt" => "write `isqrt`, which rounds down",
        "pow" => "write `a ** b`",
        "size" | "length" => "write `len`",
        "sort" => "write `sorted`",
        "set" => "write `{x for x in xs}`",
        "list" => "write `[x for x in xs]`",
        "int" => COUNT_A_CONDITION,
        "str" => "`digits(n)` lists the digits of a number",
        "enumerate" => "write `for i in indices(xs)`",
        "rows" | "cols" | "columns" => "a board has `height(b)` and `width(b)`",
        "nodes" => "write `vertices(g)`",
        "degree" => "write `len(neighbours(g, v))`",
        "adjacent" | "has_edge" => "write `v in neighbours(g, u)`",
        "powerset" => "write `subsets`",
        "floor" | "ceil" => "`a // b` rounds down, and `(a + b - 1) // b` rounds up",
        "__gcd" => "write `gcd`",
        "__builtin_popcount" | "__builtin_popcountll" => "write `popcount`",
        "__builtin_ctz" | "__builtin_ctzll" => "write `v2`",
        _ => return None,
    })
}

/// For a call with the wrong number of arguments.
pub(super) fn usage(builtin: Builtin) -> Option<&'static str> {
    Some(match builtin {
        Builtin::Neighbours => "in a graph, write `neighbours(g, v)`",
        Builtin::CellsAround => "on a board, write `neighbours(b, r, c)`",
        Builtin::Ray => "write `ray(b, r, c, dr, dc)`, and perhaps the characters that it may pass",
        Builtin::Inside => "write `inside(b, r, c)`",
        Builtin::ReachableCells => "say which cells a path may use: `reachable(b, (r, c), 'X')`",
        Builtin::ComponentsOfCells => "say which cells to group: `components(b, 'X')`",
        _ => return None,
    })
}

pub(super) fn operands(op: Arith, first: &Type, second: &Type) -> &'static str {
    match (op, first, second) {
        (Arith::Add, Type::Set, _) => "add to a set with `s | {x}` or `s |= {x}`",
        (_, Type::Set, _) => "sets combine with sets, by `|`, `&` and `-`; one item is `{x}`",
        (Arith::Add, Type::List(_), _) => "append with `xs + [x]`",
        (Arith::Sub, Type::List(_), _) => "drop an index with `without(xs, i)`, or declare a `set`",
        (Arith::And | Arith::Or | Arith::Xor, Type::Bool, Type::Bool) => {
            "write `and`, `or` or `!=`"
        }
        (_, Type::Bool, _) | (_, _, Type::Bool) => COUNT_A_CONDITION,
        _ => "arithmetic needs integers",
    }
}

pub(super) fn conversion(found: &Expr, wanted: &Type) -> Option<&'static str> {
    Some(match (wanted, &found.ty, &found.op) {
        (Type::Bool, Type::Int, _) => "a condition is a comparison, such as `n % 2 != 0`",
        (Type::Bool, Type::Set | Type::List(_), _) => "test for items with `len(xs) > 0`",
        (Type::Int, Type::Bool, _) => COUNT_A_CONDITION,
        (Type::Int, Type::List(_), Op::Const(_)) => {
            "one character is written in single quotes: '+'"
        }
        (Type::List(item), Type::Int, _) if **item == Type::Int => {
            "one character is written in single quotes, and a list of one item is `[x]`"
        }
        (Type::Int, Type::Tuple(_), _) => "name both halves of a pair: `for r, c in …`",
        (Type::Graph, Type::List(_), _) => "`graph(PAIRS)` is the graph of a list of edges",
        (_, Type::Graph, _) => "a graph has `vertices(g)`, `edges(g)` and `neighbours(g, v)`",
        (Type::Set, Type::List(_), _) => "a set is written in braces: `{1..n}`, `{x for x in xs}`",
        (Type::List(_), Type::Set, _) => "`sorted(s)` is the list of a set's members",
        _ => return None,
    })
}

/// For a set that is given items of this type.
pub(super) fn members(item: &Type) -> &'static str {
    match item {
        Type::Tuple(_) => "keep pairs in a list, or number them: `r * width(b) + c`",
        _ => "the set of a list's items is `{x for x in xs}`",
    }
}

/// For a start value that can't be stored, whose items are of this type.
pub(super) fn storage(item: &Type) -> &'static str {
    match item {
        Type::Tuple(_) => "keep pairs as the rows of a grid: `[[u, v] for u, v in …]`",
        _ => "the types are int, bool, list and set of integers, text, grid, board and graph",
    }
}
