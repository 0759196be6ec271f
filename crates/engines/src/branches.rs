//! A tree whose branches are cut off, by the colon principle. `docs/shortcuts.md` has the proof.

use std::sync::Arc;

use crate::demand::Demand;
use crate::oracle::{Description, Entry, Goal, Job, Oracle, Turn, of_grundy};
use crate::race::Step;
use caniwin_core::runtime::{Budget, Result, Work};
use caniwin_core::values::{Code, Measure, Measured};
use caniwin_ir::spell::{contains, local, not, sets, singleton};
use caniwin_lang::graph::{Graph, Rooted};
use caniwin_lang::{Builtin, Clause, Expr, Machine, MoveRule, Op, Origin, State, Type, Value};

const WORK_PER_VERTEX: Work = 60;

/// What the only rule does.
struct Cutting {
    graph: Expr,
    root: Expr,
    /// The field that holds the vertices that have not fallen, unless the graph is the field.
    standing: Option<Expr>,
    /// The loop variables: a vertex, or the ends of an edge.
    slots: Vec<usize>,
    /// The rest of what makes a cut legal. No move changes it.
    conditions: Vec<Expr>,
}

struct Branches {
    cutting: Cutting,
    machine: Machine,
    measure: Measure,
    budget: Budget,
}

/// What hangs from the root, by the places of the vertices.
struct Tree {
    graph: Arc<Graph>,
    rooted: Rooted,
    /// Whether one move can cut a vertex from its parent.
    is_cuttable: Vec<bool>,
    /// The Grundy value of all that hangs from a vertex.
    values: Vec<Code>,
}

pub fn enter(job: &Job, _: &mut Demand) -> Result<Entry> {
    let (program, mut machine) = (&job.instance.program, Machine::new(&job.instance, &job.budget));
    let is_impartial = program.obstacle_to_nimbers().is_none() && !program.misere;
    let fits = is_impartial
        && program.fields().count() == 1
        && matches!(job.measure, Measure::Outcome | Measure::Grundy);
    let cutting = match &program.moves[..] {
        [rule] if fits => Cutting::of(rule),
        _ => None,
    };
    // Other graphs are left to the engines for sets.
    let mut is_on_tree = |it: &Cutting| {
        it.standing.is_none()
            || machine.constant(&it.graph).is_some_and(|graph| graph.graph().is_tree())
    };
    let branches = cutting.filter(|it| is_on_tree(it)).map(|cutting| Branches {
        cutting,
        machine,
        measure: job.measure,
        budget: job.budget.clone(),
    });
    Ok(Entry::of(branches, "it takes only trees from which a cut drops all beyond it"))
}

/// The arguments of a call of `function`.
fn arguments(function: Builtin, expr: &Expr) -> Option<&[Expr]> {
    (expr.op == Op::Call(function)).then_some(&expr.args)
}

impl Cutting {
    fn of(rule: &MoveRule) -> Option<Self> {
        let ([(slots, source)], [assignment]) =
            (&rule.loops().collect::<Vec<_>>()[..], rule.assignments())
        else {
            return None;
        };
        let inlined = |expr: &Expr| {
            rule.clauses.iter().rev().fold(expr.clone(), |expr, clause| match clause {
                Clause::Let(slot, value) => expr.substituting(&Op::Local(*slot), value),
                Clause::For(..) | Clause::If(_) => expr,
            })
        };
        // A `let` that is not used could still fail.
        let is_used = |clause: &Clause| match clause {
            Clause::Let(slot, _) => rule.exprs().any(|expr| expr.uses(&Op::Local(*slot))),
            Clause::For(..) | Clause::If(_) => true,
        };
        rule.clauses.iter().all(is_used).then_some(())?;
        let (source, left) = (inlined(source), inlined(&assignment.value));
        let (conditions, of_state): (Vec<Expr>, Vec<Expr>) =
            rule.conditions().map(inlined).partition(|it| !it.depends_on_state());
        let ends: Vec<Expr> = slots.iter().copied().map(local).collect();
        let mut cutting = Self {
            graph: left.clone(),
            root: left.clone(),
            standing: None,
            slots: slots.to_vec(),
            conditions,
        };
        match left.ty {
            Type::Set => cutting.read_set(&source, &left, &of_state, &ends)?,
            Type::Graph => cutting.read_graph(&source, &left, &of_state, &ends)?,
            _ => return None,
        }
        (cutting.root.ty == Type::Int && cutting.root.is_fixed()).then_some(cutting)
    }

