//! References can double the work at each step, and a validator cannot be stopped once it runs.
//! So its way through a value is walked first, on a budget.

use rustc_hash::FxHashMap;

use super::documents::{Documents, IN_PLACE};
use crate::ir::Data;

/// How many references may be followed to check one value.
const MAX_STEPS: usize = 200_000;
/// How many may follow one another without moving on to a part of the value.
const MAX_CHAIN: usize = 100;
/// How often a subschema may be applied to a part of one value.
const MAX_VISITS: usize = 50_000_000;
/// The validator builds every error at once, each with a copy of the choices that it lists.
const MAX_LISTABLE: usize = 1_000_000;

const EXPANDS: &str = "the schema's references expand too far over it";
pub const TOO_LARGE: &str = "it is too large for a schema of this size";

/// Keywords whose subschema may be applied to each item or member.
const FOR_EACH_CHILD: &[&str] =
    &["items", "additionalItems", "unevaluatedItems", "contains", "additionalProperties", "unevaluatedProperties"];

/// How much of a check can be afforded.
#[derive(Clone, Copy)]
pub enum Errors {
    All,
    First,
}

/// The error is why there can be no check at all.
pub fn affordable(documents: &Documents, data: &Data) -> Result<Errors, &'static str> {
    let mut walk = Walk { documents, steps: MAX_STEPS, visits: MAX_VISITS, most_errors: 0 };
    match walk.visit(documents.root(), data, &mut Vec::new()) {
        Some(()) if walk.most_errors <= MAX_LISTABLE => Ok(Errors::All),
        Some(()) => Ok(Errors::First),
        None => Err(if walk.visits == 0 { TOO_LARGE } else { EXPANDS }),
    }
}

struct Walk<'a> {
    documents: &'a Documents,
    /// What is left of the budgets.
    steps: usize,
    visits: usize,
    most_errors: usize,
}

impl<'a> Walk<'a> {
    /// `chain` holds the references that are being followed for this value.
    fn visit(&mut self, schema: &'a Data, data: &Data, chain: &mut Vec<&'a Data>) -> Option<()> {
        self.visits = self.visits.checked_sub(1)?;
        self.most_errors += 1;
        if let Some(target) = self.documents.target(schema)
            && !chain.iter().any(|earlier| std::ptr::eq(*earlier, target))
        {
            self.steps = self.steps.checked_sub(1).filter(|_| chain.len() < MAX_CHAIN)?;
            chain.push(target);
            self.visit(target, data, chain)?;
            chain.pop();
        }
        for member in schema.members() {
            let (keyword, parts) = (member.key.as_str(), &member.data);
            match keyword {
                "required" | "enum" => self.most_errors += parts.items().len(),
                "dependentSchemas" | "dependencies" => {
                    parts.children().try_for_each(|part| self.visit(part, data, chain))?
                }
                "properties" => {
                    let values: FxHashMap<_, _> = data.members().iter().map(|one| (&one.key, &one.data)).collect();
                    self.visits = self.visits.saturating_sub(values.len() + parts.members().len());
                    let pairs = parts.members().iter().filter_map(|part| Some((&part.data, *values.get(&part.key)?)));
                    self.visit_children(pairs)?;
                }
                "patternProperties" => {
                    self.visit_children(
                        parts.children().flat_map(|part| data.children().map(move |child| (part, child))),
                    )?;
                }
                "prefixItems" | "items" if !parts.items().is_empty() => {
                    self.visit_children(parts.items().iter().zip(data.items()))?;
                }
                _ if FOR_EACH_CHILD.contains(&keyword) => {
                    self.visit_children(data.children().map(|child| (parts, child)))?
                }
                _ if IN_PLACE.contains(&keyword) || keyword == "if" || keyword == "not" => {
                    parts.one_or_many().iter().try_for_each(|part| self.visit(part, data, chain))?;
                }
                _ => {}
            }
        }
        Some(())
    }

    fn visit_children<'d>(&mut self, mut pairs: impl Iterator<Item = (&'a Data, &'d Data)>) -> Option<()> {
        pairs.try_for_each(|(schema, child)| self.visit(schema, child, &mut Vec::new()))
    }
}
