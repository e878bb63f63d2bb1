//! From the validator's errors to one fault for each mistake.

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;
use rustc_hash::FxHashSet;

use super::documents::{IN_PLACE, find};
use super::effort::{self, Errors};
use super::instance::{Place, heading, to_json};
use super::violation::{Fault, Problem, Violation, is_slip_for, nearest, problem_of};
use super::{MAX_VIOLATIONS, Schema};
use crate::ir::{Data, DataValue};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    Exact,
    /// As the prompt tools read their files: an unknown key passes unless it is plainly a slip,
    /// and a choice may be in any letter case.
    Forgiving,
}

pub fn check(schema: &Schema, root: &Data, manner: Manner) -> Vec<Violation> {
    let unchecked = |cause: &str| {
        let message = format!("The value cannot be checked: {cause}");
        vec![Violation { location: heading(root), message, label: "not checked" }]
    };
    let wanted = match effort::affordable(&schema.documents, root) {
        Ok(wanted) => wanted,
        Err(cause) => return unchecked(cause),
    };
    let mut json = to_json(root);
    // The key that names the schema is no part of the value.
    if let Some(object) = json.as_object_mut().filter(|object| object.contains_key("$schema"))
        && !schema.documents.known_keys(schema.documents.root()).contains(&"$schema")
    {
        object.shift_remove("$schema");
    }
    let errors: Vec<_> = match wanted {
        Errors::All => schema.validator.iter_errors(&json).collect(),
        Errors::First => schema.validator.validate(&json).err().into_iter().collect(),
    };
    let is_settled = errors.is_empty() || find(root, &is_unsettled).is_none();
    let faults = Checker { schema, root, manner, is_settled }.faults(&errors);
    // An error that is excused may hide others.
    if matches!(wanted, Errors::First) && faults.is_empty() && !errors.is_empty() {
        return unchecked(effort::TOO_LARGE);
    }
    faults.iter().map(Fault::violation).collect()
}

struct Checker<'a> {
    schema: &'a Schema,
    root: &'a Data,
    manner: Manner,
    /// Nothing in the value waits for run time.
    is_settled: bool,
}

impl<'a> Checker<'a> {
    fn faults(&self, errors: &[ValidationError]) -> Vec<Fault<'a>> {
        let faults = errors.iter().map(|error| self.explain(error, errors.len() == 1));
        let mut faults: Vec<Fault> = faults.flatten().take(MAX_VIOLATIONS).collect();
        // A value of the wrong type breaks other keywords too, and a misspelt key is missed as well as unknown.
        faults.sort_by_key(|fault| !matches!(fault.problem, Problem::Type(_) | Problem::UnknownKey(Some(_))));
        let mut seen = FxHashSet::default();
        faults.retain(|fault| {
            let missing = if let Problem::Missing(keys) = &fault.problem { keys.clone() } else { Vec::new() };
            seen.insert((fault.place.name.clone(), missing))
        });
        faults
    }

    fn explain(&self, error: &ValidationError, is_alone: bool) -> Vec<Fault<'a>> {
        let Some(place) = Place::of(self.root, error.instance_path().as_str()) else { return Vec::new() };
        let trail = self.schema.documents.trail(error.evaluation_path().as_str());
        if is_undecided(error.kind(), place.data) || trail.iter().any(|(step, at)| self.is_open_branch(step, at)) {
            return Vec::new();
        }
        let holder = trail.last().map_or(self.schema.documents.root(), |(_, holder)| holder);
        // A `required` under `then` or `anyOf` speaks of keys that an outer schema names.
        let is_in_place = |(step, _): &&(String, &Data)| {
            IN_PLACE.contains(&step.as_str()) || step == "$ref" || step.parse::<usize>().is_ok()
        };
        let outer = trail.iter().rev().skip(1).take_while(is_in_place).last().map_or(holder, |(_, outer)| outer);
        let known = || self.schema.documents.known_keys(holder);
        match error.kind() {
            Kind::AnyOf { context } | Kind::OneOfNotValid { context } => {
                best_alternative(context.iter().map(|errors| self.faults(errors)).collect(), &place)
            }
            Kind::AdditionalProperties { unexpected } => self.unknown_keys(&place, unexpected.iter(), &known()),
            Kind::UnevaluatedProperties { unexpected } => {
                // A subschema that fails for another reason leaves its own keys unevaluated.
                let known = known();
                let unknown = unexpected.iter().filter(|key| is_alone || !known.contains(&key.as_str()));
                self.unknown_keys(&place, unknown, &known)
            }
            Kind::PropertyNames { error } => {
                self.unknown_keys(&place, error.instance().as_str().map(String::from).iter(), &[])
            }
            Kind::Required { property } => {
                vec![missing(place, property.as_str().unwrap_or_default(), &self.schema.documents.known_keys(outer))]
            }
            kind => match problem_of(kind) {
                Problem::Choice(choices) if self.forgives_choice(place.data, &choices, holder) => Vec::new(),
                problem => vec![Fault { place, problem }],
            },
        }
    }

    fn unknown_keys<'k>(
        &self,
        map: &Place<'a>,
        keys: impl Iterator<Item = &'k String>,
        known: &[&str],
    ) -> Vec<Fault<'a>> {
        let absent = absent(map.data, known.iter().copied());
        let faults = keys.filter_map(|key| {
            let meant = match self.manner {
                Manner::Exact => nearest(key, absent.iter().copied()),
                Manner::Forgiving => Some(*absent.iter().find(|known| is_slip_for(key, known))?),
            };
            Some(Fault { place: map.child(key)?, problem: Problem::UnknownKey(meant.map(String::from)) })
        });
        faults.take(MAX_VIOLATIONS).collect()
    }

    /// A list marked `x-open` names only some of the choices.
    fn forgives_choice(&self, data: &Data, choices: &[serde_json::Value], schema: &Data) -> bool {
        let Some(text) = data.text().filter(|_| self.manner == Manner::Forgiving) else { return false };
        let mut choices = choices.iter().filter_map(serde_json::Value::as_str);
        if schema.get("x-open").is_some() {
            !choices.any(|choice| is_slip_for(text, choice))
        } else {
            choices.any(|choice| choice.eq_ignore_ascii_case(text))
        }
    }

    /// Whether this is a `then` or `else` whose `if` asks about a key that is settled only at run time.
    fn is_open_branch(&self, step: &str, schema: &Data) -> bool {
        let is_branch = !self.is_settled && (step == "then" || step == "else");
        let Some(condition) = schema.get("if").filter(|_| is_branch) else { return false };
        let asked = self.schema.documents.known_keys(condition);
        let is_open = |map: &Data| {
            asked.iter().any(|key| map.get(key).map_or(is_open_map(map), |value| find(value, &is_unknown).is_some()))
        };
        find(self.root, &is_open).is_some()
    }
}

