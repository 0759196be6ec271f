//! Every built-in function, with its type, meaning, bounds and failures.

use super::Failure::{Never, Outside, Overflow, Sometimes};
use super::numeric::{
    FIBONACCI, ZERO, between, bit_count, count, digit_bounds, digits, digits_in_base, distinct,
    divisors, factors, ints, popcount, products, some_divisors, sorted, sums, up_to_len, v2,
};
use super::{
    Definition, Fold, Gives, Meaning, Operator, Takes, boards, closure, graphs, sequences, writes,
};
use crate::Fault;
use crate::arithmetic::{Arith, Computed};
use crate::graph::{Direction, Family, NO_PATH, VertexList};
use crate::interval_arithmetic::{binary, hull, magnitude};
use crate::{Extent, Interval, MOST_ITEMS, Value, written_value};
use caniwin_core::runtime::numbers;

macro_rules! builtins {
    ($($builtin:ident = $definition:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Builtin {
            $($builtin,)*
        }

        impl Builtin {
            pub const ALL: &[Self] = &[$(Self::$builtin,)*];

            #[inline]
            pub fn definition(self) -> &'static Definition {
                static TABLE: &[Definition] = &[$($definition,)*];
                &TABLE[self as usize]
            }
        }
    };
}

builtins! {
    // Of integers.
    Abs = of_int("abs", |n| n.checked_abs().ok_or(Fault::Overflow))
        .bounds(|of| Extent::scalar(hull([of[0].items.low.max(0).into(), magnitude(of[0].items)]).0))
        .fails(Overflow(|of| of[0].items.contains(i64::MIN))),
    Isqrt = of_int("isqrt", |n| n.checked_isqrt().ok_or(Fault::RootOfNegative))
        .bounds(|of| between(of[0].items.low.max(0).isqrt(), of[0].items.high.max(0).isqrt()))
        .fails(Outside(FROM_ZERO)),
    Popcount = of_int("popcount", popcount).bounds(bit_count).fails(Outside(FROM_ZERO)),
    V2 = of_int("v2", v2).bounds(bit_count).fails(Outside(NOT_ZERO)),
    IsPrime = test("is_prime", |n| Ok((n > 1 && num_prime::nt_funcs::is_prime64(n as u64)).into())),
    IsSquare = test("is_square", |n| Ok(n.checked_isqrt().is_some_and(|root| root * root == n).into())),
    IsPow2 = test("is_pow2", |n| Ok((n > 0 && n.count_ones() == 1).into())),
    IsFib = test("is_fib", |n| Ok(FIBONACCI.binary_search(&n).is_ok().into())),
    Least = pairwise("min", Arith::Min),
    Greatest = pairwise("max", Arith::Max),
    CommonDivisor = pairwise("gcd", Arith::Gcd),

    // Lists of an integer.
    Divisors = of_values("divisors", &[Takes::Int], Gives::Ints, divisors)
        .bounds(some_divisors)
        .costs(|of| numbers::factoring_work(of[0].int().unsigned_abs()))
        .fails(Outside(FROM_ONE)),
    Factors = of_values("factors", &[Takes::Int], Gives::Ints, factors)
        .bounds(some_divisors)
        .costs(|of| numbers::factoring_work(of[0].int().unsigned_abs()))
        .fails(Outside(FROM_ONE)),
    Digits = of_values("digits", &[Takes::Int], Gives::Ints, digits)
        .bounds(digit_bounds)
        .fails(Outside(FROM_ZERO)),

    DigitsInBase = of_values("digits", &[Takes::Int, Takes::Int], Gives::Ints, digits_in_base),

    // Of a partisan value, as a text.
    ValueOptions = of_values("value_options", &[Takes::Ints, Takes::Int], Gives::ListsOfItems, written_value::options),

    // Over a collection.
    Len = fold("len", &[Takes::Collection], Some(0), |len, _, _| Ok(len + 1))
        .bounds(|of| Extent::scalar(of[0].len))
        .fails(Overflow(|of| of[0].len.high == i64::MAX && of[0].items.count() > i64::MAX as u128)),
    Count = fold("count", &[Takes::Collection, Takes::Item], Some(0), count)
        .bounds(up_to_len)
        .fails(Never),
    Sum = fold("sum", &[Takes::IntsOrConditions], Some(0), |sum, item, _| Arith::Add.apply(sum, item.int()))
        .bounds(|of| Extent::scalar(sums(of[0]).0))
        .fails(Overflow(|of| sums(of[0]).1)),
    Product = fold("product", &[Takes::Ints], Some(1), |product, item, _| Arith::Mul.apply(product, item.int()))
        .bounds(|of| Extent::scalar(products(of[0]).0))
        .fails(Overflow(|of| products(of[0]).1)),
    Xor = fold("xor", &[Takes::Ints], Some(0), |xor, item, _| Ok(xor ^ item.int()))
        .bounds(|of| Extent::scalar(binary(Arith::Xor, of[0].items.join(ZERO), ZERO).0))
        .fails(Never),
    Min = fold("min", &[Takes::Ints], None, |least, item, _| Ok(least.min(item.int())))
        .bounds(|of| Extent::scalar(of[0].items))
        .fails(Sometimes(|of| of[0].len.low < 1)),
    Max = fold("max", &[Takes::Ints], None, |greatest, item, _| Ok(greatest.max(item.int())))
        .bounds(|of| Extent::scalar(of[0].items))
        .fails(Sometimes(|of| of[0].len.low < 1)),
    Any = quantifier("any", true),
    All = quantifier("all", false),
    Mex = of_values("mex", &[Takes::Ints], Gives::Int, |of| Ok(numbers::mex(&ints(&of[0])).into()))
        .bounds(up_to_len)
        .fails(Never),
    Distinct = of_values("distinct", &[Takes::Collection], Gives::Bool, distinct).fails(Never),
    Sorted = of_values("sorted", &[Takes::Ints], Gives::Ints, sorted).bounds(|of| of[0]).fails(Never),
    Reversed = operator("reversed", &[Takes::Collection], Gives::Items, Operator::Reversed),
    Indices = operator("indices", &[Takes::Collection], Gives::Ints, Operator::Indices),
    Without = operator("without", &[Takes::Collection, Takes::Int], Gives::Items, Operator::Without),

    Gcd = fold("gcd", &[Takes::Ints], Some(0), |gcd, item, _| Arith::Gcd.apply(gcd, item.int()))
        .bounds(|of| between(0, magnitude(of[0].items).min(i64::MAX.into()) as i64))
        .fails(Overflow(|of| of[0].items.contains(i64::MIN))),
    Subsets = of_values("subsets", &[Takes::Set], Gives::Sets, sequences::subsets)
        .bounds(sequences::subset_bounds)
        .size(sequences::size_of_subsets)
        .fails(Sometimes(|of| of[0].len.high > 23)),
    Sublists = of_values("subsets", &[Takes::Collection], Gives::ListsOfItems, sequences::sublists)
        .bounds(sequences::subset_bounds)
        .size(sequences::size_of_sublists)
        .fails(Sometimes(|of| of[0].len.high > 19 || !of[0].inner.is_empty())),
    Stepped = of_values("[::]", &[Takes::Collection, Takes::Int, Takes::Int, Takes::Int], Gives::Items, sequences::stepped)
        .bounds(|of| of[0].resized(Interval::new(0, of[0].len.high)))
        .fails(Sometimes(|of| of[3].items.contains(0))),
    Order = of_values("<", &[Takes::Same, Takes::Same], Gives::Int, sequences::order)
        .bounds(|_| between(-1, 1))
        .fails(Never),

    // Of a board.
    Height = of_values("height", &[Takes::Board], Gives::Int, |of| Ok((of[0].items().len() as i64).into())).of_shape()
        .bounds(|of| Extent::scalar(of[0].len))
        .fails(Never),
    Width = of_values("width", &[Takes::Board], Gives::Int, boards::width).of_shape()
        .bounds(boards::width_bounds)
        .fails(Sometimes(|of| of[0].inner.count() > 1)),
    Cells = of_values("cells", &[Takes::Board], Gives::Pairs, boards::cells).of_shape()
        .bounds(boards::some_cells)
        .size(boards::size)
        .fails(Sometimes(boards::may_be_too_large)),
    Inside = of_values("inside", BOARD_AND_CELL, Gives::Bool, boards::inside).of_shape().fails(Never),
    CellsAround = of_values("neighbours", &[Takes::Board, Takes::Int, Takes::Int, Takes::Int], Gives::Pairs, boards::neighbours).of_shape()
        .optional_last()
        .bounds(boards::some_neighbours)
        .fails(Sometimes(boards::neighbours_may_fail)),
    Ray = of_values("ray", &[Takes::Board, Takes::Int, Takes::Int, Takes::Int, Takes::Int, Takes::Ints], Gives::Pairs, boards::ray)
        .optional_last()
        .bounds(boards::some_cells),

    // What a move leaves that writes many places at once.
    WrittenItems = of_values("[]=", &[Takes::Ints, Takes::Ints, Takes::Ints, Takes::Ints], Gives::Ints, writes::written)
        .bounds(writes::bounds),
    WrittenCells = of_values("[][]=", &[Takes::Board, Takes::Pairs, Takes::Ints, Takes::Pairs], Gives::Items, writes::written)
        .bounds(writes::bounds),

    // Of a graph.
    Vertices = vertex_list("vertices", &[Takes::Graph], graphs::vertices)
        .bounds(|of| Extent::list(of[0].items, of[0].len))
        .fails(Never),
    Neighbours = vertex_list("neighbours", &[Takes::Graph, Takes::Int], graphs::neighbours)
        .bounds(graphs::neighbour_bounds)
        .fails(Sometimes(graphs::may_be_no_vertex)),
    Edges = of_values("edges", &[Takes::Graph], Gives::Pairs, graphs::edges)
        .bounds(graphs::edge_bounds)
        .size(graphs::size)
        .fails(Sometimes(|of| graphs::edge_bounds(of).len.high > MOST_ITEMS as i64 / 2)),
    HasEdge = of_values("(in edges)", GRAPH_AND_TWO_VERTICES, Gives::Bool, graphs::has_edge).fails(Never),
    Distance = of_values("distance", GRAPH_AND_TWO_VERTICES, Gives::Int, graphs::distance)
        .bounds(|_| between(0, NO_PATH))
        .size(graphs::size)
        .fails(Sometimes(graphs::may_be_no_vertex)),
    Degree = of_values("degree", &[Takes::Graph, Takes::Int], Gives::Int, graphs::degree)
        .bounds(|of| between(0, of[0].len.high))
        .fails(Sometimes(graphs::may_be_no_vertex)),
    Diameter = of_values("diameter", &[Takes::Graph], Gives::Int, |of| Ok(of[0].graph().diameter().into()))
        .bounds(|_| between(0, NO_PATH))
        .costs(|of| of[0].graph().work_of_diameter())
        .fails(Never),

    // Graphs.
    WithoutEdges = graph("-", &[Takes::Graph, Takes::Pairs], graphs::without_edges)
        .bounds(|of| Extent { inner: Interval::new(0, of[0].inner.high), ..of[0] })
        .size(graphs::size),
    WithEdges = graph("|", &[Takes::Graph, Takes::Pairs], graphs::with_edges)
        .bounds(|of| Extent { inner: Interval::new(0, of[0].len.high), ..of[0] })
        .size(graphs::size),
    Path = graph("path", &[Takes::Int], |of| graphs::named(Family::Path(of[0].int())))
        .size(|of| graphs::size_of_named(Family::Path(of[0].int()))),
    Cycle = graph("cycle", &[Takes::Int], |of| graphs::named(Family::Cycle(of[0].int())))
        .size(|of| graphs::size_of_named(Family::Cycle(of[0].int()))),
    Complete = graph("complete", &[Takes::Int], |of| graphs::named(Family::Complete(of[0].int())))
        .size(|of| graphs::size_of_named(Family::Complete(of[0].int()))),
    Grid = graph("grid", &[Takes::Int, Takes::Int], |of| graphs::named(grid(of)))
        .size(|of| graphs::size_of_named(grid(of))),
    Graph = graph("graph", &[Takes::Pairs], |of| of_pairs(of, Direction::BothWays)).size(weight),
    Digraph = graph("digraph", &[Takes::Pairs], |of| of_pairs(of, Direction::OneWay)).size(weight),

    // Closure.
    Reachable = vertex_list("reachable", &[Takes::Graph, Takes::Vertices, Takes::Ints], closure::reachable)
        .optional_last()
        .bounds(graphs::some_vertices)
        .size(graphs::size),
    ReachableByEdges = vertex_list("reachable", &[Takes::Pairs, Takes::Vertices, Takes::Ints], closure::reachable_by_edges)
        .optional_last()
        .bounds(|of| Extent::list(of[0].items.join(of[1].items), Interval::from(0)))
        .size(weight),
    ReachableCells = of_values("reachable", &[Takes::Board, Takes::Cells, Takes::Pairs, Takes::Int], Gives::Pairs, closure::reachable_cells).of_shape()
        .optional_last()
        .bounds(boards::some_cells)
        .size(boards::size),
    Components = of_values("components", &[Takes::Graph, Takes::Ints], Gives::Sets, closure::components)
        .optional_last()
        .bounds(graphs::some_vertices)
        .size(graphs::size),
    ComponentsByEdges = of_values("components", &[Takes::Pairs, Takes::Ints], Gives::Sets, closure::components_by_edges)
        .optional_last()
        .size(weight),
    ComponentsOfCells = of_values("components", &[Takes::Board, Takes::Pairs, Takes::Int], Gives::ListsOfPairs, closure::components_of_cells).of_shape()
        .optional_last()
        .bounds(|of| Extent { inner: Interval::from(0), ..boards::some_cells(of) })
        .size(boards::size),
}

