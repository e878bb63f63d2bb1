//! The one-line patterns that describe calls. `docs/extending.md` gives their form.

use crate::source::words::{self, Word};

#[derive(Clone, Debug)]
pub struct Pattern {
    /// It is about a decorator, annotation or attribute.
    pub is_annotation: bool,
    /// Nothing may come before its first segment.
    anchored: bool,
    pub segments: Vec<Segment>,
    pub args: Vec<Arg>,
    /// Keywords that must be given, each with the start of its value.
    pub conditions: Vec<(Vec<Word>, String)>,
}

#[derive(Clone, Debug)]
pub struct Segment {
    pub names: Vec<Glob>,
    /// Other names may stand between this segment and the next.
    pub gap: bool,
}

#[derive(Clone, Debug)]
pub struct Glob {
    pub folded: String,
    pub word: Word,
    letters: u32,
    open_start: bool,
    open_end: bool,
}

#[derive(Clone, Debug)]
pub enum Arg {
    Position(usize),
    /// A keyword, or a key of a record argument, followed by keys within it.
    Keyword(Vec<Word>),
    Receiver,
    All,
}

impl Glob {
    pub fn parse(written: &str) -> Glob {
        let (open_start, open_end) = (written.starts_with('*'), written.ends_with('*'));
        Glob {
            folded: words::fold(written),
            word: Word::of(written),
            letters: letters_in(written),
            open_start,
            open_end,
        }
    }

    pub fn is_exact(&self) -> bool {
        !self.open_start && !self.open_end
    }

    #[inline]
    pub fn matches(&self, name: &Step) -> bool {
        self.letters & !name.letters == 0 && self.matches_in_full(name)
    }

    fn matches_in_full(&self, name: &Step) -> bool {
        match (self.open_start, self.open_end) {
            (false, false) => self.word == name.word,
            (true, false) => name.folded().ends_with(&self.folded),
            (false, true) => name.folded().starts_with(&self.folded),
            (true, true) => name.folded().contains(&self.folded),
        }
    }
}

/// One name of the access path that a pattern is matched against.
pub struct Step<'a> {
    name: &'a str,
    pub word: Word,
    letters: u32,
    folded: std::cell::OnceCell<String>,
}

impl<'a> Step<'a> {
    pub fn new(name: &'a str) -> Step<'a> {
        Step { name, word: Word::of(name), letters: letters_in(name), folded: std::cell::OnceCell::new() }
    }

    fn folded(&self) -> &str {
        self.folded.get_or_init(|| words::fold(self.name))
    }
}

/// One bit for each letter of a name, which rules out most patterns before any search.
fn letters_in(name: &str) -> u32 {
    name.bytes().filter(u8::is_ascii_alphabetic).fold(0, |letters, byte| letters | 1 << (byte % 32))
}

impl Pattern {
    pub fn parse(written: &str) -> Result<Pattern, String> {
        let invalid = |cause: &str| format!("the pattern `{written}` {cause}");
        let (path, args) = match written.split_once('(') {
            Some((path, args)) => (path, args.strip_suffix(')').ok_or_else(|| invalid("lacks its closing bracket"))?),
            None => (written, ""),
        };
        let mut pattern = Pattern {
            is_annotation: path.starts_with('@'),
            anchored: path.starts_with('^'),
            segments: Vec::new(),
            args: Vec::new(),
            conditions: Vec::new(),
        };
        let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_*$-".contains(c));
        for segment in path.trim_start_matches(['@', '^']).replace("::", ".").split('.') {
            match pattern.segments.last_mut() {
                Some(last) if segment.is_empty() => last.gap = true,
                _ if !segment.split('|').all(is_name) => return Err(invalid("must start with names joined by dots")),
                _ => {
                    pattern.segments.push(Segment { names: segment.split('|').map(Glob::parse).collect(), gap: false })
                }
            }
        }
        for arg in args.split(',').map(str::trim).filter(|arg| !arg.is_empty()) {
            match (arg, arg.parse(), arg.split_once('=')) {
                ("*", ..) => pattern.args.push(Arg::All),
                ("self", ..) => pattern.args.push(Arg::Receiver),
                (_, Ok(position), _) => pattern.args.push(Arg::Position(position)),
                (_, _, Some((key, value))) => {
                    pattern.conditions.push((key.split('.').map(Word::of).collect(), value.to_lowercase()))
                }
                _ if arg.split('.').all(is_name) => {
                    pattern.args.push(Arg::Keyword(arg.split('.').map(Word::of).collect()))
                }
                _ => return Err(invalid("has an argument that is no position or keyword")),
            }
        }
        Ok(pattern)
    }

    /// Whether the access path ends as the pattern does.
    pub fn matches(&self, path: &[Step]) -> bool {
        self.matches_end(&self.segments, path)
    }

    fn matches_end(&self, segments: &[Segment], path: &[Step]) -> bool {
        let Some((segment, before)) = segments.split_last() else { return !self.anchored || path.is_empty() };
        let reach = if segment.gap { path.len() } else { path.len().min(1) };
        (path.len() - reach..path.len())
            .rev()
            .any(|at| segment.names.iter().any(|name| name.matches(&path[at])) && self.matches_end(before, &path[..at]))
    }
}
