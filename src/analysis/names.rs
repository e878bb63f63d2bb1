//! Evaluates names: variables that are bound elsewhere, imports and declared types.

use super::access::type_names;
use super::evaluator::{Evaluator, ROOT, Reach};
use super::node::{Class, Node};
use super::value::{FrameId, NOTHING, V, Value, Values};
use crate::ir::{Expr, Id, Name};
use crate::source::words::is_word_byte;
use crate::syntax::{DEFAULT_EXPORT, Language};
use crate::workspace::FileId;

/// How many modules one name may be re-exported through.
const MAX_REEXPORTS: usize = 64;

impl<'a> Evaluator<'_, 'a> {
    pub(super) fn free_variable(&mut self, node: Node<'a>, name: &'a str, frame: FrameId) -> V {
        self.look_up(node, name, frame).unwrap_or_else(|| self.hole(node, []))
    }

    fn look_up(&mut self, node: Node<'a>, name: &'a str, frame: FrameId) -> Option<V> {
        let outer_functions = std::iter::successors(node.enclosing(), |function| function.enclosing()).skip(1);
        let mut locals = outer_functions.filter_map(Node::as_function).flat_map(|function| &function.locals);
        if let Some(&(_, value)) = locals.find(|(local, _)| **local == *name) {
            return Some(self.eval(node.at(value), frame));
        }
        if node.enclosing().is_none() || self.project.language(node.code).is_some_and(Language::has_implicit_this) {
            for (depth, class) in std::iter::successors(node.class(), |class| class.outer()).take(8).enumerate() {
                let this = if depth == 0 { self.this(node, frame) } else { self.any_object(class) };
                if class.name() != name
                    && let Some(member) = self.member_of(this, name, node)
                {
                    return Some(member);
                }
            }
        }
        self.export(node.code.file, name, node, &mut Vec::new()).or_else(|| {
            let shared = self.project.shared_names(node.code, name);
            self.any_of(&shared).or_else(|| self.bare_module(node.code.file, name))
        })
    }

    /// A module that a path starts with, where that needs no import.
    fn bare_module(&mut self, from: FileId, name: &str) -> Option<V> {
        let file = self.project.workspace.file(from);
        let is_module = file.kind.language().is_some_and(Language::has_bare_modules)
            && file.imports().any(|module| module == name)
            && !self.project.imported(from, name).is_empty();
        is_module.then(|| self.add(Value::Module { from, name: name.into() }))
    }

    fn any_of(&mut self, nodes: &[Node<'a>]) -> Option<V> {
        let values: Values = nodes.iter().map(|&node| self.eval(node, ROOT)).collect();
        (!values.is_empty()).then(|| self.choice(values))
    }

    /// What a file defines under a name, or takes from a module whose every name it imports.
    fn export(&mut self, file: FileId, name: &str, at: Node<'a>, seen: &mut Vec<FileId>) -> Option<V> {
        if seen.contains(&file) {
            return None;
        }
        // A package may import its own submodule, and then the name is being worked out already.
        let defined = self.project.globals(file, name);
        let value = self.any_of(&defined).filter(|&value| value != NOTHING);
        if value.is_some() || defined.iter().any(|node| node.id != Id::NOTHING) {
            return value;
        }
        let is_worth_parsing = file == at.code.file || self.project.workspace.file(file).may_have_wildcard;
        let top = (is_worth_parsing && seen.len() < MAX_REEXPORTS).then(|| self.project.top(file)).flatten()?;
        seen.push(file);
        top.unit.wildcards.iter().find_map(|&wildcard| {
            let source = self.eval(top.node(wildcard), ROOT);
            self.options(source).into_iter().find_map(|source| match self[source].clone() {
                Value::Module { from, name: module } => {
                    let files = self.project.imported(from, &module);
                    files.iter().find_map(|&other| self.export(other, name, at, seen))
                }
                _ => self.member_of(source, name, at),
            })
        })
    }

    /// A module, or the content of a file that is no code.
    pub(super) fn import(&mut self, node: Node<'a>, name: &str) -> V {
        let files = self.project.imported(node.code.file, name);
        let data = files.first().filter(|&&file| self.project.workspace.file(file).kind.language().is_none());
        match data.and_then(|&file| self.content_of(file)) {
            Some(content) => content,
            None => self.add(Value::Module { from: node.code.file, name: name.into() }),
        }
    }

    pub(super) fn content_of(&mut self, file: FileId) -> Option<V> {
        let top = (self.reach == Reach::Callers).then(|| self.project.top(file)).flatten()?;
        Some(self.eval(top.node(top.unit.content), ROOT))
    }

    pub(super) fn module_member(&mut self, module: V, name: &str, at: Node<'a>) -> V {
        let Value::Module { from, name: path } = self[module].clone() else { return NOTHING };
        let files = self.project.imported(from, &path);
        if let Some(value) = files.iter().find_map(|&file| self.export(file, name, at, &mut Vec::new())) {
            return value;
        }
        let language = self.project.workspace.file(from).kind.language();
        if let Some(separator) = language.and_then(Language::submodule_separator) {
            let separator = if path.ends_with(separator) { "" } else { separator };
            return self.add(Value::Module { from, name: Name::from_iter([&path, separator, name]) });
        }
        // A module and its default export stand in for each other.
        match files.first() {
            Some(&file) if name != DEFAULT_EXPORT => match self.export(file, DEFAULT_EXPORT, at, &mut Vec::new()) {
                Some(default) => self.field(default, name, at),
                None => self.hole(at, []),
            },
            _ => module,
        }
    }

    /// The class of the project that a type, as written at a place, stands for or holds.
    pub fn class_of_type(&mut self, written: &'a str, at: Node<'a>) -> Option<Class<'a>> {
        let is_class_name = |name: &&str| {
            name.rsplit('.').next().is_some_and(|last| last.starts_with(char::is_uppercase) || last != *name)
        };
        type_names(written).filter(is_class_name).take(6).find_map(|qualified| {
            let mut names = qualified.split('.');
            let first = self.look_up(at, names.next()?, ROOT)?;
            let value = names.fold(first, |value, name| self.field(value, name, at));
            self.options(value)
                .into_iter()
                .find_map(|option| if let Value::Class(class) = self[option] { Some(class) } else { None })
        })
    }

    /// A declared type, or the type with arguments that it is another name for.
    pub(super) fn spelt_out(&mut self, written: &'a str, at: Node<'a>) -> &'a str {
        let is_name = written.starts_with(char::is_uppercase) && written.bytes().all(is_word_byte);
        let value = is_name.then(|| self.look_up(at, written, ROOT)).flatten();
        let inner = |&value: &V| if let Value::Via(_, inner) = self[value] { Some(inner) } else { None };
        let places = std::iter::successors(value, inner).filter_map(|value| self.place_of(value));
        let mut texts =
            places.filter_map(|node| node.code.module.source.text.get(node.code.unit.span(node.id).range()));
        texts.find(|text| text.ends_with(']')).unwrap_or(written)
    }

    /// An object of the class, made anywhere.
    pub fn any_object(&mut self, class: Class<'a>) -> V {
        self.object(class, false)
    }

    /// The same, where nothing but a declared type or a method's name says that it is one. Its fields are guesses.
    pub fn presumed_object(&mut self, class: Class<'a>) -> V {
        self.object(class, true)
    }

    fn object(&mut self, class: Class<'a>, is_presumed: bool) -> V {
        if let Some(&known) = self.memo.objects.get(&(class.key(), is_presumed)) {
            return known;
        }
        let object = self.add(Value::Object { class, made: None });
        self.memo.objects.insert((class.key(), is_presumed), object);
        object
    }

    pub(super) fn this(&mut self, node: Node<'a>, frame: FrameId) -> V {
        if matches!(node.expr(), Expr::Super) {
            let bases = node.class().map(|class| self.project.bases(class)).unwrap_or_default();
            let bases: Vec<V> = bases.into_iter().map(|base| self.add(Value::Class(base))).collect();
            return if bases.is_empty() { self.hole(node, []) } else { self.choice(bases) };
        }
        match (self.own_object(frame), node.class()) {
            (Some(this), _) => this,
            (None, Some(class)) => self.any_object(class),
            (None, None) => self.hole(node, []),
        }
    }

    pub(super) fn own_object(&self, frame: FrameId) -> Option<V> {
        let frames = std::iter::successors(Some(frame), |&frame| (frame != ROOT).then(|| self.frame(frame).closure));
        frames.into_iter().find_map(|frame| self.frame(frame).this)
    }
}
