//! Decides from bytes alone which files, and which parts of them, an analysis can start in.
//!
//! Each test here is implied by a match on the IR, so the sieve changes no result, unless a name is spelt with escapes.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::ops::Range;
use std::sync::Arc;

use memchr::memmem;
use rustc_hash::FxHashMap;

use crate::catalog::models::{Entry, Models, Role, Setting, Step};
use crate::catalog::names::{Mention, NAMES, Quoted};
use crate::source::words::{self, Uses, Word, Words};
use crate::source::{Source, paths};
use crate::syntax::data::Format;
use crate::syntax::prose::{Prose, prose_in, remarks_among};
use crate::syntax::receivers::{self, Receiver};
use crate::syntax::{self, Kind, Outline, Part, formats, uses};

/// How far a pattern that takes an object apart may lie from the object's name.
const PATTERN_BYTES: usize = 400;

/// The mark of a schema, which is looked for in every document.
const SCHEMA_KEY: &str = "$schema";

/// A part of a file that an analysis may start in.
#[derive(Clone, Copy)]
pub struct Start {
    pub part: Part,
    /// It speaks of the system role, rather than only calling something that the catalog knows.
    pub names_system: bool,
    /// It only takes in model output or retrieved text.
    pub is_only_source: bool,
}

impl Start {
    pub fn of_document(names_system: bool) -> Start {
        Start { part: 0, names_system, is_only_source: false }
    }
}

pub struct Sifted {
    pub words: Words,
    /// In order of part.
    pub starts: Vec<Start>,
    /// For code that is about to be parsed.
    pub outline: Option<Box<Outline>>,
}

enum Cause<'m> {
    Mention(Mention),
    Anchor(&'m Entry),
}

/// The words of a file, and where an analysis may start in it. `text` is the file's code, which for
/// a notebook or a page is not all of it.
pub fn sift(
    models: &Models,
    kind: Kind,
    source: &Arc<Source>,
    text: &str,
    imports: &[Cow<str>],
    include_tests: bool,
) -> Sifted {
    let Some(language) = kind.language() else {
        let (words, starts) = sift_document(kind, source);
        return Sifted { words, starts, outline: None };
    };
    let mut sightings = Vec::new();
    let prose = prose_in(language, text);
    let words = uses::survey(text, kind, &remarks_among(&prose), |word, uses, name| {
        if models.is_anchor(word) {
            sightings.extend(models.anchors_at(word, uses).map(|entry| (name.clone(), entry)));
        }
    });
    let causes = causes(models, &receivers::Reader::new(language, text, imports), &prose, &words, sightings);
    let outline = (!causes.is_empty()).then(|| Outline::of(kind, Arc::clone(source), include_tests));
    let starts = outline.as_ref().map(|outline| starts(outline, text, &words, causes)).unwrap_or_default();
    Sifted { words, outline: outline.filter(|_| !starts.is_empty()).map(Box::new), starts }
}

fn sift_document(kind: Kind, source: &Source) -> (Words, Vec<Start>) {
    let text = &source.text;
    let quoted = if kind == Kind::Data(Format::Json) { Quoted::Json } else { Quoted::Optionally };
    let names_system = !NAMES.is_in_docs(&source.path) && NAMES.mentions_of_system(text, quoted).next().is_some();
    let is_admitted = names_system
        || kind == Kind::PromptFile
        || is_named_system_prompt(&source.path)
        || formats::Kind::of(source).is_some();
    // Translations are much of a project's data, and no search by name goes there.
    let is_searched = || {
        !NAMES.is_in_docs(&source.path) || is_admitted || memmem::find(text.as_bytes(), SCHEMA_KEY.as_bytes()).is_some()
    };
    let words = if syntax::imports::is_manifest(&source.path) {
        // A package is sought by its name, which is no key.
        uses::words_in(text, Kind::Text)
    } else if is_searched() {
        uses::words_in(text, kind)
    } else {
        Words::default()
    };
    (words, is_admitted.then_some(Start::of_document(names_system)).into_iter().collect())
}

fn causes<'m>(
    models: &Models,
    reader: &receivers::Reader,
    prose: &[Prose],
    words: &Words,
    sightings: Vec<(Range<usize>, &'m Entry)>,
) -> Vec<(usize, Cause<'m>)> {
    let receivers::Reader { language, text, .. } = *reader;
    let prose_at = |at: usize| {
        prose.get(prose.partition_point(|prose| prose.range.end <= at)).filter(|prose| prose.range.start <= at)
    };
    let folded = LazyCell::new(|| folded_without(text, prose));
    let (mut fits, mut pieces) = (FxHashMap::default(), FxHashMap::default());
    let mut fits_file = |entry: &Entry| {
        let has_piece = |piece: &str| {
            *pieces.entry(Word::of(piece)).or_insert_with(|| memmem::find(&folded, piece.as_bytes()).is_some())
        };
        let setting = Setting { family: Some(language.family()), words };
        *fits.entry(std::ptr::from_ref(entry)).or_insert_with(|| models.may_match_in(entry, setting, has_piece))
    };
    let anchors = sightings.into_iter().filter(|(name, entry)| {
        prose_at(name.start).is_none() && fits_file(entry) && has_receiver(entry, reader, name.clone(), words)
    });
    let mentions = NAMES.mentions_of_system(text, Quoted::Code).filter(|&(at, mention)| {
        prose_at(at).is_none_or(|prose| mention == Mention::Name && may_be_label_or_data(text, prose, at))
    });
    let mentions = mentions.map(|(at, mention)| (at, Cause::Mention(mention)));
    anchors.map(|(name, entry)| (name.start, Cause::Anchor(entry))).chain(mentions).collect()
}

