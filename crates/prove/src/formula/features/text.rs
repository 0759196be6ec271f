//! A formula over lists and texts in the rule language.

use super::{Feature, FeatureTerm, Fold, Folding, Order, WINDOW, item};
use crate::formula::derived::fresh_name;
use crate::formula::term::Head;
use caniwin_lang::arithmetic::{Arith, Compare};

impl FeatureTerm {
    pub(in crate::formula) fn show(&self) -> String {
        self.term.show(&self.texts())
    }

    /// For each variable. Those of the items are empty.
    pub(super) fn texts(&self) -> Vec<String> {
        let mut texts = vec![String::new(); WINDOW];
        for feature in &self.features {
            let name = |input: &usize| &self.inputs[*input].name;
            texts.push(match feature {
                Feature::Integer(input) => name(input).clone(),
                Feature::Len(input) => format!("len({})", name(input)),
                Feature::First(input) => format!("{}[0]", name(input)),
                Feature::Last(input) => format!("{}[-1]", name(input)),
                Feature::Mex { input, from: 0 } => format!("mex({})", name(input)),
                Feature::Mex { input, .. } => format!("mex({} + [0])", name(input)),
                Feature::Fold(fold) => self.fold_text(fold, texts.clone()),
            });
        }
        texts
    }

    fn fresh(&self, stem: &str) -> String {
        fresh_name(stem, &self.taken)
    }

    fn view_text(&self, fold: &Fold) -> String {
        let list = &self.inputs[fold.input].name;
        let ordered = match fold.view.order {
            Order::Given => list.clone(),
            Order::Reversed => format!("reversed({list})"),
            Order::Falling => format!("reversed(sorted({list}))"),
            Order::Multiplicities => {
                format!("[count({list}, {0}) for {0} in {list}]", self.fresh("y"))
            }
        };
        fold.view.alternate.map_or(ordered.clone(), |first| format!("{ordered}[{first}::2]"))
    }

    fn fold_text(&self, fold: &Fold, mut texts: Vec<String>) -> String {
        let (view, [each, index]) = (self.view_text(fold), ["x", "i"].map(|stem| self.fresh(stem)));
        let function = match fold.kind {
            Folding::By(Arith::Xor) => "xor",
            Folding::By(Arith::Min) | Folding::FirstPlace { .. } => "min",
            Folding::By(Arith::Max) => "max",
            Folding::By(Arith::Gcd) => "gcd",
            Folding::By(_) | Folding::Count => "sum",
            Folding::Any => "any",
            Folding::All => "all",
        };
        if fold.width > 1 || matches!(fold.kind, Folding::FirstPlace { .. }) {
            texts[0] = format!("{view}[{index}]");
            (1..fold.width).for_each(|place| texts[place] = format!("{view}[{index} + {place}]"));
            let term = fold.term.show(&texts);
            return match fold.kind {
                Folding::FirstPlace { short_by } => {
                    let less = if short_by > 0 { format!(" - {short_by}") } else { String::new() };
                    format!(
                        "min([{index} for {index} in indices({view}) if {term}] + [len({view}){less}])"
                    )
                }
                _ => format!("{function}({term} for {index} in 0..len({view}) - {})", fold.width),
            };
        }
        texts[0].clone_from(&each);
        match (fold.kind, &fold.term.head, &fold.term.args[..]) {
            _ if fold.term == item(0) => format!("{function}({view})"),
            (Folding::Count, Head::Compare(Compare::Eq), [own, wanted])
                if *own == item(0) && !wanted.uses(0) =>
            {
                format!("count({view}, {})", wanted.show(&texts))
            }
            _ => format!("{function}({} for {each} in {view})", fold.term.show(&texts)),
        }
    }
}
