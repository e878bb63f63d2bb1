//! Decides from bytes alone which files, and which parts of them, an analysis can start in.
//!
//! Each test here is implied by a match on the IR, so the sieve never changes a result.

use std::sync::Arc;

use crate::catalog::models::{Models, Setting};
use crate::catalog::names::NAMES;
use crate::source::words::{Word, Words};
use crate::source::{Source, paths};
use crate::syntax::data::Format;
use crate::syntax::{COMMENT_MARKER, Kind, Module, Part, formats};

/// `text` is the file's code, which for a notebook or a page is not all of it.
pub fn admits_file(models: &Models, kind: Kind, source: &Arc<Source>, text: &str, words: &Words) -> bool {
    if words.contains(&Word::of(COMMENT_MARKER)) {
        return true;
    }
    match kind {
        Kind::Code(language) | Kind::Embedded(language) => {
            names_system(text, words)
                || !models.anchors_in(text, Setting { family: language.family(), words }).is_empty()
        }
        Kind::Data(format) => {
            (!NAMES.is_in_docs(&source.path) && NAMES.may_name_system(text, format == Format::Json))
                || is_named_system_prompt(&source.path)
                || formats::read(source).is_some()
        }
        Kind::PromptFile => true,
        Kind::Text => is_named_system_prompt(&source.path),
    }
}

/// Whether the name of a file, or of its folders, says that the whole file is a system prompt.
pub fn is_named_system_prompt(path: &str) -> bool {
    let (stem, folder) = (paths::name_of(path).split('.').next().unwrap_or_default(), paths::folder_of(path));
    let in_prompt_folder = folder.split('/').any(|name| NAMES.prompt_words.in_name(name));
    let says_so = NAMES.titles_system_prompt(paths::stem_of(path))
        || (NAMES.titles_system_prompt(paths::name_of(folder)) && !stem.eq_ignore_ascii_case("readme"))
        || (in_prompt_folder
            && NAMES.says_system_prompt(&format!("{}_{}_prompt", paths::name_of(folder), paths::stem_of(path))));
    says_so && !NAMES.is_in_docs(path)
}

fn names_system(text: &str, words: &Words) -> bool {
    NAMES.may_name_system(text, true) || NAMES.may_have_system_key(text, words)
}

pub fn admitted_parts(models: &Models, module: &Module, setting: Setting) -> Vec<Part> {
    if module.deferred.is_empty() {
        return vec![0];
    }
    let text = &module.source.text;
    let anchors = models.anchors_in(text, setting);
    // A function may call an anchor by the other name that an import gave it.
    let renamed: Vec<(Word, Word)> =
        module.top.renames.iter().map(|(alias, name)| (Word::of(alias), Word::of(name))).collect();
    let admits = |&part: &Part| {
        let Some(words) = module.words_of(part) else { return true };
        words.contains(&Word::of(COMMENT_MARKER))
            || anchors.iter().any(|anchor| anchor.may_match_among(words, &renamed))
            || names_system(&text[module.deferred[part as usize - 1].span.range()], words)
    };
    module.parts().filter(admits).collect()
}