/// Whether a string may be a label that starts at `at`, a raw chat turn or the body of a request.
fn may_be_label_or_data(text: &str, prose: &Prose, at: usize) -> bool {
    let opening = text[prose.range.start..at].trim_start_matches(['"', '\'', '}']).trim_start();
    !prose.is_remark && (!opening.contains(' ') || opening.starts_with(['{', '[', '<', '\\']))
}

/// Whether what stands before a name may be what the entry's pattern has there.
fn has_receiver(entry: &Entry, reader: &receivers::Reader, name: Range<usize>, words: &Words) -> bool {
    let (Some((wanted, is_next)), text) = (entry.receivers(), reader.text) else { return true };
    let is_wanted = |name: &str| {
        let step = Step::new(name);
        wanted.iter().any(|glob| glob.matches(&step))
    };
    let is_whole_path = |first: &str| entry.pattern.matches(&[first, &text[name.clone()]].map(Step::new));
    match reader.receiver_before(name.start) {
        Receiver::Module(module) if words.has(Word::of(module), Uses::IMPORTED) => is_whole_path(module),
        Receiver::Own(object) => is_whole_path(object),
        _ if !is_next => true,
        Receiver::Named(receiver) | Receiver::Module(receiver) => is_wanted(receiver),
        Receiver::Unknown => true,
        Receiver::None if reader.language.lists_imports() => {
            words.has(Word::of(&text[name]), Uses::IMPORTED)
                && reader.imports.iter().any(|module| module.rsplit('.').take(2).any(is_wanted))
        }
        Receiver::None if entry.role == Role::OutputField => {
            let start = text.floor_char_boundary(name.start.saturating_sub(PATTERN_BYTES));
            let (around, mut is_near) = (&text[start..text.floor_char_boundary(name.end + PATTERN_BYTES)], false);
            words::each_word(around, |_, other| is_near |= is_wanted(&around[other]));
            is_near
        }
        Receiver::None => true,
    }
}

fn starts(outline: &Outline, text: &str, words: &Words, mut causes: Vec<(usize, Cause)>) -> Vec<Start> {
    let Outline { kind, ref deferred, .. } = *outline;
    let part_of = |(at, _): &(usize, Cause)| syntax::part_at(deferred, *at);
    causes.retain(|cause| part_of(cause).checked_sub(1).is_none_or(|index| !deferred[index as usize].is_inert()));
    causes.sort_by_key(part_of);
    let start = |causes: &[(usize, Cause)]| {
        let part = part_of(&causes[0]);
        let own = LazyCell::new(|| {
            Some(uses::words_in(&text[deferred.get((part as usize).checked_sub(1)?)?.span.range()], kind))
        });
        let holds = |(_, cause): &(usize, Cause)| match cause {
            Cause::Mention(Mention::Name) => true,
            Cause::Mention(Mention::Key) => {
                NAMES.request_keys.words().iter().any(|key| own.as_ref().unwrap_or(words).contains(key))
            }
            Cause::Anchor(entry) => {
                entry.has_keywords(&Words::default()) || entry.has_keywords(own.as_ref().unwrap_or(words))
            }
        };
        let names_system = causes.iter().any(|(_, cause)| matches!(cause, Cause::Mention(Mention::Name)));
        let is_source = |(_, cause): &&(usize, Cause)| matches!(cause, Cause::Anchor(entry) if entry.role.is_source());
        let is_only_source = !names_system && !causes.iter().filter(|cause| !is_source(cause)).any(holds);
        let is_admitted = !is_only_source || causes.iter().filter(is_source).any(holds);
        is_admitted.then_some(Start { part, names_system, is_only_source })
    };
    causes.chunk_by(|left, right| part_of(left) == part_of(right)).filter_map(start).collect()
}

/// The code in lower case and with no underscores, as the catalog's names are compared.
fn folded_without(text: &str, prose: &[Prose]) -> Vec<u8> {
    let (mut bytes, mut start) = (Vec::with_capacity(text.len()), 0);
    for skipped in prose.iter().map(|prose| &prose.range).chain([&(text.len()..text.len())]) {
        let (code, mut copied) = (&text.as_bytes()[start..skipped.start], 0);
        for end in memchr::memchr_iter(b'_', code).chain([code.len()]) {
            bytes.extend_from_slice(&code[copied..end]);
            copied = end + 1;
        }
        start = skipped.end;
    }
    bytes.make_ascii_lowercase();
    bytes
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
