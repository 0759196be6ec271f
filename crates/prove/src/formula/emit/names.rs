//! Names in emitted code that clash with nothing.
//!
//! No list could hold every keyword, macro and builtin, so the rules' names are told apart by
//! their shape. Each is a letter, a small letter and a digit, or a word that ends in one `_`. No
//! language or library reserves such a name, and the emitted code's own are longer words.

use super::language::Language;
use crate::formula::Input;

/// The names in one function.
pub(super) struct Names {
    language: Language,
    used: Vec<String>,
}

impl Names {
    pub fn new(language: Language) -> Self {
        Self { language, used: Vec::new() }
    }

    /// For a name of the rules or of a contest's layout.
    pub fn for_user(&mut self, name: &str) -> String {
        let is_short = matches!(
            name.as_bytes(),
            [b'a'..=b'z' | b'A'..=b'Z'] | [b'a'..=b'z', b'0'..=b'9']
        );
        if is_short && self.is_free(name) {
            return self.take_first_free(name, "");
        }
        // Underscores at the start or in pairs are the compiler's.
        let words: Vec<&str> = name.split('_').filter(|word| !word.is_empty()).collect();
        let stem = words.join("_");
        let is_plain = stem.is_ascii() && stem.starts_with(char::is_alphabetic);
        self.take_first_free(if is_plain { &stem } else { "input" }, "_")
    }

    pub fn for_inputs(&mut self, inputs: &[Input]) -> Vec<Input> {
        inputs.iter().map(|input| Input { name: self.for_user(&input.name), ..*input }).collect()
    }

    /// For a variable of the emitted code's own, once the rules' names are given out.
    pub fn for_variable(&mut self, stem: &str) -> String {
        self.take_first_free(stem, "")
    }

    fn is_free(&self, name: &str) -> bool {
        !self.used.iter().any(|used| used == name) && !self.language.has_helper(name)
    }

    fn take_first_free(&mut self, stem: &str, ending: &str) -> String {
        let numbered = (2..).map(|number| format!("{stem}{number}{ending}"));
        let mut names = std::iter::once(format!("{stem}{ending}")).chain(numbered);
        let name = names.find(|name| self.is_free(name)).expect("there is no end to them");
        self.used.push(name.clone());
        name
    }
}
