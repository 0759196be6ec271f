//! Lists, sets, grids and the other values, from a word or from a file.

use std::path::Path;

use super::file::read_text;
use crate::language::number;
use crate::language::{Interval, MOST_ITEMS, Type, Value};

/// Ten million numbers of twenty digits, with separators.
const MOST_FILE_BYTES: u64 = 256 << 20;

/// Reads a value of type `ty`, from the file that follows an `@`. The error is the cause.
pub(super) fn parse(word: &str, ty: &Type) -> Result<Value, String> {
    let Some(path) = word.strip_prefix('@') else {
        return Source { text: &number::plain_characters(word), file: None }.value(ty);
    };
    let text = read_text(Path::new(path), MOST_FILE_BYTES).map_err(|error| error.to_string())?;
    let text = if text.is_ascii() { text } else { number::plain_characters(&text) };
    Source { text: &text, file: Some(if path == "-" { "standard input" } else { path }) }.value(ty)
}

/// Reads `a..b`, or gives `None` for a word that is no range.
pub(super) fn range(word: &str) -> Option<Result<Interval, String>> {
    let word = number::plain_characters(word);
    let (low, high) = word.split_once("..").filter(|_| !word.starts_with('@'))?;
    Some(match (low, high) {
        ("", _) | (_, "") => Err(format!("the range `{word}` needs both ends")),
        (_, high) if high.starts_with(['=', '.', '<']) => {
            Err(format!("write a range as `a..b`, which includes both ends, not `{word}`"))
        }
        _ => number::parse(low).and_then(|low| Ok(Interval::new(low, number::parse(high)?))),
    })
}

struct Source<'a> {
    text: &'a str,
    file: Option<&'a str>,
}

impl Source<'_> {
    fn value(&self, ty: &Type) -> Result<Value, String> {
        let text = self.text.trim();
        match ty {
            Type::Int => number::parse(text).map(Value::Int).map_err(|it| self.at(text, it)),
            Type::Bool => match text.to_lowercase().as_str() {
                "true" | "1" => Ok(true.into()),
                "false" | "0" => Ok(false.into()),
                _ => Err(self.at(text, format!("`{text}` is neither true nor false"))),
            },
            Type::Set => {
                let mut set = 0u128;
                for member in self.list(text)? {
                    if !(0..128).contains(&member) {
                        return Err(format!("sets hold 0..127, so not {member}"));
                    } else if set >> member & 1 == 1 {
                        return Err(format!("a set holds {member} only once"));
                    }
                    set |= 1 << member;
                }
                Ok(Value::Set(set))
            }
            _ if *ty == Type::ints() => self.list(text).map(Value::from_iter),
            _ => self.grid(text),
        }
    }

    fn list(&self, text: &str) -> Result<Vec<i64>, String> {
        let text = text.trim();
        let mut items = Vec::new();
        let inner = unbracket(text).unwrap_or(text).trim();
        // A no-break space is no separator, since it may group the digits of one number.
        let separator = |it: char| it.is_ascii_whitespace() || matches!(it, ',' | ';');
        for word in inner.split(separator).filter(|word| !word.is_empty()) {
            let before = &self.text[..self.offset(word)];
            let grouped = before.strip_suffix(',').is_some_and(|it| it.ends_with(char::is_numeric));
            if grouped && word.len() == 3 && word.starts_with('0') {
                let cause = format!("`,{word}` is ambiguous: commas separate items, not thousands");
                return Err(self.at(word, cause));
            }
            let span = match word.parse() {
                Ok(item) => Ok(Interval::new(item, item)),
                Err(_) => {
                    let bare = word.trim().trim_matches('"');
                    range(bare)
                        .unwrap_or_else(|| number::parse(bare).map(|it| Interval::new(it, it)))
                }
            };
            let span = span.map_err(|cause| self.at(word, cause))?;
            if items.len() as u128 + span.count() > MOST_ITEMS as u128 {
                return Err(self.at(word, "a list has at most 10 million items".into()));
            }
            items.extend(span.low..=span.high);
        }
        Ok(items)
    }

    fn grid(&self, text: &str) -> Result<Value, String> {
        let nested =
            |inner: &&str| inner.trim_start().starts_with(['[', '{']) || inner.trim().is_empty();
        let rows: Vec<&str> = match unbracket(text).filter(nested) {
            Some(inner) => inner.split_inclusive([']', '}']).collect(),
            None if self.file.is_some() => text.lines().collect(),
            None => return Err(format!("write a grid as [[1,2],[3]] or @FILE, not `{text}`")),
        };
        let filler = |it: char| it.is_whitespace() || it == ',' || it == ';';
        let rows =
            rows.into_iter().map(|row| row.trim_matches(filler)).filter(|row| !row.is_empty());
        let mut count = 0;
        let row = |text| {
            let items = self.list(text)?;
            count += items.len().max(1);
            match count > MOST_ITEMS {
                true => Err(self.at(text, "a grid has at most 10 million items".into())),
                false => Ok(Value::from_iter(items)),
            }
        };
        rows.map(row).collect()
    }

    /// Where `part`, a slice of the text, starts.
    fn offset(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }

    fn at(&self, part: &str, cause: String) -> String {
        let Some(file) = self.file else { return cause };
        format!(
            "{file}, line {}: {cause}",
            1 + self.text[..self.offset(part)].matches('\n').count()
        )
    }
}

fn unbracket(text: &str) -> Option<&str> {
    let pairs = [('[', ']'), ('{', '}'), ('(', ')')];
    pairs.into_iter().find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close))
}
