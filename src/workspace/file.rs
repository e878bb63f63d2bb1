//! One file of the project: surveyed at once, parsed on demand.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use super::read::{self, Problem};
use super::sieve::{self, Sifted, Start};
use super::signposts::Signposts;
use super::skips;
use crate::catalog::models::{Models, Setting};
use crate::source::Source;
use crate::source::words::{self, Uses, Word, Words};
use crate::syntax::{COMMENT_MARKER, Kind, Language, Module, Outline, Part, embedded, formats, imports};

pub struct File {
    pub path: String,
    pub kind: Kind,
    /// Every identifier outside its comments and descriptions. Empty for plain text, which no name leads to.
    pub words: Words,
    /// The sieve found something in it that an analysis can start from.
    pub is_anchored: bool,
    /// It may hold a suppression comment.
    pub may_suppress: bool,
    /// It may export names that are not among its words.
    pub may_have_wildcard: bool,
    /// What the survey found wrong with it.
    pub problem: Option<Problem>,
    pub(super) is_minified: bool,
    pub(super) is_sifted: bool,
    /// It writes a part of the path of a named document.
    pub(super) has_signpost: bool,
    /// In order of part.
    pub(super) starts: Vec<Start>,
    /// One on each line.
    imports: Box<str>,
    include_tests: bool,
    disk: PathBuf,
    buffer: Option<Vec<u8>>,
    /// From the survey until it is lowered.
    outline: Mutex<Option<Box<Outline>>>,
    module: OnceLock<Result<Box<Module>, Problem>>,
}

impl File {
    pub(super) fn new(buffer: Option<Vec<u8>>, path: String, disk: PathBuf, kind: Kind, include_tests: bool) -> File {
        let (words, module) = (Words::default(), OnceLock::new());
        File {
            path,
            kind,
            words,
            is_anchored: false,
            may_suppress: false,
            may_have_wildcard: false,
            problem: None,
            is_minified: false,
            is_sifted: false,
            has_signpost: false,
            starts: Vec::new(),
            imports: Box::default(),
            include_tests,
            disk,
            buffer,
            outline: Mutex::default(),
            module,
        }
    }

    pub(super) fn replace(&mut self, buffer: Option<Vec<u8>>, models: &Models, signposts: Option<&Signposts>) {
        let (path, disk) = (std::mem::take(&mut self.path), std::mem::take(&mut self.disk));
        *self = File::new(buffer, path, disk, self.kind, self.include_tests);
        self.survey(Some(models), signposts, true);
    }

    /// With no `models`, only the imports are read.
    pub(super) fn survey(&mut self, models: Option<&Models>, signposts: Option<&Signposts>, is_named: bool) {
        self.is_sifted = models.is_some();
        if self.kind == Kind::Text {
            self.is_anchored = sieve::is_named_system_prompt(&self.path);
            self.starts.extend(self.is_anchored.then_some(Start::of_document(false)));
            return;
        }
        let source = match self.decoded() {
            Ok((source, problem)) => {
                self.problem = problem;
                source
            }
            Err(problem) => {
                self.problem = Some(problem);
                return;
            }
        };
        let script = matches!(self.kind, Kind::Embedded(_)).then(|| embedded::extract(&source));
        let text = match &script {
            Some(Ok(script)) => script.as_ref().map_or("", |script| script.code.text()),
            Some(Err(cause)) => {
                self.problem.get_or_insert(Problem::unparsable(cause.clone()));
                return;
            }
            None => &source.text,
        };
        let is_minified = || match &script {
            Some(Ok(Some(script))) => script.cells.iter().all(|cell| skips::is_minified(&text[cell.range()])),
            _ => skips::is_minified(text),
        };
        if !is_named && self.kind.language() == Some(Language::JavaScript) && is_minified() {
            self.is_minified = true;
            return;
        }
        self.has_signpost |=
            signposts.is_some_and(|signposts| signposts.are_in(&self.path, text, self.kind.language().is_some()));
        let imports = self.kind.language().map(|language| imports::written_in(language, text)).unwrap_or_default();
        self.imports = imports.join("\n").into();
        let Some(models) = models else { return };
        let Sifted { words, starts, outline } =
            sieve::sift(models, self.kind, &source, text, &imports, self.include_tests);
        (self.words, self.starts) = (words, starts);
        self.outline = Mutex::new(outline.filter(|_| self.problem.is_none()));
        self.may_have_wildcard = self.kind.language().is_some_and(|language| language.may_have_wildcard(text));
        self.may_suppress = memchr::memmem::find(text.as_bytes(), COMMENT_MARKER.as_bytes()).is_some();
        self.is_anchored = !self.starts.is_empty() || self.may_suppress;
    }

    fn decoded(&self) -> Result<(Arc<Source>, Option<Problem>), Problem> {
        let bytes = match &self.buffer {
            Some(bytes) => read::check_size(bytes.len() as u64).map(|()| Cow::Borrowed(bytes))?,
            None => Cow::Owned(read::bytes(&self.disk)?),
        };
        let (text, problem) = read::decode(&bytes);
        Ok((Source::new(self.path.as_str(), text), problem))
    }

    pub fn source(&self) -> Result<Arc<Source>, Problem> {
        if let Some(Ok(module)) = self.module.get() {
            return Ok(Arc::clone(&module.source));
        }
        let (source, problem) = self.decoded()?;
        problem.map_or(Ok(source), Err)
    }

    pub fn is_lowered(&self) -> bool {
        self.module.get().is_some()
    }

    pub fn module(&self) -> Result<&Module, &Problem> {
        let lower = || {
            let outline = match self.outline.lock().ok().and_then(|mut kept| kept.take()) {
                Some(kept) => *kept,
                None => Outline::of(self.kind, self.source()?, self.include_tests),
            };
            Module::lower(outline).map(Box::new).map_err(Problem::unparsable)
        };
        self.module.get_or_init(lower).as_deref()
    }

    /// Whether the file, if it cannot be read, may be hiding a prompt. Most config and data cannot.
    pub fn may_hold_prompt(&self) -> bool {
        self.is_anchored || self.kind.language().is_some() || formats::named_like_prompt_file(&self.path)
    }

    /// Whether the text of a part speaks of the system role, whatever a parser makes of it.
    pub fn names_system_in(&self, part: Part) -> bool {
        self.starts.binary_search_by_key(&part, |start| start.part).is_ok_and(|at| self.starts[at].names_system)
    }

    /// Whether its code may define a method of this name, or write to such a field.
    pub fn may_set(&self, name: &str) -> bool {
        let (Some(language), false) = (self.kind.language(), self.words.has(Word::of(name), Uses::DEFINED)) else {
            return true;
        };
        self.source().is_ok_and(|source| {
            let text = &source.text;
            words::occurrences(text, name).any(|found| language.may_write(&text[..found.start], &text[found.end..]))
        })
    }

    /// The modules that its text seems to import.
    pub fn imports(&self) -> impl Iterator<Item = &str> {
        self.imports.lines()
    }

    pub fn setting(&self) -> Setting<'_> {
        Setting { family: self.kind.language().map(Language::family), words: &self.words }
    }
}
