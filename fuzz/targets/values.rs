//! Any text is read or refused as a value, and a canonical form reads as itself.
#![no_main]

use serde_json::json;

fn canonical(text: &str) -> Option<String> {
    let request = json!({"command": "value", "words": [format!("value:{text}")]});
    Some(caniwin_fuzz::respond(&request.to_string())?["value"].as_str()?.to_owned())
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(form) = canonical(text) {
        assert!(canonical(&form).is_none_or(|again| again == form), "{form}");
    }
});
