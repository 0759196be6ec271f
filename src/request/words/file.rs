//! Text files, however an editor saved them.

use std::io::Read;
use std::path::Path;

use crate::runtime::memory::show_size;
use crate::runtime::{Error, Result};

/// Reads a file, or standard input for `-`, that holds at most `most_bytes`.
pub(crate) fn read_text(path: &Path, most_bytes: u64) -> Result<String> {
    let from_stdin = path == Path::new("-");
    let name = if from_stdin { "standard input".into() } else { path.display().to_string() };
    let failed = |cause: String| Error::input(format!("cannot read {name}: {cause}"));
    let too_large = || failed(format!("it is larger than {}", show_size(most_bytes as f64)));
    let mut bytes = Vec::new();
    let mut read = |source: &mut dyn Read| source.take(most_bytes + 1).read_to_end(&mut bytes);
    let size = match from_stdin {
        true => read(&mut std::io::stdin().lock()),
        false if path.metadata().is_ok_and(|it| it.len() > most_bytes) => return Err(too_large()),
        false => std::fs::File::open(path).and_then(|mut file| read(&mut file)),
    };
    if size.map_err(|cause| failed(cause.to_string()))? as u64 > most_bytes {
        return Err(too_large());
    }
    decode(bytes).map_err(failed)
}

fn decode(bytes: Vec<u8>) -> Result<String, String> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks();
        let text = char::decode_utf16(pairs.iter().map(|&pair| unit(pair)));
        let text = text.collect::<Result<String, _>>().ok().filter(|_| odd.is_empty());
        text.ok_or("it is not valid UTF-16".to_owned())
    };
    let text = match bytes[..] {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => utf16(&bytes, u16::from_le_bytes)?,
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => utf16(&bytes, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
            format!("line {line} is not UTF-8; save the file as UTF-8")
        })?,
    };
    Ok(match text.contains(['\r', '\u{FEFF}']) {
        true => text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n"),
        false => text,
    })
}
