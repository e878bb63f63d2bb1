//! Evaluates text that code takes from a file or a setting.

use rustc_hash::FxHashMap;

use super::calls::Need;
use super::evaluator::{Evaluator, ROOT, Reach};
use super::node::{Code, Node};
use super::value::{Edit, FrameId, V, Value};
use super::variants::FRAGMENT;
use crate::catalog::names::NAMES;
use crate::ir::Expr;
use crate::prompt::placeholders;
use crate::source::paths;
use crate::source::words::{self, Uses, Word};
use crate::syntax::Kind;
use crate::workspace::FileId;

const MAX_PATTERNS: usize = 256;
const MAX_PATTERN_BYTES: usize = 400;
/// For how many of the names that a missing file may have a sample is looked for.
const MAX_SAMPLED: usize = 4;
/// A setting is looked for in the documents close by, if few enough of them have its key.
const MAX_DOCUMENTS: usize = 12;

impl<'a> Evaluator<'_, 'a> {
    /// The short texts that a value may be, with `*` for what is known only at run time.
    pub fn patterns(&mut self, value: V) -> Vec<String> {
        if let Some(known) = self.memo.patterns.get(&value) {
            return known.clone();
        }
        self.memo.patterns.insert(value, Vec::new());
        let mut patterns = self.nested(|this| this.work_out_patterns(value)).unwrap_or_default();
        patterns.retain(|pattern| pattern.len() <= MAX_PATTERN_BYTES);
        patterns.sort();
        patterns.dedup();
        patterns.truncate(MAX_PATTERNS);
        if patterns.is_empty() {
            patterns.push("*".into());
        }
        self.memo.patterns.insert(value, patterns.clone());
        patterns
    }

    fn work_out_patterns(&mut self, value: V) -> Vec<String> {
        match self[value].clone() {
            Value::Literal(node) => {
                node.text().filter(|text| text.len() <= MAX_PATTERN_BYTES).map(str::to_owned).into_iter().collect()
            }
            Value::Glue(_, text) => vec![text.to_owned()],
            Value::Via(..) | Value::Choice(_) | Value::Cases { .. } => {
                self.options(value).into_iter().flat_map(|option| self.patterns(option)).collect()
            }
            Value::Parameter(parameter) => {
                let arguments = self.arguments_of(parameter, Need::Value);
                self.patterns(arguments)
            }
            Value::Concat(pieces) => pieces.into_iter().take(32).fold(vec![String::new()], |heads, piece| {
                let tails = self.patterns(piece);
                product(&heads, &tails)
            }),
            Value::Edit { text, edit: Edit::Fill(style, args) } => {
                let template = self.fixed_text(text).unwrap_or("*");
                let (mut patterns, mut done) = (vec![String::new()], 0);
                for placeholder in placeholders::find(template, style).into_iter().take(16) {
                    let filled =
                        self.filling(&placeholder, &args, None).map_or(vec!["*".into()], |arg| self.patterns(arg));
                    patterns =
                        product(&product(&patterns, &[template[done..placeholder.range.start].to_owned()]), &filled);
                    done = placeholder.range.end;
                }
                product(&patterns, &[template[done..].to_owned()])
            }
            Value::Edit { text, .. } => self.patterns(text),
            _ => Vec::new(),
        }
    }

    /// The contents of the project's files that a path may lead to.
    pub(super) fn load(&mut self, path: V, at: Node<'a>) -> Option<V> {
        if self.reach < Reach::Callers {
            return None;
        }
        let patterns = self.patterns(path);
        // The path may have been read as its file already.
        let contents = self.contents_at(&patterns, at).or_else(|| self.contents_at(&samples_of(&patterns), at));
        contents.or((self.weight(path) >= FRAGMENT && patterns == ["*"]).then_some(path))
    }

    pub(super) fn contents_at(&mut self, patterns: &[String], at: Node<'a>) -> Option<V> {
        let workspace = self.project.workspace;
        let mut files: Vec<FileId> =
            patterns.iter().flat_map(|pattern| self.project.loaded_by(pattern, at.code)).collect();
        files.sort_unstable();
        files.dedup();
        self.unreadable.extend(files.iter().filter(|&&file| workspace.file(file).module().is_err()));
        let tops: Vec<Code> = files.into_iter().filter_map(|file| self.project.top(file)).collect();
        let contents = tops.into_iter().map(|top| top.node(top.unit.content));
        let cases: Vec<_> = contents.map(|content| (content, self.eval(content, ROOT))).collect();
        (!cases.is_empty()).then(|| self.cases(cases, false))
    }

    /// A loader that cannot be followed, such as `load_prompt("triage")`, is taken at its word.
    pub(super) fn or_loaded_by_name(&mut self, result: V, call: Node<'a>, frame: FrameId) -> V {
        let is_loader = || {
            let mut pieces = self.project.access_path(call).into_iter().rev().take(3).flat_map(words::pieces);
            pieces.any(|piece| NAMES.prompt_words.has(piece) || NAMES.template_words.has(piece))
        };
        let Some(first) = call.values().next().filter(|_| self.reach == Reach::Callers && is_loader()) else {
            return result;
        };
        if self.weight(result) >= FRAGMENT {
            return result;
        }
        let name = self.eval(first, frame);
        let mut names = self.patterns(name);
        names.retain(|name| name.len() > 2 && !name.contains([' ', '\n']) && !name.starts_with('*'));
        let with_endings =
            |endings: &[&str]| product(&names, &endings.iter().map(|&ending| ending.to_owned()).collect::<Vec<_>>());
        // Reports may start with the same name, so a folder of prompts comes first.
        let folder = [format!("{}/", NAMES.prompt_folder)];
        let file = self.contents_at(&with_endings(&["", ".*"]), call);
        let file = file.or_else(|| self.contents_at(&product(&folder, &with_endings(&["_*"])), call));
        let found = file.filter(|&file| self.weight(file) >= FRAGMENT).or_else(|| {
            let keys = names
                .iter()
                .take(16)
                .filter_map(|name| self.configured(&name.split(['.', '/']).collect::<Vec<_>>(), call));
            let values: Vec<V> = keys.collect();
            (!values.is_empty()).then(|| self.choice(values))
        });
        found.map_or(result, |found| self.choice([result, found]))
    }

    pub(super) fn setting(&mut self, key: &str, at: Node<'a>) -> V {
        let unknown = self.hole(at, []);
        let found = self.configured(&key.split(['.', ':']).collect::<Vec<_>>(), at);
        self.choice([unknown].into_iter().chain(found))
    }

    /// A field of a settings object that is filled at run time, as the project's config fills it.
    pub(super) fn or_configured(&mut self, value: V, at: Node<'a>) -> V {
        let is_unknown = |option: V| matches!(self[option], Value::Hole { .. }) || self.fixed_text(option) == Some("");
        if self.reach < Reach::Callers || !self.each_option(value).all(is_unknown) {
            return value;
        }
        let mut keys = self.project.access_path(at);
        if let (Some(last), Some(key)) = (keys.last_mut(), at.positional().next()) {
            *last = key.text().unwrap_or_default();
        }
        if !keys.iter().rev().skip(1).any(|name| NAMES.config_words.in_name(name)) {
            return value;
        }
        let language = self.project.language(at.code);
        let keys: Vec<String> = keys
            .into_iter()
            .map(|key| language.and_then(|language| language.field_read_by(key)).unwrap_or(key.into()))
            .collect();
        let found = self.configured(&keys.iter().map(String::as_str).collect::<Vec<_>>(), at);
        found.unwrap_or(value)
    }

    /// The prose or path that the project's config documents hold under keys that end like `keys`.
    fn configured(&mut self, keys: &[&str], at: Node<'a>) -> Option<V> {
        let last = keys.last().filter(|last| self.reach == Reach::Callers && last.len() > 1 && !last.contains('*'))?;
        let mut word = Word::of(last.rsplit('-').next().unwrap_or(last));
        let workspace = self.project.workspace;
        let is_document =
            |file: &crate::workspace::File| matches!(file.kind, Kind::Data(_)) && !NAMES.is_in_docs(&file.path);
        let documents_with = |word: Word| {
            let find =
                || workspace.mentioning_near(word, workspace.loadable(), at.code.path(), MAX_DOCUMENTS, is_document);
            self.project.about(at.code.file).documents.get(word, find)
        };
        let mut files = documents_with(word);
        // A key with hyphens is several words in a document.
        if let Some(tail) = words::split(last).last().filter(|tail| files.is_empty() && Word::of(tail) != word) {
            word = Word::of(tail);
            files = documents_with(word);
        }
        files.retain(|&file| workspace.file(file).words.has(word, Uses::DEFINED));
        let mut found: Vec<(usize, Node<'a>)> = Vec::new();
        for top in files.into_iter().filter_map(|file| self.project.top(file)) {
            let texts = self.project.about(top.file).settings.get((), || {
                let mut texts = Settings::default();
                collect_settings(top.node(top.unit.content), &mut Vec::new(), &mut texts);
                texts
            });
            let matched = |above: &[Word]| keys.iter().filter(|key| above.contains(&Word::of(key))).count();
            found.extend(texts.get(&Word::of(last)).into_iter().flatten().map(|(above, node)| (matched(above), *node)));
        }
        found.retain(|(_, node)| {
            node.text().is_some_and(|text| names_text_file(text) || self.project.lexicon.addresses_model(text))
        });
        let best = found.iter().map(|&(matched, _)| matched).max()?;
        let cases = found
            .iter()
            .filter(|(matched, _)| *matched == best)
            .map(|&(_, node)| (node, self.eval(node, ROOT)))
            .collect();
        Some(self.cases(cases, false))
    }
}

