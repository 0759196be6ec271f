//! Formulas in the xor of three or more variables, which are too large for the search to reach.

use super::term::{Head, Term};
use super::vocabulary::Vocabulary;
use caniwin_lang::arithmetic::{Arith, Compare};
use caniwin_solve::space::Quantity;

pub(super) fn candidates(
    variables: usize,
    quantity: Quantity,
    vocabulary: &Vocabulary,
) -> Vec<Term> {
    if variables < 3
        || ![Arith::Xor, Arith::Max].iter().all(|&op| vocabulary.allows(&Head::Arith(op)))
    {
        return Vec::new();
    }
    let over_all = |op: Arith, each: &dyn Fn(Term) -> Term| {
        let terms = (0..variables).map(Term::variable).map(each);
        terms.reduce(|all, term| Head::Arith(op).of([all, term])).expect("there are variables")
    };
    let mut xors = vec![over_all(Arith::Xor, &|heap| heap)];
    xors.extend([Arith::Add, Arith::Sub].map(|op| over_all(Arith::Xor, &|heap| heap.arith(op, 1))));
    let by_modulus = |&modulus: &i64| over_all(Arith::Xor, &|heap| heap.arith(Arith::Mod, modulus));
    xors.extend(vocabulary.numbers.iter().skip(1).map(by_modulus));
    if quantity != Quantity::Wins {
        return xors;
    }
    // In misère play, the end is reversed once no heap is above 1.
    let is_ending = over_all(Arith::Max, &|heap| heap).compare(Compare::Le, 1);
    let target = Head::If.of([is_ending, Term::number(1), Term::number(0)]);
    let misere = Head::Compare(Compare::Ne).of([xors[0].clone(), target]);
    xors.into_iter().map(|xor| xor.compare(Compare::Ne, 0)).chain([misere]).collect()
}
