//! Evaluates calls into libraries, by what the catalog says that they do.

use super::evaluator::{Evaluator, ROOT};
use super::node::Node;
use super::value::{Edit, Fillings, FrameId, NOTHING, V, Value, Values};
use crate::catalog::models::{Arg, Entry, Role};
use crate::catalog::names::NAMES;
use crate::ir::{Expr, Placeholders, Test};

impl<'a> Evaluator<'_, 'a> {
    pub(super) fn library_call(&mut self, node: Node<'a>, frame: FrameId, entries: &[&'a Entry]) -> V {
        if let Some(value) = entries.iter().find_map(|entry| self.operation(node, frame, entry)) {
            return value;
        }
        let receiver = node.receiver().map(|receiver| self.eval(receiver, frame));
        if let Some(field) = receiver.and_then(|receiver| self.read_by_getter(node, receiver)) {
            return field;
        }
        // A method of the project's own object does not give back all that the object holds.
        let is_object = |this: &Self, option: V| {
            matches!(this[option], Value::Object { .. })
                || matches!(this[option], Value::Record(node, _) if node.callee().is_some())
        };
        let mut from: Values = receiver
            .filter(|&receiver| !self.each_option(receiver).any(|option| is_object(self, option)))
            .into_iter()
            .collect();
        for entry in entries.iter().filter(|entry| entry.role == Role::Carry) {
            let args = if entry.pattern.args.is_empty() {
                node.select(&Arg::All)
            } else {
                node.select_all(&entry.pattern.args)
            };
            from.extend(args.into_iter().map(|arg| self.eval(arg, frame)));
        }
        from.retain(|&input| !self.is_inert(input));
        self.add(Value::Hole { at: node, frame, from })
    }

    fn read_by_getter(&mut self, call: Node<'a>, receiver: V) -> Option<V> {
        let name = self
            .project
            .language(call.code)?
            .field_read_by(call.callee_name())
            .filter(|_| call.values().next().is_none())?;
        let field = self.field(receiver, &name, call);
        Some(self.or_configured(field, call))
    }

    fn operation(&mut self, node: Node<'a>, frame: FrameId, entry: &Entry) -> Option<V> {
        let args = &entry.pattern.args;
        let first = || node.select_all(args).first().copied();
        let nth = |this: &mut Self, index: usize| Some(this.eval(*node.select(args.get(index)?).first()?, frame));
        let all = |this: &mut Self, skipped: usize| -> Vec<V> {
            node.select_all(args.get(skipped..).unwrap_or_default())
                .into_iter()
                .map(|arg| this.eval(arg, frame))
                .collect()
        };
        let edit = match entry.role {
            // A name such as `getText` or `getString` reads what it is called on, if that is data.
            Role::Same if !entry.is_builtin_operation() && self.is_called_on_data(node, frame) => return None,
            Role::Same if node.values().next().is_none() && first().is_none() => return Some(NOTHING),
            Role::Same if keeps_only_members(node) => {
                let items = self.eval(first()?, frame);
                return Some(self.guess(items));
            }
            Role::Same => return Some(self.eval(first()?, frame)),
            Role::Either => {
                let options: Values =
                    all(self, 0).into_iter().map(|option| self.result_if_function(option, None, node)).collect();
                return Some(self.choice(options));
            }
            Role::Concat => {
                let pieces = all(self, 0);
                return Some(self.concat(pieces));
            }
            Role::JoinPath => {
                let pieces = all(self, 0);
                return Some(self.path_of(node, pieces));
            }
            Role::List => {
                let items = all(self, 0);
                return Some(self.add(Value::List(items)));
            }
            Role::Element => {
                let items = nth(self, 0)?;
                return Some(self.element(items, node));
            }
            Role::Keys | Role::Pairs => {
                let table = nth(self, 0)?;
                return Some(self.map(table, &mut |this, table| this.listed(table, node, entry.role == Role::Pairs)));
            }
            Role::Map => {
                let (items, function) = (nth(self, 0)?, nth(self, 1)?);
                let item = self.element(items, node);
                return Some(self.result_if_function(function, Some(item), node));
            }
            Role::Lookup => {
                let key = nth(self, 1)?;
                // Given a class, it loads a row, and the next argument is the row's key and no default.
                if self.each_option(key).any(|option| matches!(self[option], Value::Class(_))) {
                    return Some(self.hole(node, []));
                }
                // The search behind the table may use up all the steps.
                let (defaults, table) = (all(self, 2), nth(self, 0)?);
                let found = self.index(table, key, node);
                let found = self.or_configured(found, node);
                return Some(self.choice([found].into_iter().chain(defaults)));
            }
            Role::Setting => {
                let key = nth(self, 0)?;
                let keys = self.patterns(key);
                let found = keys.iter().map(|key| self.setting(key, node)).collect();
                let options = [found, all(self, 1)].concat();
                return Some(self.choice(options));
            }
            Role::Load => {
                let path = self.eval(first()?, frame);
                return self.load(path, node);
            }
            Role::Validate => return self.validated(node, frame, first()?),
            Role::Trim => Edit::Trim,
            Role::Dedent => Edit::Dedent,
            Role::Join => {
                let edit = Edit::Join(nth(self, 1).unwrap_or(NOTHING));
                let text = self.unrolled(first()?, frame);
                return Some(self.add(Value::Edit { text, edit }));
            }
            Role::Replace => Edit::Replace { old: nth(self, 1)?, new: nth(self, 2)? },
            Role::FillBraces => self.fill(node, frame, first()?, Placeholders::Braces),
            Role::FillPercent => self.fill(node, frame, first()?, Placeholders::Percent),
            Role::FillNamed => self.fill(node, frame, first()?, Placeholders::Named),
            _ => return None,
        };
        let text = self.eval(first()?, frame);
        Some(self.add(Value::Edit { text, edit }))
    }

    fn is_called_on_data(&mut self, call: Node<'a>, frame: FrameId) -> bool {
        let receiver = call.receiver().map(|receiver| self.eval(receiver, frame));
        receiver.is_some_and(|receiver| {
            self.each_option(receiver).all(|option| matches!(self[option], Value::Source(..) | Value::Hole { .. }))
                && self.origins(receiver) != 0
        })
    }

    pub(super) fn fill(&mut self, call: Node<'a>, frame: FrameId, template: Node<'a>, style: Placeholders) -> Edit {
        let others = call.expr().entries().iter().filter(|entry| entry.value != template.id);
        let args = others.map(|entry| (entry.key.as_deref(), self.eval(call.at(entry.value), frame)));
        Edit::Fill(style, Fillings::of(args))
    }

    fn result_if_function(&mut self, value: V, item: Option<V>, at: Node<'a>) -> V {
        self.map(value, &mut |this, value| match (&this[value], item) {
            (Value::Function { .. }, _) => this.apply(value, None, item, at),
            (_, Some(item)) => this.hole(at, [item]),
            (_, None) => value,
        })
    }

    /// The one text that a value is, if it is written out.
    pub fn fixed_text(&self, value: V) -> Option<&'a str> {
        let mut options = self.each_option(value);
        match (self.literal(options.next()?)?, options.next()) {
            (Expr::Text(literal), None) => Some(literal.text()),
            _ => None,
        }
    }

    pub fn fixed_text_of(&mut self, node: Node<'a>) -> Option<&'a str> {
        let value = self.eval(node, ROOT);
        self.fixed_text(value)
    }
}

/// Whether a call filters a list by an allow-list, so that no outside text gets through.
fn keeps_only_members(call: Node) -> bool {
    let tests_membership = |test: Node| match (test.expr(), test.as_function()) {
        (Expr::Field { name, .. }, _) => NAMES.membership_methods.has(name),
        (_, Some(function)) => matches!(*test.at(function.result).expr(), Expr::Test(Test::In { item, .. })
            if function.parameters.first().is_some_and(|own| own.id == test.at(item).behind_variables().id)),
        _ => false,
    };
    NAMES.filtering_calls.has(call.callee_name()) && call.positional().next().is_some_and(tests_membership)
}
