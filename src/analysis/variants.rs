//! Reads a value as text, and tells apart the prompts that one value may be.

use rustc_hash::FxHashSet;

use super::calls::Need;
use super::evaluator::Evaluator;
use super::files::names_text_file;
use super::messages::is_user_role;
use super::node::{Node, NodeKey};
use super::value::{Edit, Fillings, NOTHING, V, Value, Values};
use crate::catalog::names::{NAMES, NameSet};
use crate::ir::Expr;
use crate::prompt::placeholders::{Key, Placeholder};
use crate::source::words::Word;

/// A text this long, in bytes, is a fragment of a prompt. A shorter one is a value that fills a hole.
pub const FRAGMENT: usize = 40;

/// One prompt among those that a value may be: the cases that it takes.
pub type Selection = Vec<NodeKey>;

impl<'a> Evaluator<'_, 'a> {
    /// What stands for a value where text is expected: a parameter's arguments, a function's
    /// result, a message's content, or the file that a path names.
    pub fn as_text(&mut self, value: V) -> V {
        if let Some(&known) = self.memo.texts.get(&value) {
            return known;
        }
        self.memo.texts.insert(value, NOTHING);
        let text = match self[value] {
            Value::Parameter(parameter) => self.arguments_of(parameter, Need::Value),
            Value::Later(..) => self.now(value),
            Value::Function { node, .. } => self.apply(value, None, None, node),
            Value::Record(node, frame) => match node.entry(|key| NAMES.content_keys.has(key)) {
                _ if has_other_role(node) || node.values().next().is_none() => NOTHING,
                Some(content) => self.eval(content, frame),
                None => self.hole(node, [value]),
            },
            Value::Object { made: Some((call, frame)), .. } => {
                match call.entry(|key| NAMES.content_keys.has(key)).or_else(|| wrapped_text(call)) {
                    Some(content) if !has_other_role(call) => self.eval(content, frame),
                    _ => self.hole(call, []),
                }
            }
            _ => value,
        };
        self.memo.texts.insert(value, text);
        text
    }

    /// A whole prompt that is nothing but the path of a text file means that file.
    pub fn or_file(&mut self, value: V) -> V {
        self.map(value, &mut |this, value| match this[value] {
            Value::Literal(node) => {
                let path = node.text().filter(|text| names_text_file(text));
                path.and_then(|path| this.contents_at(&[path.to_owned()], node))
                    .map_or(value, |content| this.via(node, content))
            }
            _ => value,
        })
    }

    /// The values whose text may be part of this one's.
    pub fn operands(&mut self, value: V) -> Values {
        match &self[value] {
            Value::Concat(items) | Value::List(items) => items[..].into(),
            Value::Choice(options) => options.clone(),
            Value::Cases { cases, .. } => cases.iter().map(|&(_, case)| case).collect(),
            Value::Splice(inner) | Value::Via(_, inner) | Value::Validated(inner, _) => [*inner].into(),
            Value::Edit { text, edit: Edit::Replace { new, .. } } => [*text, *new].into(),
            Value::Edit { text, edit: Edit::Fill(_, args) } => {
                [*text].into_iter().chain(args.all.iter().copied()).collect()
            }
            Value::Edit { text, .. } => [*text].into(),
            _ => Some(self.as_text(value)).filter(|&text| text != value).into_iter().collect(),
        }
    }

    /// The length of the longest literal in a value's text.
    pub fn weight(&mut self, value: V) -> usize {
        let value = self.end_of(value);
        if let Value::Literal(node) = self[value] {
            return node.text().map_or(1, |text| text.trim().len());
        }
        if let Some(known) = self.memo.weights.get(value) {
            return known;
        }
        self.memo.weights.insert(value, 0);
        let heaviest = self.nested(|this| this.operands(value).into_iter().map(|operand| this.weight(operand)).max());
        self.memo.weights.insert(value, heaviest.flatten().unwrap_or(0));
        heaviest.flatten().unwrap_or(0)
    }

    /// What fills a placeholder: an argument, or the part of one that it reads.
    pub fn filling(&mut self, placeholder: &Placeholder, args: &Fillings, template: Option<Node<'a>>) -> Option<V> {
        let whole = self.argument_for(&placeholder.key, args)?;
        let Some(at) = self.place_of(whole).or(template) else { return Some(whole) };
        let read = |base: V, name: &&str| match name.parse() {
            Ok(position) => self.item(base, position, at),
            Err(_) => self.field(base, name, at),
        };
        Some(placeholder.fields.iter().fold(whole, read))
    }

    pub fn argument_for(&mut self, key: &Key, args: &Fillings) -> Option<V> {
        match *key {
            Key::Escape | Key::LineBreak => None,
            Key::Position(position) => args.positional.get(position).copied(),
            Key::Name(wanted) => args.named.get(&Word::of(wanted)).copied().or_else(|| {
                let record = *args.positional.last()?;
                let record = if let Value::Splice(inner) = self[record] { inner } else { record };
                let at = self.place_of(record)?;
                Some(self.field(record, wanted, at))
            }),
        }
    }

    /// The case that a selection takes, if it takes one of these.
    pub fn selected(&mut self, value: V, selection: &[NodeKey]) -> Option<V> {
        let Value::Cases { cases, .. } = &self[value] else { return None };
        if let [(_, only)] = cases[..] {
            return Some(only);
        }
        let cases = cases.clone();
        let by_tag = self
            .memo
            .cases
            .entry(value)
            .or_insert_with(|| cases.iter().map(|&(tag, case)| (tag.key(), case)).collect());
        selection.iter().find_map(|tag| by_tag.get(tag).copied())
    }

    /// One selection for each caller, table entry or file that gives the value a text of its own.
    /// Only the heaviest cases split a prompt, so selections add up and never multiply.
    pub fn selections(&mut self, value: V) -> Vec<Selection> {
        let mut selections = Vec::new();
        let mut seen = FxHashSet::default();
        let whole = self.weight(value);
        let mut pending = vec![(value, Selection::new())];
        while let Some((value, selection)) = pending.pop() {
            let heaviest = self.heaviest_cases(value, &selection);
            // A table that fills one place in a longer text gives that text its forms.
            let mut splits = |cases: V| {
                let least = if matches!(self[cases], Value::Cases { are_users: true, .. }) {
                    FRAGMENT.min(whole)
                } else {
                    self.weight(value)
                };
                self.weight(cases) >= least.max(1)
            };
            match heaviest.filter(|&cases| splits(cases)).map(|cases| (cases, self[cases].clone())) {
                Some((id, Value::Cases { cases, .. })) if seen.insert(id) => {
                    pending
                        .extend(cases.iter().rev().map(|&(tag, case)| (case, [&selection[..], &[tag.key()]].concat())));
                }
                // These cases have each been taken by way of another caller.
                Some((id, _)) if self.weight(id) == whole => {}
                _ => selections.push(selection),
            }
        }
        selections
    }

    fn heaviest_cases(&mut self, value: V, selection: &[NodeKey]) -> Option<V> {
        let (mut found, mut pending, mut seen) = (Vec::new(), vec![value], FxHashSet::default());
        let mut selection = selection.to_vec();
        while let Some(value) = pending.pop().map(|value| self.end_of(value)) {
            match (self.selected(value, &selection), &self[value]) {
                _ if !seen.insert(value) => {}
                // One turn is enough to keep the items of a loop from splitting the prompt.
                (_, &Value::Edit { text, edit: Edit::Select(case) }) => {
                    selection.extend((!seen.contains(&text)).then_some(case));
                    pending.push(text);
                }
                (Some(case), _) => pending.push(case),
                (None, Value::Cases { .. }) => found.push(value),
                (None, _) => pending.extend(self.operands(value)),
            }
        }
        found.into_iter().max_by_key(|&cases| self.weight(cases))
    }
}

pub fn has_other_role(message: Node) -> bool {
    let role = (!message.is_table()).then(|| message.entry(|key| key.eq_ignore_ascii_case("role"))).flatten();
    role.is_some_and(|role| is_user_role(role) || role.text().is_some_and(|role| NAMES.other_roles.has(role)))
}

/// The argument that an object stands for: its only one, or the last of a message or a prompt.
fn wrapped_text(call: Node) -> Option<Node> {
    let holds_text = |names: &NameSet| names.in_name(call.callee_name());
    call.positional().last().filter(|last| {
        call.positional().count() == 1
            || matches!(last.behind_variables().expr(), Expr::Text(_) | Expr::Concat(_))
            || [&NAMES.message_words, &NAMES.prompt_words, &NAMES.template_words].into_iter().any(holds_text)
    })
}
