//! References can double the work at each step, and a validator cannot be stopped once it runs.
//! So its way through a value is walked first, on a budget.

use super::documents::{Documents, IN_PLACE};
use crate::ir::Data;

/// How many references may be followed to check one value.
const MAX_STEPS: usize = 200_000;
/// How many may follow one another without moving on to a part of the value.
const MAX_CHAIN: usize = 100;

/// Keywords whose subschema may be applied to each item or member.
const FOR_EACH_CHILD: &[&str] =
    &["items", "additionalItems", "unevaluatedItems", "contains", "additionalProperties", "unevaluatedProperties"];

pub fn is_affordable(documents: &Documents, data: &Data) -> bool {
    Walk { documents, steps: MAX_STEPS }.visit(documents.root(), data, &mut Vec::new()).is_some()
}

struct Walk<'a> {
    documents: &'a Documents,
    steps: usize,
}

impl<'a> Walk<'a> {
    /// `chain` holds the references that are being followed for this value.
    fn visit(&mut self, schema: &'a Data, data: &Data, chain: &mut Vec<&'a Data>) -> Option<()> {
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
                "dependentSchemas" | "dependencies" => {
                    parts.children().try_for_each(|part| self.visit(part, data, chain))?
                }
                "properties" => {
                    let pairs = parts.members().iter().filter_map(|part| Some((&part.data, data.get(&part.key)?)));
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
