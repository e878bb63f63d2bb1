//! The part of a dangerous call's arguments that decides what it does.

use super::super::evaluator::Evaluator;
use super::super::node::Node;
use super::super::value::{Edit, V, Value};
use super::Sink;
use crate::catalog::names::NAMES;
use crate::ir::Expr;
use crate::prompt::placeholders;

/// How many values are looked through for the pieces of one text, template or list of tools.
pub(super) const MAX_VALUES: usize = 200;

pub(super) fn has_fixed_host(url: Node) -> bool {
    let Expr::Concat(pieces) = url.behind_variables().expr() else { return false };
    pieces.first().and_then(|&first| url.at(first).text()).is_some_and(|start| !is_before_host(start))
}

fn is_before_host(start_of_url: &str) -> bool {
    start_of_url.is_empty() || start_of_url.ends_with("//")
}

impl<'a> Evaluator<'_, 'a> {
    /// The written pieces of a text, or the first few of a long one.
    pub(super) fn written_pieces(&mut self, text: V) -> Vec<&'a str> {
        let (mut pending, mut pieces) = (vec![text], Vec::new());
        for _ in 0..MAX_VALUES {
            let Some(value) = pending.pop() else { break };
            match self[value] {
                Value::Literal(node) => pieces.extend(node.text()),
                Value::Record(..) | Value::Object { .. } => {}
                _ => pending.extend(self.operands(value)),
            }
        }
        pieces
    }

    pub(super) fn is_markup(&mut self, text: V) -> bool {
        self.written_pieces(text).iter().any(|piece| piece.contains("</"))
    }

    /// The values among a sink's arguments that decide what it does.
    pub(super) fn exposed(&mut self, sink: Sink, args: Vec<V>) -> Vec<V> {
        match sink {
            Sink::Shell => {
                let mut vector = Vec::new();
                args.into_iter().for_each(|arg| self.flatten(arg, &mut vector));
                // Past the program's name, arguments are data, unless a flag makes them a script.
                let is_flag = |&item: &V| {
                    self.fixed_text(item).is_some_and(|text| NAMES.shell_flags.iter().any(|flag| flag == text))
                };
                let runs_scripts = vector.first().is_some_and(|&program| {
                    self.fixed_text(program).is_none_or(|name| NAMES.interpreters.in_name(name))
                });
                let script =
                    vector.iter().position(is_flag).filter(|_| runs_scripts).and_then(|flag| vector.get(flag + 1));
                let is_bare_name = |&program: &V| self.fixed_text(program).is_some_and(|name| !name.contains(' '));
                let command_line =
                    vector.get(1).filter(|_| runs_scripts && vector.len() == 2 && is_bare_name(&vector[0]));
                vector.first().into_iter().chain(script).chain(command_line).copied().collect()
            }
            Sink::Url => self.openings(args),
            _ => {
                let options: Vec<V> = args.iter().flat_map(|&arg| self.options(arg)).collect();
                // In a record, only the text is a query or a path. The rest are bound values.
                if options.iter().any(|&option| matches!(self[option], Value::Record(..))) && sink != Sink::Mail {
                    let texts = options.into_iter().filter(|&option| !matches!(self[option], Value::Record(node, _) if node.entry(|key| NAMES.content_keys.has(key)).is_none()));
                    return texts.collect::<Vec<_>>().into_iter().map(|option| self.as_text(option)).collect();
                }
                if sink == Sink::Query { args.into_iter().flat_map(|arg| self.unescaped(arg)).collect() } else { args }
            }
        }
    }

    /// A query, or only the rest of its pieces if some stand escaped between quotes.
    fn unescaped(&self, query: V) -> Vec<V> {
        let [only] = self.options(query)[..] else { return vec![query] };
        let Value::Concat(pieces) = &self[only] else { return vec![query] };
        let (mut is_quoted, mut rest) = (false, pieces.clone());
        rest.retain(|&piece| {
            is_quoted ^= self.fixed_text(piece).is_some_and(|text| text.matches('\'').count() % 2 == 1);
            !(is_quoted && self.is_escaped(piece))
        });
        if rest.len() < pieces.len() { rest } else { vec![query] }
    }

    /// Whether the last thing done to a text is to escape or drop its quotes.
    fn is_escaped(&self, mut text: V) -> bool {
        loop {
            text = match self[text] {
                Value::Via(call, _) if NAMES.escape_words.in_name(call.callee_name()) => return true,
                Value::Via(_, inner) => inner,
                Value::Edit { edit: Edit::Replace { old, .. }, .. } => return self.fixed_text(old) == Some("'"),
                _ => return false,
            };
        }
    }

    /// The items of an argument vector, in order. What is no list is one item.
    fn flatten(&mut self, value: V, vector: &mut Vec<V>) {
        let inner = if let Value::Splice(inner) = self[value] { inner } else { value };
        let options = self.options(inner);
        match options.first().map(|&option| self[option].clone()) {
            Some(Value::List(items)) if options.iter().all(|&option| matches!(self[option], Value::List(_))) => {
                self.nested(|this| items.into_iter().for_each(|item| this.flatten(item, vector)));
            }
            // A context or an options object is no part of the command.
            Some(Value::Parameter(node)) if self.project.is_filled_by_framework(node) => {}
            Some(Value::Hole { at, .. })
                if NAMES.context_parameters.has(self.project.access_path(at).first().unwrap_or(&""))
                    && vector.is_empty() => {}
            _ => vector.push(value),
        }
    }

    /// The values that may name the host of a URL.
    fn openings(&mut self, mut pending: Vec<V>) -> Vec<V> {
        let mut openings = Vec::new();
        for _ in 0..MAX_VALUES {
            let Some(value) = pending.pop() else { break };
            let options = self.options(value);
            if options.iter().all(|&option| {
                !matches!(self[option], Value::Concat(_) | Value::Edit { .. } | Value::Record(..) | Value::Splice(_))
            }) {
                openings.push(value);
                continue;
            }
            for option in options {
                match self[option].clone() {
                    Value::Concat(pieces) => pending
                        .extend(pieces.into_iter().find(|&piece| !self.fixed_text(piece).is_some_and(is_before_host))),
                    Value::Edit { text, edit: Edit::Fill(style, args) } => {
                        let template = self.fixed_text(text).unwrap_or_default();
                        let first = placeholders::find(template, style)
                            .into_iter()
                            .next()
                            .filter(|first| is_before_host(&template[..first.range.start]));
                        pending.push(first.and_then(|first| self.filling(&first, &args, None)).unwrap_or(text));
                    }
                    Value::Edit { text: inner, .. } | Value::Splice(inner) => pending.push(inner),
                    Value::Record(node, frame) => {
                        pending.extend(node.entry(|key| key == "url").map(|url| self.eval(url, frame)))
                    }
                    _ => openings.push(option),
                }
            }
        }
        openings
    }
}
