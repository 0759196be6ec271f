//! Sizes of memory, for people.

/// A size in binary units, such as `1.5 GiB`.
pub fn show_size(bytes: f64) -> String {
    let units = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    match (0..units.len()).find(|&power| bytes < 1024f64.powi(power as i32 + 1)) {
        Some(0) => format!("{bytes} bytes"),
        Some(power) => format!("{:.1} {}", bytes / 1024f64.powi(power as i32), units[power]),
        None => format!("2^{:.0} bytes", bytes.log2()),
    }
}