    /// `alive = reachable(g, root, alive - {v})`, or `reachable(g - [(u, v)], root, alive)`.
    fn read_set(
        &mut self,
        source: &Expr,
        left: &Expr,
        of_state: &[Expr],
        ends: &[Expr],
    ) -> Option<()> {
        let [graph, root, within] = arguments(Builtin::Reachable, left)? else { return None };
        let alive = Expr::new(Op::Field(0), [], Type::Set, left.span);
        let mut tests = of_state.to_vec();
        self.graph = match ends {
            [vertex] => {
                (*within == sets(&alive, Op::Difference, &singleton(vertex))).then_some(())?;
                match (&source.op, &source.args[..]) {
                    (Op::Difference, [whole, spared]) if spared.is_fixed() => {
                        tests.push(contains(whole, vertex));
                        self.conditions.push(not(&contains(spared, vertex)));
                    }
                    (Op::Call(Builtin::Vertices), [own]) if own == graph => {}
                    _ => tests.push(contains(source, vertex)),
                }
                graph.clone()
            }
            _ => Self::cut_from(graph, source, ends).filter(|_| *within == alive)?,
        };
        let needed: Vec<Expr> = ends.iter().map(|end| contains(&alive, end)).collect();
        let are_the_same = tests.iter().all(|it| needed.contains(it))
            && needed.iter().all(|it| tests.contains(it));
        (self.root, self.standing) = (root.clone(), Some(alive));
        (are_the_same && self.graph.is_fixed()).then_some(())
    }

    /// `g -= [(u, v)]`, where an end is joined to the root. What has fallen just stays.
    fn read_graph(
        &mut self,
        source: &Expr,
        left: &Expr,
        of_state: &[Expr],
        ends: &[Expr],
    ) -> Option<()> {
        self.graph = Self::cut_from(left, source, ends).filter(|graph| graph.op == Op::Field(0))?;
        let held = of_state.first()?.args.get(1)?;
        let [graph, root] = arguments(Builtin::Reachable, held)? else { return None };
        self.root = root.clone();
        let is_held = |test: &Expr| ends.iter().any(|end| *test == contains(held, end));
        (*graph == self.graph && of_state.iter().all(is_held)).then_some(())
    }

    /// The graph whose edges `source` lists, if `cut` is that graph without the edge between `ends`.
    fn cut_from(cut: &Expr, source: &Expr, ends: &[Expr]) -> Option<Expr> {
        let [graph, edges] = arguments(Builtin::WithoutEdges, cut)? else { return None };
        let (Op::List, [edge]) = (&edges.op, &edges.args[..]) else { return None };
        let is_the_edge =
            edge.op == Op::Tuple && (edge.args == ends || edge.args.iter().rev().eq(ends));
        (is_the_edge && arguments(Builtin::Edges, source)? == std::slice::from_ref(graph))
            .then(|| graph.clone())
    }
}

impl Branches {
    /// The loop variables of the move that cuts a vertex from its parent.
    fn cut_at(&self, graph: &Graph, place: usize, parent: usize) -> Vec<Value> {
        let [own, other] = [place, parent].map(|it| graph.vertices()[it]);
        match self.cutting.slots.len() {
            1 => vec![own.into()],
            _ => vec![own.min(other).into(), own.max(other).into()],
        }
    }

    /// `None` if a condition fails.
    fn allows(&mut self, state: &State, values: Vec<Value>) -> Option<bool> {
        self.cutting
            .slots
            .iter()
            .zip(values)
            .for_each(|(&slot, value)| self.machine.bind(slot, value));
        let mut results =
            self.cutting.conditions.iter().map(|it| self.machine.evaluate(state, it).ok());
        results.try_fold(true, |all, holds| Some(holds?.int() == 1 && all))
    }