fn is_unknown(data: &Data) -> bool {
    matches!(data.value, DataValue::Unknown)
}

fn is_open_map(data: &Data) -> bool {
    matches!(data.value, DataValue::Map { open: true, .. })
}

fn is_unsettled(data: &Data) -> bool {
    is_unknown(data) || is_open_map(data)
}

/// Whether what is known only at run time could still satisfy the keyword.
fn is_undecided(kind: &Kind, data: &Data) -> bool {
    match kind {
        Kind::FalseSchema => false,
        Kind::Required { .. } | Kind::MinProperties { .. } => is_open_map(data),
        Kind::Constant { .. }
        | Kind::Enum { .. }
        | Kind::Contains
        | Kind::MinContains { .. }
        | Kind::MaxContains { .. }
        | Kind::UniqueItems
        | Kind::Not { .. }
        | Kind::OneOfMultipleValid { .. } => find(data, &is_unsettled).is_some(),
        _ => is_unknown(data),
    }
}

fn absent<'k>(map: &Data, keys: impl Iterator<Item = &'k str>) -> Vec<&'k str> {
    let present: FxHashSet<&str> = map.members().iter().map(|member| member.key.as_str()).collect();
    keys.filter(|key| !present.contains(key)).collect()
}

/// A required key that is there under a wrong spelling is shown at that spelling.
fn missing<'a>(map: Place<'a>, key: &str, known: &[&str]) -> Fault<'a> {
    let absent = absent(map.data, known.iter().copied().chain([key]));
    let known: FxHashSet<&str> = known.iter().copied().collect();
    let strangers = map.data.members().iter().map(|member| member.key.as_str()).filter(|key| !known.contains(key));
    let is_slip = |stranger: &str, keys: &[&str]| nearest(stranger, keys.iter().copied()) == Some(key);
    match strangers
        .take(MAX_VIOLATIONS)
        .find(|stranger| is_slip(stranger, &[key]) && is_slip(stranger, &absent))
        .and_then(|found| map.child(found))
    {
        Some(place) => Fault { place, problem: Problem::UnknownKey(Some(key.to_owned())) },
        None => Fault { place: map, problem: Problem::Missing(vec![key.to_owned()]) },
    }
}

/// The faults under the alternative that the author most likely meant.
fn best_alternative<'a>(mut alternatives: Vec<Vec<Fault<'a>>>, place: &Place) -> Vec<Fault<'a>> {
    let is_other_type = |faults: &Vec<Fault>| {
        faults.iter().any(|fault| fault.place.depth == place.depth && matches!(fault.problem, Problem::Type(_)))
    };
    if !alternatives.iter().all(is_other_type) {
        alternatives.retain(|faults| !is_other_type(faults));
    }
    // A wrong fixed value, such as `type: "tool"`, says that another alternative was meant.
    let is_tag = |fault: &Fault| {
        fault.place.depth <= place.depth + 1 && matches!(&fault.problem, Problem::Choice(only) if only.len() == 1)
    };
    let distance = |faults: &Vec<Fault>| {
        let depth = faults.iter().map(|fault| fault.place.depth).min();
        (faults.iter().any(is_tag), faults.len(), std::cmp::Reverse(depth))
    };
    alternatives.sort_by_key(distance);
    let Some((best, others)) = alternatives.split_first_mut() else { return Vec::new() };
    // Where every alternative objects to the same value, any of their demands would do.
    let is_only_fault = best.len() == 1;
    for fault in best.iter_mut() {
        let same_place = |other: &&Fault| other.place.name == fault.place.name;
        let rivals: Option<Vec<&Fault>> = others.iter().map(|faults| faults.iter().find(same_place)).collect();
        for (rival, faults) in rivals.unwrap_or_default().into_iter().zip(others.iter()) {
            match (&mut fault.problem, &rival.problem) {
                (Problem::Type(types), Problem::Type(more)) => types.extend(more),
                (Problem::Choice(choices), Problem::Choice(more)) => choices.extend(more.iter().cloned()),
                (Problem::Missing(keys), Problem::Missing(more)) if is_only_fault && faults.len() == 1 => {
                    keys.extend(more.iter().cloned());
                }
                _ => {}
            }
        }
    }
    std::mem::take(best)
}
