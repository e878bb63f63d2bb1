//! Text that is written in base64.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

/// Enough for three short words.
const MIN_RUN: usize = 20;
/// Mail and `base64` wrap their output at 76 characters, PEM at 64.
const MIN_WRAPPED_LINE: usize = 60;

/// Each run of base64 that holds text, and that text.
pub fn runs(text: &str) -> Vec<(Range<usize>, String)> {
    let bytes = text.as_bytes();
    let is_digit = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+/-_".contains(byte);
    let line_at = |at: usize| bytes[at..].iter().take_while(is_digit).count();
    let mut runs = Vec::new();
    let mut start = 0;
    while start < bytes.len() {
        let mut line = line_at(start);
        let mut end = start + line;
        while line >= MIN_WRAPPED_LINE && line % 4 == 0 && bytes.get(end) == Some(&b'\n') {
            line = line_at(end + 1);
            end += 1 + line;
        }
        if end - start >= MIN_RUN {
            runs.extend(decode(&bytes[start..end]).map(|decoded| (start..end, decoded)));
        }
        start = end + 1;
    }
    runs
}

fn decode(run: &[u8]) -> Option<String> {
    let standard = |&byte: &u8| match byte {
        b'-' => Some(b'+'),
        b'_' => Some(b'/'),
        b'\n' => None,
        _ => Some(byte),
    };
    let mut digits: Vec<u8> = run.iter().filter_map(standard).collect();
    // Filling the last group with zeros reads a run that is cut short as well as a whole one.
    digits.resize(digits.len().next_multiple_of(4), b'A');
    let bytes = STANDARD_NO_PAD.decode(digits).ok()?;
    let text = bytes.utf8_chunks().next()?.valid();
    (text.len() * 2 > bytes.len()).then(|| text.trim_end_matches('\0').to_owned())
}
