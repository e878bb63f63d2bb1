//! Tells which files far from the named documents may load one: those that write a part of its path.

use std::collections::BTreeMap;
use std::ops::Range;

use regex::bytes::Regex;

use crate::source::paths;

/// With more, nearly every file would have one of them.
const MAX_NAMES: usize = 200;
const MAX_PATH_BYTES: usize = 400;
const QUOTES: [char; 3] = ['"', '\'', '`'];
const SLASHES: [char; 2] = ['/', '\\'];

/// What a name on the way to a document is the name of.
#[derive(PartialEq)]
enum Place {
    Document,
    ItsFolder,
    /// A path from a file beside this folder leads through it.
    Above(String),
}

pub struct Signposts {
    pattern: Option<Regex>,
    /// By name, in lower case.
    places: BTreeMap<String, Vec<Place>>,
}

impl Signposts {
    /// `None` if there are too many to tell anything by.
    pub fn to<'p>(documents: impl Iterator<Item = &'p str>) -> Option<Signposts> {
        let mut places: BTreeMap<String, Vec<Place>> = BTreeMap::new();
        for document in documents {
            let above = paths::folders_above(document).map(|folder| (folder, Place::Above(folder.to_owned())));
            let way = above.chain([(document, Place::Document), (paths::folder_of(document), Place::ItsFolder)]);
            for (path, place) in way.filter(|(path, _)| !path.is_empty()) {
                let known = places.entry(paths::name_of(path).to_ascii_lowercase()).or_default();
                known.extend((!known.contains(&place)).then_some(place));
            }
            if places.values().map(Vec::len).sum::<usize>() > MAX_NAMES {
                return None;
            }
        }
        // The longest name comes first, as it may start with another.
        let names = places.keys().rev().map(|name| regex::escape(name)).collect::<Vec<_>>().join("|");
        let pattern = (!places.is_empty()).then(|| Regex::new(&format!(r"(?i-u)(?:{names})\b{{end-half}}")));
        Some(Signposts { pattern: pattern.transpose().ok()?, places })
    }

    pub fn are_in(&self, path: &str, text: &str, is_code: bool) -> bool {
        self.pattern.iter().flat_map(|pattern| pattern.find_iter(text.as_bytes())).any(|name| {
            let Some((before, after)) = path_around(text, name.range(), is_code) else { return false };
            let has_slash = before.ends_with(SLASHES) || after.starts_with(SLASHES);
            self.places.get(&text[name.range()].to_ascii_lowercase()).into_iter().flatten().any(|place| match place {
                Place::Document => true,
                Place::ItsFolder => has_slash,
                Place::Above(folder) => {
                    (has_slash || (before.is_empty() && after.is_empty()))
                        && paths::is_within(path, paths::folder_of(folder))
                        && !paths::is_within(path, folder)
                }
            })
        })
    }
}

/// The rest of the path that a name is in, if it is in one. Code writes it between quotes.
fn path_around(text: &str, name: Range<usize>, is_code: bool) -> Option<(&str, &str)> {
    let is_in_path = |character: char| !character.is_whitespace() && !QUOTES.contains(&character);
    let earlier = &text[text.floor_char_boundary(name.start.saturating_sub(MAX_PATH_BYTES))..name.start];
    let later = &text[name.end..text.floor_char_boundary(name.end + MAX_PATH_BYTES)];
    let (ahead, behind) = (earlier.trim_end_matches(is_in_path), later.trim_start_matches(is_in_path));
    let (before, after) = (&earlier[ahead.len()..], &later[..later.len() - behind.len()]);
    let is_path = !before.ends_with(|character: char| character.is_alphanumeric() || character == '_')
        && !["http://", "https://"].iter().any(|scheme| before.contains(scheme))
        && (!is_code || ahead.ends_with(QUOTES) || behind.starts_with(QUOTES));
    is_path.then_some((before, after))
}
