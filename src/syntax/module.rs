//! A file of any kind, lowered.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::code::{self, Deferred};
use super::prose::{is_within, prose_in, remarks_among};
use super::{Language, content, data, embedded, formats, uses};
use crate::ir::{Builder, Unit};
use crate::source::words::{self, Uses, Word};
use crate::source::{Source, Span, paths};

const TEXT_EXTENSIONS: &[&str] = &[
    "txt",
    "text",
    "md",
    "mdx",
    "markdown",
    "j2",
    "jinja",
    "jinja2",
    "njk",
    "hbs",
    "handlebars",
    "mustache",
    "st",
    "tpl",
    "tmpl",
    "template",
    "gotmpl",
    "liquid",
    "ftl",
    "vm",
    "ejs",
    "tera",
    "xml",
    "poml",
    "mdc",
];

/// In a file with more, a pass over the text for the name of each would take too long.
const MAX_FUNCTIONS_UNINDEXED: usize = 300;

const AGENT_RULE_FILES: &[&str] = &[".cursorrules", ".windsurfrules", ".clinerules", ".roorules", ".goosehints"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Code(Language),
    /// A notebook, component or page.
    Embedded(Language),
    Data(data::Format),
    PromptFile,
    /// Plain text or a template, which is read only if code loads it or its name calls for it.
    Text,
}

impl Kind {
    pub fn of(path: &str) -> Option<Kind> {
        (Language::of(path).map(Kind::Code))
            .or_else(|| embedded::language_of(path).map(Kind::Embedded))
            .or_else(|| data::Format::of(path).map(Kind::Data))
            .or_else(|| formats::named_like_prompt_file(path).then_some(Kind::PromptFile))
            .or_else(|| AGENT_RULE_FILES.contains(&paths::name_of(path)).then_some(Kind::Text))
            .or_else(|| TEXT_EXTENSIONS.contains(&paths::extension_of(path).as_str()).then_some(Kind::Text))
    }

    pub fn language(self) -> Option<Language> {
        match self {
            Kind::Code(language) | Kind::Embedded(language) => Some(language),
            _ => None,
        }
    }
}

/// Which unit of a module: 0 for the file's own, then one for each deferred function.
pub type Part = u32;

/// A file before any of it is parsed.
pub struct Outline {
    pub kind: Kind,
    pub source: Arc<Source>,
    pub deferred: Vec<Deferred>,
}

impl Outline {
    pub fn of(kind: Kind, source: Arc<Source>, include_tests: bool) -> Outline {
        let deferred = if let Kind::Code(language) = kind {
            code::deferred_in(language, &source.text, include_tests)
        } else {
            Vec::new()
        };
        Outline { kind, source, deferred }
    }
}

pub struct Module {
    pub source: Arc<Source>,
    pub top: Unit,
    pub deferred: Vec<Deferred>,
    /// The prompt format that the file is in, if any.
    pub format: Option<&'static str>,
    /// The file itself runs in a browser.
    pub client: bool,
    /// A stretch of such a file that stays on the server.
    pub server_part: Option<Span>,
    language: Option<Language>,
    units: Vec<OnceLock<Box<Unit>>>,
    parts_by_name: OnceLock<Vec<((Word, Word), Part)>>,
    remarks: OnceLock<Box<[Range<usize>]>>,
    word_starts: OnceLock<Vec<(Word, u32)>>,
}

impl Module {
    /// The error says why the file cannot be analysed.
    pub fn lower(Outline { kind, source, deferred }: Outline) -> Result<Module, String> {
        const GAVE_UP: &str = "it is too large, or its syntax too far from valid, to parse";
        let (mut format, mut client, mut server_part) = (None, false, None);
        let top = match kind {
            Kind::Code(language) => code::lower_file(language, &source.text, &deferred).ok_or(GAVE_UP)?,
            Kind::Embedded(_) => match embedded::extract(&source)? {
                Some(script) => {
                    (client, server_part) = (script.client, script.server_part);
                    code::lower_mapped(script.language, &script.code, &script.cells).ok_or(GAVE_UP)?
                }
                None => Builder::default().finish(),
            },
            _ => {
                let file = (kind != Kind::Text).then(|| formats::read(&source)).flatten();
                format = file.as_ref().map(|file| file.format);
                content::lower(kind, &source, file)
            }
        };
        let units = deferred.iter().map(|_| OnceLock::new()).collect();
        Ok(Module {
            source,
            top,
            deferred,
            format,
            client,
            server_part,
            language: kind.language(),
            units,
            parts_by_name: OnceLock::new(),
            remarks: OnceLock::new(),
            word_starts: OnceLock::new(),
        })
    }

    pub fn unit(&self, part: Part) -> &Unit {
        let (Some(index), Some(language)) = ((part as usize).checked_sub(1), self.language) else { return &self.top };
        self.units[index].get_or_init(|| {
            let unit = code::lower_deferred(language, &self.source.text, &self.deferred[index]);
            Box::new(unit.unwrap_or_else(|| {
                let mut empty = Builder::default().finish();
                empty.syntax_error = Some(self.deferred[index].span);
                empty
            }))
        })
    }