const FROM_ZERO: &[Interval] = &[Interval::from(0)];
const FROM_ONE: &[Interval] = &[Interval::from(1)];
const NOT_ZERO: &[Interval] = &[Interval::up_to(-1), Interval::from(1)];

const BOARD_AND_CELL: &[Takes] = &[Takes::Board, Takes::Int, Takes::Int];
const GRAPH_AND_TWO_VERTICES: &[Takes] = &[Takes::Graph, Takes::Int, Takes::Int];

const fn of_int(name: &'static str, meaning: fn(i64) -> Computed) -> Definition {
    Definition::new(name, &[Takes::Int], Gives::Int, Meaning::OfInt(meaning))
}

const fn test(name: &'static str, meaning: fn(i64) -> Computed) -> Definition {
    Definition::new(name, &[Takes::Int], Gives::Bool, Meaning::OfInt(meaning)).fails(Never)
}

const fn of_values(
    name: &'static str,
    takes: &'static [Takes],
    gives: Gives,
    meaning: fn(&[Value]) -> Computed<Value>,
) -> Definition {
    Definition::new(name, takes, gives, Meaning::OfValues(meaning))
}

const fn vertex_list(
    name: &'static str,
    takes: &'static [Takes],
    meaning: fn(&[Value]) -> Computed<VertexList>,
) -> Definition {
    Definition::new(name, takes, Gives::Set, Meaning::Vertices(meaning))
}

