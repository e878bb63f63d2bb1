//! Context objects that code builds and hands to a model call.

use super::super::calls::Need;
use super::super::evaluator::{Evaluator, ROOT, Reach};
use super::super::node::{Code, Node};
use super::super::project::Project;
use super::super::value::{FrameId, Origin, V, Value};
use super::summary::{body_of, dependents};
use super::{Flow, Sink};
use crate::catalog::models::Role;
use crate::ir::{Data, DataValue, Expr, Id, Member};

/// How many values of one object are read. The rest count as known only at run time.
const MAX_VALUES: usize = 10_000;

/// The objects, and the flows of a request's body into them.
pub fn contexts_in<'a>(project: &Project<'a>, code: Code<'a>) -> (Vec<Data>, Vec<Flow>) {
    let (mut objects, mut flows) = (Vec::new(), Vec::new());
    for (call, entry) in project.calls_with_role(code, Role::Context) {
        for arg in call.select_all(&entry.pattern.args) {
            let mut evaluator = Evaluator::new(project, Reach::Callers);
            let value = evaluator.eval(arg, ROOT);
            let mut reader = Reader { evaluator, copied: Vec::new(), budget: MAX_VALUES };
            for option in reader.alternatives(value) {
                reader.copied.push(option);
                objects.push(reader.data(option, arg));
            }
            let Reader { mut evaluator, mut copied, .. } = reader;
            copied.retain(|&value| matches!(evaluator[value], Value::Source(..) | Value::Hole { .. }));
            let trails = copied.into_iter().flat_map(|value| evaluator.trails(value, &[Origin::Request], false));
            let unvalidated =
                trails.filter(|trail| !trail.steps.iter().chain([&arg]).any(|&step| is_validated_in(project, step)));
            flows.extend(unvalidated.map(|trail| trail.flow(Sink::Context, arg, arg)));
        }
    }
    (objects, flows)
}

/// Whether the function that a node is in validates something made from the same source.
fn is_validated_in<'a>(project: &Project<'a>, node: Node<'a>) -> bool {
    let marked =
        dependents(node.code, body_of(node.code, node.enclosing()), &[node.behind_variables().id], |_, _| true);
    let mut calls = marked
        .iter()
        .map(|&id| node.at(id))
        .filter(|call| call.id != node.id && matches!(call.expr(), Expr::Call { .. }));
    calls.any(|call| project.has_role(call, Role::Check))
}

struct Reader<'p, 'a> {
    evaluator: Evaluator<'p, 'a>,
    /// Values that are taken in whole, keys and all.
    copied: Vec<V>,
    budget: usize,
}

impl<'a> Reader<'_, 'a> {
    /// What a value may be, with each caller's argument in place of a parameter.
    fn alternatives(&mut self, value: V) -> Vec<V> {
        let (mut pending, mut found) = (self.evaluator.options(value), Vec::new());
        while let Some(option) = pending.pop().filter(|_| self.budget > 0) {
            self.budget -= 1;
            if let Value::Parameter(parameter) = self.evaluator[option] {
                let arguments = self.evaluator.arguments_of(parameter, Need::Value);
                pending.extend(self.evaluator.options(arguments));
            } else {
                found.push(option);
            }
        }
        found
    }

    fn data(&mut self, value: V, at: Node<'a>) -> Data {
        let value = self.evaluator.now(value);
        let options = self.evaluator.options(value);
        let only = options.first().copied().filter(|_| options.len() == 1 && self.budget > 0);
        self.budget = self.budget.saturating_sub(1);
        let at =
            only.and_then(|only| self.evaluator.place_of(only)).filter(|node| node.id != Id::NOTHING).unwrap_or(at);
        let value = match only.map(|only| (only, self.evaluator[only].clone())) {
            _ if !self.evaluator.descend() => return Data { location: at.location(), value: DataValue::Unknown },
            Some((_, Value::Literal(node))) => scalar(node),
            Some((_, Value::List(items)))
                if items.iter().all(|&item| !matches!(self.evaluator[item], Value::Splice(_))) =>
            {
                DataValue::List(items.into_iter().map(|item| self.data(item, at)).collect())
            }
            Some((_, Value::Record(node, frame))) => {
                let mut members = Vec::new();
                let open = self.members(node, frame, &mut members);
                DataValue::Map { members, open }
            }
            Some((source, Value::Source(..))) => {
                self.copied.extend((at.as_parameter().is_none() && at.positional().next().is_none()).then_some(source));
                DataValue::Unknown
            }
            _ => DataValue::Unknown,
        };
        self.evaluator.ascend();
        Data { location: at.location(), value }
    }

    /// Adds a record's entries, a later one in place of an earlier. Says whether it may have more.
    fn members(&mut self, record: Node<'a>, frame: FrameId, members: &mut Vec<Member>) -> bool {
        let mut open = false;
        for entry in record.expr().entries() {
            let node = record.at(entry.value);
            let value = self.evaluator.eval(node, frame);
            match (entry.key.as_deref(), &self.evaluator[value]) {
                (Some(key), _) if !entry.is_computed => {
                    let key_location = record.code.module.source.at(entry.key_span);
                    let is_null = node.id == Id::NOTHING;
                    let data = if is_null {
                        Data { location: key_location.clone(), value: DataValue::Null }
                    } else {
                        self.data(value, node)
                    };
                    members.retain(|member| member.key != key);
                    members.push(Member { key: key.to_owned(), key_location, data });
                }
                (None, &Value::Splice(inner)) => {
                    let options = self.alternatives(inner);
                    open |= options.len() != 1;
                    for option in options {
                        open |= match self.evaluator[option].clone() {
                            Value::Record(node, frame) if self.evaluator.descend() => {
                                let open = self.members(node, frame, members);
                                self.evaluator.ascend();
                                open
                            }
                            _ => {
                                self.copied.push(option);
                                true
                            }
                        };
                    }
                }
                _ => open = true,
            }
        }
        open
    }
}

fn scalar(node: Node) -> DataValue {
    match node.expr() {
        Expr::Text(literal) => DataValue::Text((**literal).clone()),
        Expr::Bool(flag) => DataValue::Bool(*flag),
        Expr::Number(number) if number.fract() == 0.0 => DataValue::Number((*number as i64).into()),
        Expr::Number(number) => serde_json::Number::from_f64(*number).map_or(DataValue::Unknown, DataValue::Number),
        _ => DataValue::Unknown,
    }
}
