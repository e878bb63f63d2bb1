//! Credentials in text, from `rules/secrets.toml`.

mod joined;
mod labelled;
mod names;
mod shapes;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;

pub use names::is_secret_name;

/// The kind of a string that only looks random.
const UNKNOWN: &str = "";

/// Text that is, or may be, a credential.
#[derive(Clone, Debug)]
pub struct Secret {
    pub range: Range<usize>,
    /// What it is, with its article: "a password".
    pub kind: &'static str,
    /// Sure enough to report. What is less sure is still masked.
    certain: bool,
}

impl Secret {
    pub fn certain(range: Range<usize>, kind: &'static str) -> Secret {
        Secret { range, kind, certain: true }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Data {
    tokens: Vec<shapes::Token>,
    names: names::Names,
    values: labelled::Values,
}

static DATA: LazyLock<Data> =
    LazyLock::new(|| toml::from_str(include_str!("../../../rules/secrets.toml")).expect("rules/secrets.toml is valid"));

/// The credentials in a text, in order and without overlaps. Placeholders are left out.
pub fn find(text: &str) -> Vec<Secret> {
    let mut secrets = candidates(text);
    secrets.retain(|secret| secret.certain);
    secrets.sort_by_key(|secret| secret.range.start);
    secrets.dedup_by(|later, earlier| later.range.start < earlier.range.end);
    secrets
}

/// What kind of credential a literal in source code is, or is part of, going by its shape or the name it is given.
pub fn kind_at(code: &str, literal: Range<usize>) -> Option<&'static str> {
    let covers = |secret: &Secret| secret.range.start <= literal.start && literal.end <= secret.range.end;
    let secret = candidates_in_code(code).into_iter().filter(|secret| secret.kind != UNKNOWN).find(covers)?;
    (!labelled::is_placeholder(&code[secret.range])).then_some(secret.kind)
}

/// Everything that [`mask`] hides, in no order. In source code, a credential that is split over
/// literals or written with escapes is found too.
pub fn suspects(text: &str) -> Vec<Range<usize>> {
    candidates_in_code(text).into_iter().map(|secret| secret.range).collect()
}

/// The text with each character of every credential replaced by `*`. Byte offsets stay the same.
pub fn mask(text: &str) -> Cow<'_, str> {
    mask_ranges(text, suspects(text))
}

/// The text with these ranges replaced by `*`. White space stays, and with it every line.
pub fn mask_ranges(text: &str, ranges: impl IntoIterator<Item = Range<usize>>) -> Cow<'_, str> {
    let mut ranges = ranges.into_iter().peekable();
    if ranges.peek().is_none() {
        return Cow::Borrowed(text);
    }
    let mut bytes = text.as_bytes().to_vec();
    for range in ranges {
        let whole = text.floor_char_boundary(range.start)..text.ceil_char_boundary(range.end);
        bytes[whole].iter_mut().filter(|byte| !byte.is_ascii_whitespace()).for_each(|byte| *byte = b'*');
    }
    Cow::Owned(String::from_utf8(bytes).expect("only whole characters are replaced"))
}

fn candidates_in_code(code: &str) -> Vec<Secret> {
    let mut secrets = candidates(code);
    if let Some(joined) = joined::view(code) {
        let written = |secret: Secret| Secret { range: joined.source_span(secret.range).range(), ..secret };
        secrets.extend(candidates(joined.text()).into_iter().map(written));
    }
    secrets
}

fn candidates(text: &str) -> Vec<Secret> {
    let mut secrets = Vec::new();
    shapes::tokens(text, &mut secrets);
    shapes::private_keys(text, &mut secrets);
    shapes::url_passwords(text, &mut secrets);
    labelled::values(text, &mut secrets);
    secrets.extend(shapes::random_runs(text).into_iter().map(|range| Secret { range, kind: UNKNOWN, certain: false }));
    secrets
}

/// The length of the run of accepted bytes that `text` begins with.
fn run_length(text: &str, accept: impl Fn(u8) -> bool) -> usize {
    text.bytes().position(|byte| !accept(byte)).unwrap_or(text.len())
}
