//! Writes a form out. The text depends on nothing but the value.

use std::fmt::Write;

use foldhash::HashMap;

use super::{Form, Forms, Options, Pair, Player};
use crate::runtime::Result;

/// The text is copied on its way to the user.
const COPIES: u64 = 3;
/// For the tables of lengths, depths and ranks, and the stack of tokens.
const BYTES_PER_FORM: u64 = 160;

/// What is still to be written.
enum Token {
    Form(Form),
    Mark(char),
}

/// The place of each form in an order where atoms come first, and then the less deeply nested.
type Ranks = HashMap<Form, usize>;

impl Forms {
    pub fn text(&mut self, root: Form) -> Result<String> {
        if let Some(atom) = self.as_atom(root) {
            return Ok(atom.to_string());
        }
        let forms = self.inside(root, |_, _| true)?;
        let (mut for_forms, mut for_text) = (self.budget.lease(), self.budget.lease());
        let what = || "writing the value out".into();
        for_forms.cover(BYTES_PER_FORM * forms.len() as u64, what)?;
        for_text.cover(self.length(&forms).saturating_mul(COPIES), what)?;

        let ranks = self.ranks(&forms);
        let (mut text, mut tokens) = (String::new(), vec![Token::Form(root)]);
        while let Some(token) = tokens.pop() {
            self.spend(50)?;
            match token {
                Token::Mark(mark) => text.push(mark),
                Token::Form(form) if let Some(atom) = self.as_atom(form) => {
                    write!(text, "{atom}").expect("a string takes any text")
                }
                Token::Form(form) => {
                    let options = self.ranked_options(form, &ranks);
                    tokens.push(Token::Mark('}'));
                    push_list(&mut tokens, '|', &options.right);
                    push_list(&mut tokens, '{', &options.left);
                }
            }
        }
        Ok(text)
    }

    fn all_options(&self, form: Form) -> impl Iterator<Item = &Form> {
        Player::BOTH.into_iter().flat_map(move |player| self.listed_options(form, player))
    }

    /// Of the last of `forms`. One that recurs is written each time, so this can be exponential.
    fn length(&self, forms: &[Form]) -> u64 {
        let (mut lengths, mut length) = (HashMap::<Form, u64>::default(), 0);
        for &form in forms {
            let own = self.as_atom(form).map_or(1, |atom| atom.to_string().len() as u64);
            let options = self.all_options(form).map(|option| lengths[option].saturating_add(1));
            length = options.fold(own, u64::saturating_add);
            lengths.insert(form, length);
        }
        length
    }

    fn ranks(&self, forms: &[Form]) -> Ranks {
        let mut depths = HashMap::<Form, usize>::default();
        for &form in forms {
            let depth = self.all_options(form).map(|option| depths[option] + 1).max();
            depths.insert(form, depth.unwrap_or(0));
        }
        let mut by_depth = forms.to_vec();
        by_depth.sort_by_key(|form| depths[form]);
        let mut ranks = Ranks::default();
        for level in by_depth.chunk_by_mut(|first, second| depths[first] == depths[second]) {
            level.sort_by_cached_key(|&form| {
                let options = self.ranked_options(form, &ranks);
                let ranks_of = |player| options[player].iter().map(|it| ranks[it]).collect();
                (self.as_atom(form), Pair::<Vec<usize>>::from_fn(ranks_of))
            });
            ranks.extend(level.iter().copied().zip(ranks.len()..));
        }
        ranks
    }

    fn ranked_options(&self, form: Form, ranks: &Ranks) -> Options {
        Options::from_fn(|player| {
            let mut options = self.listed_options(form, player).to_vec();
            options.sort_by_key(|option| ranks[option]);
            options
        })
    }
}

/// Pushes `opening` and then a list that is not empty, so that they come off in that order.
fn push_list(tokens: &mut Vec<Token>, opening: char, options: &[Form]) {
    for (index, &option) in options.iter().enumerate().rev() {
        tokens.push(Token::Form(option));
        tokens.push(Token::Mark(if index == 0 { opening } else { ',' }));
    }
}