    pub fn parts(&self) -> std::ops::RangeInclusive<Part> {
        0..=self.deferred.len() as Part
    }

    /// The stretches of the file that a part is made of.
    pub fn spans_of(&self, part: Part) -> Vec<Span> {
        if let Some(index) = (part as usize).checked_sub(1) {
            return vec![self.deferred[index].span];
        }
        let starts = std::iter::once(0).chain(self.deferred.iter().map(|function| function.span.end));
        let ends = self.deferred.iter().map(|function| function.span.start).chain([self.source.text.len() as u32]);
        starts.zip(ends).filter(|(start, end)| start < end).map(|(start, end)| Span { start, end }).collect()
    }

    /// The parts that may have the name in their text.
    pub fn parts_with(&self, name: &str) -> Vec<Part> {
        self.parts_where(name, |_, _| true)
    }

    /// The parts that may use the name so.
    pub fn parts_using(&self, name: &str, wanted: Uses) -> Vec<Part> {
        self.parts_where(name, |language, found| {
            !self.is_remark(language, found.start) && uses::is_used_at(&self.source.text, language, found, wanted)
        })
    }

    /// The parts that may write to a variable or field of this name.
    pub fn parts_writing(&self, name: &str, is_field: bool) -> Vec<Part> {
        self.parts_where(name, |language, found| {
            let (before, rest) = (&self.source.text[..found.start], &self.source.text[found.end..]);
            // A constructor, which stays in the file's own unit, may make a field of a parameter.
            (before.ends_with('.') == is_field
                || (language.runs_in_browser() && code::part_at(&self.deferred, found.start) == 0))
                && language.may_write(before, rest)
                && !self.is_remark(language, found.start)
        })
    }

    fn is_remark(&self, language: Language, at: usize) -> bool {
        is_within(self.remarks.get_or_init(|| remarks_among(&prose_in(language, &self.source.text))), at)
    }

    fn parts_where(&self, name: &str, is_wanted: impl Fn(Language, Range<usize>) -> bool) -> Vec<Part> {
        let Some(language) = self.language.filter(|_| !self.deferred.is_empty()) else { return vec![0] };
        let mut parts = BTreeSet::new();
        for found in self.occurrences(name) {
            let part = code::part_at(&self.deferred, found.start);
            if !parts.contains(&part) && is_wanted(language, found) {
                parts.insert(part);
            }
        }
        parts.into_iter().collect()
    }

    fn occurrences(&self, name: &str) -> Vec<Range<usize>> {
        let (text, word) = (&self.source.text, Word::of(name));
        if self.deferred.len() <= MAX_FUNCTIONS_UNINDEXED || !name.bytes().all(words::is_word_byte) {
            return words::occurrences(text, name).collect();
        }
        let index = self.word_starts.get_or_init(|| {
            let mut index = Vec::new();
            words::each_word(text, |word, place| index.push((word, place.start as u32)));
            index.sort_unstable();
            index
        });
        let alike = index[index.partition_point(|&(other, _)| other < word)..].iter().take_while(|it| it.0 == word);
        let places = alike.map(|&(_, start)| start as usize..start as usize + name.len());
        places.filter(|place| text.get(place.clone()) == Some(name)).collect()
    }

    /// The deferred functions of this name, in the class or outside any.
    pub fn parts_defining(&self, class: Option<&str>, name: &str) -> impl Iterator<Item = Part> {
        self.parts_of(class, Some(name)).filter(move |&part| self.function_of(part).name == name)
    }

    pub fn constructor_parts(&self, class: &str) -> impl Iterator<Item = Part> {
        self.parts_of(Some(class), None).filter(|&part| self.function_of(part).is_constructor)
    }

    /// The deferred functions of a class, or only those that may have a name.
    fn parts_of(&self, class: Option<&str>, name: Option<&str>) -> impl Iterator<Item = Part> {
        let key = |class: Option<&str>, name: &str| (Word::of(class.unwrap_or_default()), Word::of(name));
        let by_name = self.parts_by_name.get_or_init(|| {
            let mut parts = Vec::from_iter(self.deferred.iter().map(|it| key(it.class.as_deref(), &it.name)).zip(1..));
            parts.sort_unstable();
            parts
        });
        let first = key(class, name.unwrap_or_default());
        let from_first = by_name[by_name.partition_point(|&(key, _)| key < first)..].iter();
        let alike = from_first.take_while(move |(key, _)| key.0 == first.0 && (name.is_none() || key.1 == first.1));
        alike.map(|&(_, part)| part).filter(move |&part| self.function_of(part).class.as_deref() == class)
    }

    fn function_of(&self, part: Part) -> &Deferred {
        &self.deferred[part as usize - 1]
    }
}
