//! Reads the values of options on the command line. An error says what was expected.

use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};

pub fn choice<T: Copy + Send + Sync + 'static>(
    options: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    let names = || options.iter().map(|&(name, _)| name);
    PossibleValuesParser::new(names()).map(move |typed: String| {
        let (_, value) = options[names().position(|name| name == typed).unwrap_or(0)];
        value
    })
}

/// Reads a number of bytes such as `512MiB`.
pub fn size(text: &str) -> Result<u64, String> {
    let lower = text.trim().to_lowercase();
    let number = lower.trim_end_matches(char::is_alphabetic);
    let unit = &lower[number.len()..];
    let prefix = unit.strip_suffix("ib").filter(|prefix| !prefix.is_empty());
    let prefix = prefix.or(unit.strip_suffix('b')).unwrap_or(unit);
    let power = ["", "k", "m", "g", "t"].iter().position(|&known| known == prefix);
    match (number.trim().parse::<f64>(), power) {
        (Ok(count), Some(power)) if count > 0.0 => Ok((count * 1024f64.powi(power as i32)) as u64),
        _ => Err("expected a size such as 512MiB or 4G".into()),
    }
}

pub fn count(word: &str) -> Result<u64, String> {
    match caniwin_lang::number::parse_integer(word).map_err(|error| error.to_string())? {
        count @ 1.. => Ok(count as u64),
        _ => Err("expected at least 1".into()),
    }
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim_end_matches('s').parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    let duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("expected a number of seconds above 0".into())
}

/// Reads seconds, and rounds up.
pub fn milliseconds(text: &str) -> Result<u64, String> {
    Ok(seconds(text)?.as_nanos().div_ceil(1_000_000).try_into().unwrap_or(u64::MAX))
}
