//! What a class defines: its members, its constructors, and what its methods write to its fields.

use rustc_hash::FxHashMap;

use super::cache::Nodes;
use super::node::{Class, Code, Node};
use super::project::Project;
use crate::ir::{Expr, Function, FunctionKind};
use crate::source::words::Word;
use crate::syntax::Language;

impl<'a> Project<'a> {
    /// The class as each file that adds to it, and that mentions a member, defines it.
    fn class_pieces(&self, class: Class<'a>, member: &str) -> Vec<Class<'a>> {
        let mut pieces = vec![class];
        if self.language(class.code).is_some_and(Language::splits_classes) {
            let member = Word::of(member);
            let files = self.beside(class.code, Word::of(class.name()), |file| file.words.contains(&member));
            let others = files.into_iter().filter(|&file| file != class.code.file);
            pieces.extend(others.filter_map(|file| self.top(file)?.class_named(class.name())));
        }
        pieces
    }

    /// The methods and initial values that a class defines under a name, without its bases.
    pub fn members(&self, class: Class<'a>, name: &str) -> Vec<Node<'a>> {
        let members = self.own_members(class, name);
        if !members.is_empty() {
            return members;
        }
        self.class_pieces(class, name).into_iter().skip(1).flat_map(|piece| self.own_members(piece, name)).collect()
    }

    pub fn own_members(&self, piece: Class<'a>, name: &str) -> Vec<Node<'a>> {
        let fields = piece.definition.fields_named(name);
        let values = fields.filter_map(|field| Some(piece.code.node(field.value?)));
        values.chain(piece.code.deferred(Some(piece.name()), name)).collect()
    }

    /// What the methods of a class write to one of its fields.
    pub fn field_stores(&self, class: Class<'a>, name: &str) -> Nodes<'a> {
        self.about(class.code.file).stores.get((class.key(), name.into()), || self.find_stores(class, name))
    }

    fn find_stores(&self, class: Class<'a>, name: &str) -> Vec<Node<'a>> {
        let mut values = Vec::new();
        for piece in self.class_pieces(class, name) {
            let of_file =
                self.about(piece.code.file).stores_by_class.get(name.into(), || self.own_stores(piece.code, name));
            values.extend(of_file.get(class.name()).into_iter().flatten());
        }
        values
    }

    /// What the methods in a file write to a field of their own object, by the name of their class.
    fn own_stores(&self, file: Code<'a>, name: &str) -> FxHashMap<&'a str, Vec<Node<'a>>> {
        let implicit = self.language(file).is_some_and(Language::has_implicit_this);
        let mut by_class: FxHashMap<&str, Vec<Node>> = FxHashMap::default();
        for code in file.siblings_writing(name, true) {
            for store in code.unit.stores_to(name) {
                let on_this = store.base.map_or(implicit, |base| matches!(code.unit[base], Expr::This));
                let value = code.node(store.value);
                if let Some(owner) = value.class().filter(|_| on_this) {
                    by_class.entry(owner.name()).or_default().push(value);
                }
            }
        }
        by_class
    }

    pub fn constructors(&self, class: Class<'a>) -> Nodes<'a> {
        self.about(class.code.file).constructors.get(class.key(), || {
            let members = class.definition.fields.iter().filter_map(|field| Some(class.code.node(field.value?)));
            let deferred = class.code.module.constructor_parts(class.name());
            let all = members.chain(deferred.filter_map(|part| class.code.sibling(part).own_function()));
            let is_constructor = |function: &Function| function.kind == FunctionKind::Constructor;
            all.filter(|node| node.as_function().is_some_and(is_constructor)).collect::<Vec<_>>()
        })
    }
}
