//! The one way from a scan's results to what is shown. It masks secrets and rebases paths.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{ShownFinding, ShownLabel, strays};
use crate::disk;
use crate::prompt::Masker;
use crate::rules::{Finding, Label};
use crate::scan::Scan;
use crate::source::{Location, Source, Span};

#[derive(Debug)]
struct Secrets {
    masker: Masker,
    /// By path, where prompts are written. Their own words say what in them is a secret.
    prompts: FxHashMap<String, Vec<Span>>,
}

/// A file that a report points into.
#[derive(Debug)]
pub(super) struct File {
    source: Arc<Source>,
    secrets: Arc<Secrets>,
    masked: OnceLock<String>,
    line_hashes: OnceLock<Vec<(u64, usize)>>,
}

impl File {
    /// The text, with the byte offsets of the source.
    pub fn masked(&self) -> &str {
        self.masked.get_or_init(|| {
            let Secrets { masker, prompts } = &*self.secrets;
            let prompts = prompts.get(&self.source.path).filter(|_| self.source.excerpt_at.is_none());
            strays::mask(&self.source.text, &masker.source(&self.source), prompts.map_or(&[], Vec::as_slice))
        })
    }

    pub fn line_span(&self, line: usize) -> Range<usize> {
        self.source.line_span(line).range()
    }

    /// GitHub's `primaryLocationLineHash`, which an excerpt is not enough for.
    pub fn line_hash(&self, line: usize) -> Option<String> {
        if self.source.excerpt_at.is_some() {
            return None;
        }
        let (hash, count) = self.line_hashes.get_or_init(|| super::line_hash::of_lines(&self.source.text))[line - 1];
        Some(format!("{hash:x}:{count}"))
    }
}

/// Lines and columns count from 1, in characters. The end is exclusive.
#[derive(Clone, Debug, Serialize)]
pub struct Place {
    /// Relative to the working directory.
    pub path: String,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
    #[serde(skip)]
    pub(super) utf16_columns: Range<usize>,
    #[serde(skip)]
    pub(super) span: Span,
    #[serde(skip)]
    pub(super) file: Arc<File>,
}

impl Place {
    pub fn path_from_root(&self) -> &str {
        &self.file.source.path
    }

    /// The same path is not enough: an input of `leaks` is cut into excerpts, and may be a prompt's file too.
    pub(super) fn shares_text(&self, other: &Place) -> bool {
        Arc::ptr_eq(&self.file, &other.file)
    }

    pub(super) fn key(&self) -> (&str, usize, usize, Span) {
        (&self.path, self.line, self.column, self.span)
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}:{}", super::escape::visible(&self.path), self.line, self.column)
    }
}

/// Shows the results from one project root.
pub struct View {
    root: PathBuf,
    working_folder: PathBuf,
    paths: FxHashMap<String, String>,
    files: FxHashMap<*const Source, Arc<File>>,
    secrets: Arc<Secrets>,
    /// Findings have few different messages, so each is masked once.
    messages: FxHashMap<String, String>,
}

impl View {
    /// Both folders are canonical. Secrets in the scan's prompts are masked everywhere, however they are written.
    pub fn new(root: &Path, working_folder: &Path, scan: &Scan) -> View {
        let prompts = Vec::from_iter(scan.prompts.iter().chain(&scan.other_prompts));
        let mut secrets = Secrets { masker: Masker::new(&prompts), prompts: FxHashMap::default() };
        for part in prompts.iter().flat_map(|prompt| &prompt.parts) {
            secrets.prompts.entry(part.location.path().to_owned()).or_default().push(part.location.span);
        }
        View {
            root: root.to_owned(),
            working_folder: working_folder.to_owned(),
            paths: FxHashMap::default(),
            files: FxHashMap::default(),
            secrets: Arc::new(secrets),
            messages: FxHashMap::default(),
        }
    }

    /// Every text that is shown goes through here.
    pub(super) fn masked(&self, text: &str) -> String {
        self.secrets.masker.text(text)
    }

    fn message(&mut self, text: &str) -> String {
        if !self.messages.contains_key(text) {
            self.messages.insert(text.to_owned(), self.masked(text));
        }
        self.messages[text].clone()
    }

    /// A root-relative path as seen from the working directory. A closing `/` is kept.
    pub fn path(&mut self, path: &str) -> String {
        if self.root == self.working_folder {
            return path.to_owned();
        }
        let shown = self.paths.entry(path.to_owned()).or_insert_with(|| {
            let shown = disk::relative(&self.working_folder, &disk::join(&self.root, path));
            if path.ends_with('/') && !shown.is_empty() { shown + "/" } else { shown }
        });
        shown.clone()
    }

    pub fn place(&mut self, location: &Location) -> Place {
        let source = &location.source;
        let file = self.files.entry(Arc::as_ptr(source)).or_insert_with(|| {
            Arc::new(File {
                source: Arc::clone(source),
                secrets: Arc::clone(&self.secrets),
                masked: OnceLock::new(),
                line_hashes: OnceLock::new(),
            })
        });
        let file = Arc::clone(file);
        let length = location.text().trim_end_matches('\n').len() as u32;
        let span = Span { start: location.span.start, end: location.span.start + length };
        let (start, end) = (source.position(span.start), source.position(span.end));
        Place {
            path: self.path(&source.path),
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
            utf16_columns: start.utf16_column..end.utf16_column,
            span,
            file,
        }
    }

    pub fn label(&mut self, label: &Label) -> ShownLabel {
        ShownLabel { place: self.place(&label.location), message: self.message(&label.message) }
    }

    pub fn finding(&mut self, finding: &Finding) -> ShownFinding {
        ShownFinding {
            rule: finding.rule,
            severity: finding.severity,
            message: self.message(&finding.message),
            help: self.message(&finding.help),
            place: self.place(&finding.primary.location),
            label: self.message(&finding.primary.message),
            fingerprint: finding.fingerprint.clone(),
            related: finding.related.iter().map(|label| self.label(label)).collect(),
            trace: finding.trace.iter().map(|label| self.label(label)).collect(),
        }
    }
}