const fn graph(
    name: &'static str,
    takes: &'static [Takes],
    meaning: fn(&[Value]) -> Computed<Value>,
) -> Definition {
    of_values(name, takes, Gives::Graph, meaning)
}

const fn fold(
    name: &'static str,
    takes: &'static [Takes],
    empty: Option<i64>,
    step: fn(i64, &Value, &[Value]) -> Computed,
) -> Definition {
    Definition::new(name, takes, Gives::Int, Meaning::Fold(Fold { empty, step, decisive: None }))
}

/// A condition that is settled by the first item that is `decisive`.
const fn quantifier(name: &'static str, decisive: bool) -> Definition {
    let fold = Fold {
        empty: Some(!decisive as i64),
        step: |_, item, _| Ok(item.int()),
        decisive: Some(decisive as i64),
    };
    Definition::new(name, &[Takes::Conditions], Gives::Bool, Meaning::Fold(fold)).fails(Never)
}

const fn operator(
    name: &'static str,
    takes: &'static [Takes],
    gives: Gives,
    operator: Operator,
) -> Definition {
    Definition::new(name, takes, gives, Meaning::Operator(operator))
}

const fn pairwise(name: &'static str, op: Arith) -> Definition {
    operator(name, &[Takes::Int, Takes::Int], Gives::Int, Operator::Pairwise(op))
}

fn grid(of: &[Value]) -> Family {
    Family::Grid { rows: of[0].int(), columns: of[1].int() }
}

fn of_pairs(of: &[Value], direction: Direction) -> Computed<Value> {
    graphs::of_pairs(&of[0], direction, Vec::new()).map(Value::from)
}

fn weight(of: &[Value]) -> u128 {
    of[0].weight() as u128
}
