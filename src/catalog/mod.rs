//! Loads and matches the data under `rules/`.

pub mod injection;
pub mod lexicon;
pub mod models;
pub mod names;
pub mod pages;
pub mod secrets;

use include_dir::{Dir, include_dir};

static DATA: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/rules");

/// The name, without its extension, and the text of each file in a folder of `rules/`.
pub fn files_in(folder: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let files = DATA.get_dir(folder).into_iter().flat_map(Dir::files);
    files.filter_map(|file| Some((file.path().file_stem()?.to_str()?, file.contents_utf8()?)))
}

/// A searcher for fixed words. The longest of the words that begin at one place wins.
fn literals(words: impl IntoIterator<Item = impl AsRef<[u8]>>, ignore_case: bool) -> aho_corasick::AhoCorasick {
    let mut builder = aho_corasick::AhoCorasick::builder();
    builder.ascii_case_insensitive(ignore_case);
    builder.match_kind(aho_corasick::MatchKind::LeftmostLongest).build(words).expect("the built-in words are few")
}
