//! The text of the files that a request names.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;

use crate::request::refusal::Refusal;
use caniwin_core::runtime::memory::show_size;
use caniwin_core::runtime::{Budget, Error, Result};
use caniwin_lang::MOST_SOURCE_BYTES;

/// Each file's text, by the name that the words give it.
pub(super) type Files = BTreeMap<String, String>;

/// Gives the first so many bytes of the file with some name.
pub(super) type Read<'a> = dyn FnMut(&str, u64) -> io::Result<Vec<u8>> + 'a;

/// While a file is decoded, each of its bytes may stand beside three of UTF-8.
const MEMORY_PER_BYTE: u64 = 4;

/// What a file holds, which limits its size.
#[derive(Clone, Copy)]
pub(super) enum Content {
    Rules,
    Input,
}

impl Content {
    fn most_bytes(self) -> u64 {
        match self {
            Self::Rules => MOST_SOURCE_BYTES as u64,
            // Ten million numbers of twenty digits, with separators.
            Self::Input => 256 << 20,
        }
    }
}

/// Adds files to a request, within a budget.
pub(super) struct Fetcher<'a> {
    pub files: Files,
    pub budget: &'a Budget,
    pub read: &'a mut Read<'a>,
}

impl Fetcher<'_> {
    /// Reads the file `name`, unless its text is there already.
    pub fn fetch(&mut self, name: &str, content: Content) -> Result<()> {
        if self.files.contains_key(name) {
            return Ok(());
        }
        let shown = shown_name(name);
        let unreadable = |cause: String| Error::from(Refusal::Unreadable(shown.to_string(), cause));
        let mut lease = self.budget.lease();
        let held = size(&self.files);
        let affordable = self.budget.free_memory().saturating_sub(held) / MEMORY_PER_BYTE;
        // One byte more shows that the file goes on.
        let wanted = content.most_bytes().min(affordable) + 1;
        let bytes = (self.read)(name, wanted).map_err(|cause| unreadable(cause.to_string()))?;
        if bytes.len() as u64 > content.most_bytes() {
            let limit = show_size(content.most_bytes() as f64);
            return Err(unreadable(format!("it is larger than {limit}")));
        }
        lease.cover(held + MEMORY_PER_BYTE * bytes.len() as u64, || format!("reading {shown}"))?;
        // A byte-order mark selects UTF-16. What is invalid becomes U+FFFD, which readers refuse.
        let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
        self.files.insert(name.into(), text.into_owned());
        Ok(())
    }
}

/// The bytes that these files take in memory.
pub(super) fn size(files: &Files) -> u64 {
    files.values().map(|text| text.len() as u64).sum()
}

pub(super) fn text<'a>(files: &'a Files, name: &str) -> Result<&'a str> {
    let missing = || Refusal::FileNotHeld(name.into()).into();
    files.get(name).map(String::as_str).ok_or_else(missing)
}

/// What messages call a file.
pub(super) fn shown_name(name: &str) -> &str {
    if name == "-" { "standard input" } else { name }
}

/// `text` with no byte-order mark, and with each line end as one `\n`.
pub(super) fn with_plain_line_ends(text: &str) -> Cow<'_, str> {
    let text = text.trim_start_matches('\u{FEFF}');
    if !text.contains('\r') {
        return text.into();
    }
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((line, after)) = rest.split_once('\r') {
        plain.push_str(line);
        plain.push('\n');
        // On Windows, Python's `csv` ends a line with `\r\r\n`.
        rest = after.strip_prefix('\n').or_else(|| after.strip_prefix("\r\n")).unwrap_or(after);
    }
    plain.push_str(rest);
    plain.into()
}
