//! The vertices and neighbours of a graph that is fixed for the game, read from its own tables.

use std::sync::Arc;

use cranelift_codegen::ir::condcodes::IntCC::*;
use cranelift_codegen::ir::{Block, Value};
use smallvec::smallvec;

use super::emitter::Emitter;
use super::words::Words;
use super::{Exit, runtime};
use caniwin_lang::graph::Graph;
use caniwin_lang::{Builtin, Expr, Op, SMALL_MEMBERS, Type};

fn address_of<T>(table: &[T]) -> i64 {
    table.as_ptr().expose_provenance() as i64
}

impl Emitter<'_, '_> {
    /// The graph of `vertices(g)` or `neighbours(g, v)`, if `source` is one and `g` is fixed.
    pub fn fixed_graph(&mut self, source: &Expr) -> Option<Arc<Graph>> {
        if !matches!(source.op, Op::Call(Builtin::Vertices | Builtin::Neighbours)) {
            return None;
        }
        let made = self.constants.value(&source.args[0])?.graph().clone();
        if let Some(kept) = self.graphs.iter().find(|&kept| *kept == made) {
            return Some(kept.clone());
        }
        self.graphs.push(made.clone());
        Some(made)
    }

    /// The index of `vertex` among the vertices, which it must be one of.
    fn place_of(&mut self, graph: &Graph, vertex: &Expr) -> Value {
        let (vertex, count) = (self.int(vertex), graph.vertices().len() as i64);
        let place = match graph.has_no_gaps() {
            true => self.sub(vertex, graph.span().low),
            false => self.call(runtime::find, address_of(graph.vertices()), count, vertex),
        };
        self.exit_when(place, UnsignedGreaterThanOrEqual, count, Exit::Fault);
        place
    }

    /// What `source` gives in its fixed `graph`, as a rising list.
    pub fn vertex_list(&mut self, graph: &Graph, source: &Expr) -> Words {
        let Some(vertex) = source.args.get(1) else {
            let all = graph.vertices();
            return smallvec![self.word(address_of(all)), self.word(all.len() as i64)];
        };
        let (place, (neighbours, starts)) = (self.place_of(graph, vertex), graph.adjacency());
        let own = self.address(address_of(starts), place, 1);
        let (start, end) = (self.load(own, 0), self.load(own, 1));
        smallvec![self.address(address_of(neighbours), start, 1), self.sub(end, start)]
    }

    /// The same as a set.
    pub fn vertex_set(&mut self, graph: &Graph, source: &Expr) -> Words {
        let Some(vertex) = source.args.get(1).filter(|_| SMALL_MEMBERS.covers(graph.span())) else {
            // The interpreter knows whether a larger vertex is an error here.
            return self.collect_set(source, false);
        };
        let halves = |place| {
            let set: u128 = graph.neighbours_at(place).iter().map(|vertex| 1 << vertex).sum();
            [set as i64, (set >> 64) as i64]
        };
        let sets = self.keep((0..graph.vertices().len()).flat_map(halves).collect());
        let place = self.place_of(graph, vertex);
        self.item(sets, place, &Type::Set)
    }

    pub fn jump_if_listed(&mut self, wanted: Value, graph: &Graph, source: &Expr, found: Block) {
        let list = self.vertex_list(graph, source);
        let index = self.call(runtime::find, list[0], list[1], wanted);
        self.jump_when(index, SignedGreaterThanOrEqual, 0, found);
    }
}
