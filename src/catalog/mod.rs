//! Loads and matches the data under `rules/`.

pub mod lexicon;
pub mod models;
pub mod pages;
pub mod secrets;

use include_dir::{Dir, include_dir};

static DATA: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/rules");

/// The name, without its extension, and the text of each file in a folder of `rules/`.
pub fn files_in(folder: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let files = DATA.get_dir(folder).into_iter().flat_map(Dir::files);
    files.filter_map(|file| Some((file.path().file_stem()?.to_str()?, file.contents_utf8()?)))
}
