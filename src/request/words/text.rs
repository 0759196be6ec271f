//! Text, which rules see as a list of character codes.

use super::source::Source;
use super::{Reader, file_named, literal};
use caniwin_core::runtime::{Error, Result};
use caniwin_lang::{Alphabet, Declaration, MOST_ITEMS, Value};

/// Reads a word as it is, or the text in the file that it names.
pub(super) fn read(reader: &mut Reader, declaration: &Declaration, word: &str) -> Result<Value> {
    if file_named(word).is_none() {
        return codes(reader, literal(word));
    }
    let source = reader.source(word)?;
    let written = source.written();
    let mut text = written.strip_suffix('\n').unwrap_or(written);
    if let Some(alphabet) = &declaration.alphabet {
        text = without_surroundings(text, alphabet);
    }
    refuse_doubts(&source, declaration, text)?;
    codes(reader, text)
}

/// Drops what can't be part of the text: the spaces, quotes and separators around it, and a header
/// or a length above it.
fn without_surroundings<'a>(text: &'a str, alphabet: &Alphabet) -> &'a str {
    let is_padding = |character: char| {
        (character.is_whitespace() || "\",;".contains(character)) && !alphabet.has(character)
    };
    let text = text.trim_matches(is_padding);
    let Some((above, last)) = text.rsplit_once('\n') else { return text };
    let could_be_text = |character| alphabet.has_in_either_case(character);
    let is_heading = !alphabet.has('\n') && !above.contains(could_be_text);
    if is_heading { last.trim_start_matches(is_padding) } else { text }
}

/// Refuses what may be part of the text, or just of the file.
fn refuse_doubts(source: &Source, declaration: &Declaration, text: &str) -> Result<()> {
    let name = &declaration.name;
    let refuse = |part: &str, what: &str| {
        let cause = format!(
            "{what} may or may not be part of the text: remove them, or to keep them give the \
             text as a word, as in '{name}=…'"
        );
        Err(source.error(source.plain_part(part), cause))
    };
    let leading = &text[..text.len() - text.trim_start().len()];
    let trailing = &text[text.trim_end().len()..];
    let declares_lines = declaration.alphabet.as_ref().is_some_and(|alphabet| alphabet.has('\n'));
    if text.is_empty() {
        let cause = format!("there is nothing in it; an empty text is written `{name}=`");
        Err(source.error(source.plain_part(text), cause))
    } else if let Some(space) = [leading, trailing].into_iter().find(|space| !space.is_empty()) {
        refuse(space, "the spaces or blank lines around it")
    } else if let Some(line_end) = text.matches('\n').next().filter(|_| !declares_lines) {
        refuse(line_end, "line ends, and any header,")
    } else if declaration.alphabet.is_none() && is_in_quotes(text) {
        refuse(&text[..1], "the quotes around it")
    } else if declaration.alphabet.is_none() && text.ends_with([',', ';']) {
        refuse(&text[text.len() - 1..], "the separators after it")
    } else {
        Ok(())
    }
}

fn is_in_quotes(text: &str) -> bool {
    text.len() > 1 && text.starts_with('"') && text.ends_with('"')
}

pub(super) fn codes(reader: &mut Reader, text: &str) -> Result<Value> {
    let count = text.chars().count();
    if count > MOST_ITEMS {
        return Err(Error::input("a text has at most 10 million characters"));
    }
    reader.hold_values(count, &format!("a text of {count} characters"))?;
    // With its length known, the list is made in place rather than copied.
    let mut codes = text.chars().map(u32::from);
    Ok((0..count).map(|_| i64::from(codes.next().unwrap_or(0))).collect())
}
