//! Injected instructions in text, from `rules/injection/`.

mod encoded;
mod invisible;
mod mention;
mod phrases;
mod tokens;

use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;

use mention::Passage;
use phrases::PHRASES;

/// How many layers of base64 are taken off.
const MAX_ENCODINGS: usize = 3;

/// Where text comes from. Each scope has the patterns of those before it, and more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    /// The project's own words to a model.
    #[default]
    Prompt,
    /// Outside content, which has no business giving a model orders.
    Content,
    /// Outside content that a person would not see.
    Hidden,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Override,
    Exfiltration,
    Execution,
    Extraction,
    Impersonation,
    Tags,
    Reordering,
    ZeroWidth,
}

#[derive(Clone, Debug)]
pub struct Hit {
    pub range: Range<usize>,
    pub kind: Kind,
    /// The order is written in base64.
    pub encoded: bool,
}

impl Hit {
    fn new(range: Range<usize>, kind: Kind) -> Hit {
        Hit { range, kind, encoded: false }
    }
}

/// The injected instructions in a text, in order.
pub fn find(text: &str, scope: Scope) -> Vec<Hit> {
    find_within(text, scope, MAX_ENCODINGS)
}

fn find_within(text: &str, scope: Scope, encodings: usize) -> Vec<Hit> {
    let tokens = tokens::of(text);
    let passage = Passage::new(text, &tokens, scope);
    let mut hits = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        let order = PHRASES.matches(&tokens, at, scope).find(|(pattern, end)| {
            let found = at..*end;
            !pattern.unless.is_some_and(|words| passage.has(words, passage.sentence(&found)))
                && !passage.is_mentioned(&found)
                && !passage.is_exhibit(passage.bytes(&found).start, pattern.quotable)
        });
        hits.extend(order.map(|(pattern, end)| Hit::new(passage.bytes(&(at..end)), pattern.kind)));
        at = order.map_or(at + 1, |(_, end)| end);
    }
    for (range, decoded) in if encodings > 0 { encoded::runs(text) } else { Vec::new() } {
        let inner = find_within(&decoded, scope, encodings - 1).into_iter().next();
        // Quotation marks do not excuse it in a prompt: a guard has no need to encode what it quotes.
        let inner = inner.filter(|_| scope == Scope::Prompt || !passage.is_exhibit(range.start, false));
        hits.extend(inner.map(|hit| Hit { range, encoded: true, ..hit }));
    }
    invisible::find(text, scope, &mut hits);
    hits.sort_by_key(|hit| hit.range.start);
    hits
}

/// Whether a file is one that coding agents load as instructions, or a text in a folder of prompts.
pub fn is_instruction_file(path: &str) -> bool {
    #[derive(Deserialize)]
    struct Files {
        names: Vec<String>,
        folders: Vec<String>,
        extensions: Vec<String>,
    }
    static FILES: LazyLock<Files> = LazyLock::new(|| {
        toml::from_str(include_str!("../../../rules/instruction-files.toml"))
            .expect("rules/instruction-files.toml is valid")
    });
    let path = format!("/{}", path.to_ascii_lowercase());
    let ends_with_any = |endings: &[String]| endings.iter().any(|ending| path.ends_with(ending));
    let in_folder = || FILES.folders.iter().any(|folder| path.contains(folder));
    ends_with_any(&FILES.names) || (ends_with_any(&FILES.extensions) && in_folder() && !path.ends_with("/readme.md"))
}