/// The names under which samples of text files may be checked in.
fn samples_of(patterns: &[String]) -> Vec<String> {
    let names = patterns.iter().map(|pattern| paths::name_of(pattern));
    let mut names: Vec<&str> = names.filter(|name| names_text_file(name) && !name.contains('*')).collect();
    names.sort_unstable();
    names.dedup();
    let spellings = |(stem, ending): (&str, &str), word: &str| {
        [format!("{word}_{stem}.{ending}"), format!("{stem}_{word}.{ending}"), format!("{stem}.{word}.{ending}")]
    };
    let names = names.into_iter().take(MAX_SAMPLED).filter_map(|name| name.rsplit_once('.'));
    names.flat_map(|name| NAMES.sample_words.iter().flat_map(move |word| spellings(name, word))).collect()
}

pub fn names_text_file(text: &str) -> bool {
    text.len() <= MAX_PATTERN_BYTES
        && text.contains('.')
        && !text.contains([' ', '\n'])
        && matches!(Kind::of(paths::name_of(text)), Some(Kind::Text | Kind::PromptFile))
}

/// The long texts and the paths in a document, by their last key, each with all the keys above it.
pub type Settings<'a> = FxHashMap<Word, Vec<(Vec<Word>, Node<'a>)>>;

fn collect_settings<'a>(node: Node<'a>, above: &mut Vec<Word>, settings: &mut Settings<'a>) {
    match (node.expr(), above.last()) {
        (Expr::Choice(ids) | Expr::List(ids), _) => {
            ids.iter().for_each(|&id| collect_settings(node.at(id), above, settings))
        }
        (Expr::Text(literal), Some(&key)) if literal.text().len() >= FRAGMENT || names_text_file(literal.text()) => {
            settings.entry(key).or_default().push((above.clone(), node));
        }
        _ => {}
    }
    for entry in node.expr().entries() {
        let depth = above.len();
        above.extend(entry.key.as_deref().unwrap_or_default().split('.').map(Word::of));
        collect_settings(node.at(entry.value), above, settings);
        above.truncate(depth);
    }
}

fn product(heads: &[String], tails: &[String]) -> Vec<String> {
    heads.iter().flat_map(|head| tails.iter().map(move |tail| format!("{head}{tail}"))).take(MAX_PATTERNS).collect()
}