    /// `None` unless what stands is a tree, from which each legal move cuts something.
    fn tree(&mut self, state: &State) -> Option<Tree> {
        let Cutting { graph, root, standing, slots, .. } = &self.cutting;
        let graph = self.machine.evaluate(state, graph).ok()?.graph().clone();
        let root = graph.place_of(self.machine.evaluate(state, root).ok()?.int())?;
        let (mut rooted, vertices) = (graph.rooted_at(root), graph.vertices());
        let degrees: usize =
            rooted.order.iter().map(|&place| graph.neighbours_at(place).len()).sum();
        (!graph.is_directed() && degrees + 2 == 2 * rooted.order.len()).then_some(())?;
        if standing.is_some() {
            let stands = |place: usize| state.fields[0].has_member(vertices[place]);
            rooted.order.retain(|&place| stands(place));
            let is_joined =
                rooted.order.iter().all(|&place| rooted.parents[place].is_some_and(stands));
            (stands(root)
                && is_joined
                && rooted.order.len() as i64 == state.fields[0].member_count())
            .then_some(())?;
        }
        // To cut the root would change nothing, for ever.
        if slots.len() == 1 && self.allows(state, vec![vertices[root].into()])? {
            return None;
        }
        let (mut is_cuttable, mut values) = (vec![false; vertices.len()], vec![0; vertices.len()]);
        for &place in rooted.order[1..].iter().rev() {
            let parent = rooted.parents[place]?;
            is_cuttable[place] = self.allows(state, self.cut_at(&graph, place, parent))?;
            values[parent] ^= values[place] + Code::from(is_cuttable[place]);
        }
        Some(Tree { graph, rooted, is_cuttable, values })
    }

    fn charged_tree(&mut self, state: &State) -> Result<Option<Tree>> {
        let tree = self.tree(state);
        self.budget
            .spend(WORK_PER_VERTEX * tree.as_ref().map_or(0, |it| it.values.len() as Work))?;
        Ok(tree)
    }
}

impl Oracle for Branches {
    fn description(&self) -> Description {
        Description::new(
            "tree (colon principle)",
            "a cut drops all beyond it, so the branches at a vertex are a sum",
        )
    }

    /// `prepare` finds whether the position is a tree.
    fn covers(&self, _: &State) -> bool {
        true
    }

    fn prepare(&mut self, state: &State, _: Work) -> Result<Step<()>> {
        Ok(self
            .charged_tree(state)?
            .map_or(Step::Declined("what stands is no tree on the root"), |_| Step::Done(())))
    }

    fn value(&mut self, state: &State, _: &mut Turn) -> Result<Step<Measured>> {
        let tree = self.charged_tree(state)?.expect("it was prepared");
        let grundy = tree.values[tree.rooted.order[0]];
        Ok(of_grundy(grundy, self.measure))
    }

    fn best_move(&mut self, state: &State, goal: Goal) -> Result<Option<Origin>> {
        Ok(self.winning_moves(state, goal)?.and_then(|moves| moves.into_iter().next()))
    }

    fn winning_moves(&mut self, state: &State, goal: Goal) -> Result<Option<Vec<Origin>>> {
        let (Some(target), Some(tree)) = (goal.grundy(), self.charged_tree(state)?) else {
            return Ok(None);
        };
        let Tree { graph, rooted: Rooted { order, parents }, is_cuttable, values } = &tree;
        // What must hang from each vertex afterwards, if the move is to be beyond it.
        let (mut wanted, mut cuts) = (vec![None; values.len()], Vec::new());
        wanted[order[0]] = Some(target);
        for &place in &order[1..] {
            let (Some(parent), stem) = (parents[place], Code::from(is_cuttable[place])) else {
                continue;
            };
            let Some(above) = wanted[parent] else { continue };
            match above ^ values[parent] ^ (values[place] + stem) {
                0 if is_cuttable[place] => cuts.push(self.cut_at(graph, place, parent)),
                branch => wanted[place] = Some(branch - stem),
            }
        }
        cuts.sort_by_cached_key(|values| Vec::from_iter(values.iter().map(Value::int)));
        Ok(Some(cuts.into_iter().map(|values| Origin { rule: 0, values }).collect()))
    }
}
