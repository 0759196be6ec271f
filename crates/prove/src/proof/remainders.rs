//! Facts about remainders that hold for all integers, and that Z3 would not find by itself.

use indexmap::IndexSet;

use super::smt::all;

const MOST_REMAINDERS: usize = 16;
const MOST_CONSTANTS: usize = 8;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Remainder {
    pub dividend: String,
    pub modulus: String,
}

/// The divisions met in a query.
#[derive(Clone, Default)]
pub(super) struct Remainders {
    /// Those by something that varies.
    pub varying: IndexSet<Remainder>,
    pub constant_divisors: IndexSet<String>,
}

impl Remainders {
    /// Lemmas about those that mention none of a quantifier's `bound` variables.
    pub fn lemmas(&self, bound: &[String]) -> Vec<String> {
        let is_ground = |Remainder { dividend, modulus }: &&Remainder| {
            bound.iter().all(|name| !dividend.contains(name) && !modulus.contains(name))
        };
        let ground: Vec<_> = self.varying.iter().filter(is_ground).take(MOST_REMAINDERS).collect();
        (0..ground.len()).map(|index| self.lemma(ground[index], &ground[..index])).collect()
    }

    fn lemma(&self, remainder: &Remainder, earlier: &[&Remainder]) -> String {
        let Remainder { dividend: a, modulus: m } = remainder;
        let r = format!("(mod {a} {m})");
        let mut facts = vec![
            format!("(<= 0 {r} (- {m} 1))"),
            format!("(=> (<= 0 {a} (- {m} 1)) (= {r} {a}))"),
            format!("(=> (= {a} {m}) (= {r} 0))"),
            format!("(=> (and (= {r} 0) (> {a} {m})) (<= (* 2 {m}) {a}))"),
        ];
        for c in self.constant_divisors.iter().take(MOST_CONSTANTS) {
            facts.push(format!("(=> (= {a} (* {c} {m})) (= {r} 0))"));
            facts.push(format!("(=> (= {m} {c}) (= {r} (mod {a} {c})))"));
            facts.push(format!("(=> (= (mod {m} {c}) 0) (= (mod {r} {c}) (mod {a} {c})))"));
        }
        // Moving a number moves its remainder alike, but for one wrap either way.
        for Remainder { dividend: b, .. } in earlier.iter().filter(|other| other.modulus == *m) {
            let moved = format!("(+ (mod {b} {m}) (- {a} {b}))");
            for wrapped in [moved.clone(), format!("(+ {moved} {m})"), format!("(- {moved} {m})")] {
                facts.push(format!("(=> (<= 0 {wrapped} (- {m} 1)) (= {r} {wrapped}))"));
            }
        }
        format!("(=> (> {m} 0) {})", all(facts))
    }
}
