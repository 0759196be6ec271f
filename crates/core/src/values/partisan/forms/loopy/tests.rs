use fastrand::Rng;

use super::{FoundSide, Sides};
use crate::runtime::system::seeds;
use crate::runtime::{Budget, ErrorCode};
use crate::values::Outcome;
use crate::values::partisan::graph::{Link, Moves};
use crate::values::partisan::{Forms, Pair, Player, written_options};

type Graph = Vec<Moves<Pair<FoundSide>>>;

fn forms() -> Forms {
    Forms::new(&Budget::default())
}

fn simplified(text: &str) -> String {
    let mut forms = forms();
    let sides = forms.read(text).unwrap_or_else(|unread| panic!("{text}: {unread:?}"));
    forms.written(sides).unwrap()
}

fn values(forms: &mut Forms, graph: &Graph) -> Vec<crate::runtime::Result<Sides>> {
    forms.sides(graph).unwrap().into_iter().map(Pair::settled).collect()
}

/// Most moves lead to an earlier node, so that values are seldom as plain as `dud`.
fn random_graph(rng: &mut Rng, nodes: usize) -> Graph {
    let mut options = |node: usize| {
        let count = if node == 0 { 0 } else { [0, 1, 1, 1, 2, 2][rng.usize(..6)] };
        let mut target = || if rng.u8(..4) == 0 { rng.usize(..nodes) } else { rng.usize(..node) };
        (0..count).map(|_| Link::Node(target())).collect()
    };
    (0..nodes).map(|node| Moves::from_fn(|_| options(node))).collect()
}

/// By backward induction, for each pair of nodes and each player to move.
fn outcomes_of_sums(first: &Graph, second: &Graph) -> Vec<Vec<[Outcome; 2]>> {
    let mut outcomes = vec![vec![[Outcome::Draw; 2]; second.len()]; first.len()];
    loop {
        let before = outcomes.clone();
        for (a, row) in outcomes.iter_mut().enumerate() {
            for (b, own) in row.iter_mut().enumerate() {
                *own = Player::BOTH.map(|player| {
                    let in_first =
                        first[a][player].iter().filter_map(Link::node).map(|a| before[a][b]);
                    let in_second =
                        second[b][player].iter().filter_map(Link::node).map(|b| before[a][b]);
                    let worth = |left: [Outcome; 2]| left[player.other() as usize].opposite();
                    in_first.chain(in_second).map(worth).max().unwrap_or(Outcome::Loss)
                });
            }
        }
        if outcomes == before {
            return outcomes;
        }
    }
}

#[test]
fn sums_of_random_graphs_have_the_outcomes_of_backward_induction() {
    let (mut refused, mut sided) = (0, 0);
    for seed in seeds(300) {
        let (mut forms, mut rng) = (forms(), Rng::with_seed(seed));
        let (first, second) = (random_graph(&mut rng, 8), random_graph(&mut rng, 5));
        let wanted = outcomes_of_sums(&first, &second);
        let mut compare = || {
            let (firsts, seconds) = (values(&mut forms, &first), values(&mut forms, &second));
            sided += u64::from(firsts.iter().flatten().any(|it| it.stopper().is_none()));
            for (a, wanted) in firsts.iter().zip(&wanted) {
                for (b, wanted) in seconds.iter().zip(wanted) {
                    let sum = forms.sum(a.clone()?, b.clone()?)?;
                    let found = Player::BOTH.map(|player| forms.outcome(sum, player).unwrap());
                    assert_eq!(found, *wanted, "seed {seed}: {}", forms.written(sum)?);
                }
            }
            crate::runtime::Result::<()>::Ok(())
        };
        if let Err(error) = compare() {
            assert_eq!(error.code(), Some(ErrorCode::NoSides), "seed {seed}");
            refused += 1;
        }
    }
    assert!(sided > seeds(300).end / 5 && refused <= seeds(300).end / 300, "{sided}, {refused}");
}

#[test]
fn equal_values_have_one_text_which_reads_back() {
    for seed in seeds(300) {
        let (mut forms, mut rng) = (forms(), Rng::with_seed(seed));
        let values =
            Vec::from_iter(values(&mut forms, &random_graph(&mut rng, 9)).into_iter().flatten());
        for &value in &values {
            let text = forms.written(value).unwrap();
            assert_eq!(forms.read(&text).unwrap(), value, "{text}");
            assert_eq!(simplified(&format!("-(-({text}))")), text);
            let [left, right] =
                Player::BOTH.map(|it| written_options(&text, it, 99).unwrap().join(","));
            assert_eq!(simplified(&format!("{{{left}|{right}}}")), text);
            for other in &values {
                let mut favours = |player| forms.favours(player, value.left, other.left).unwrap();
                assert_eq!(Player::BOTH.map(&mut favours) == [true; 2], value.left == other.left);
            }
        }
    }
}

#[test]
fn the_notation_of_cycles_is_read() {
    for (text, wanted) in [
        ("{pass|}", "on"),
        ("{0|pass}", "over"),
        ("{pass|*}", "upon"),
        ("on + off", "dud"),
        ("on & off", "dud"),
        ("{pass|pass}", "dud"),
        ("over + ^", "over"),
        ("{0|{dud|},*}", "^ & v*"),
        ("b{b,a{0,{1|1,{*,{1*|1*,a,b}|*}}|0}|}", "on"),
        ("a{|{pass|b{|{a|b,c{pass|b}}}},b{a|{pass|{|b}},{|b}}}", "off"),
        ("on + *1000000000000", "on"),
        ("over + under", "over & under"),
        ("on - 100", "on"),
        ("{0|on}", "1"),
        ("a{{|a}|}", "1 & 0"),
        ("b:{|{b|}}", "0 & -1"),
        ("-(1 & 0)", "0 & -1"),
        ("upon + *", "upon*"),
        ("{0|0,pass}", "downon*"),
        ("-3under", "-3under"),
        ("1 - 3under", "-2over"),
        ("1/2v[on]*", "1/2downon*"),
        ("^<on>", "{0|downon*}"),
        ("Tiny(on)", "{0|{0|off}}"),
        ("-2Tiny(2)", "{-2|{-2|-4}}"),
        ("^[1]", "^"),
        ("^[3] - ^<3> - ^<2>", "^"),
        ("v<2>", "{^*|0}"),
        ("1^[2]* - *", "{1^|1*}"),
        ("{on||0|pass}", "{on|over}"),
        ("{0,pass|0,pass}", "upon* & downon*"),
    ] {
        assert_eq!(simplified(text), wanted, "{text}");
    }
}

#[test]
fn stops_and_temperatures_are_given_where_they_exist() {
    for (text, wanted) in [
        ("on", "- - - -"),
        ("dud", "- - - -"),
        ("1 & 0", "- - - -"),
        ("{on|3}", "- 3 - -"),
        ("2over", "2 2 2 0"),
        ("^ & v*", "0 0 0 0"),
        ("{5over|upon}", "5 0 5/2 5/2"),
    ] {
        let mut forms = forms();
        let sides = forms.read(text).unwrap();
        let (stops, heat) = (forms.stops(sides).unwrap(), forms.thermograph_of(sides).unwrap());
        let found = [
            stops.left,
            stops.right,
            heat.clone().map(|it| it.mean),
            heat.map(|it| it.temperature),
        ];
        assert_eq!(
            found.map(|it| it.map_or("-".into(), |it| it.to_string())).join(" "),
            wanted,
            "{text}"
        );
    }
}
