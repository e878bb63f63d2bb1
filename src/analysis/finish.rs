//! Makes a prompt of a candidate: its parts, where they are passed on, and what its words say.

use rustc_hash::{FxHashMap, FxHashSet};

use super::extract::Candidate;
use super::node::Node;
use super::project::Project;
use super::render::{Rendered, Written};
use super::variants::FRAGMENT;
use crate::ir::Expr;
use crate::prompt::{Part, Prompt, Reading};
use crate::source::Location;

impl<'a> Project<'a> {
    /// `sharers` tells how many prompts hold each part: the main text is the one most a prompt's own.
    pub fn finish(&self, candidate: Candidate<'a>, sharers: &FxHashMap<Location, usize>) -> Prompt {
        let Candidate { rendered: Rendered { text, literals, .. }, uses, why, model, .. } = candidate;
        let mut parts: Vec<Part> = Vec::new();
        let mut positions: FxHashMap<Location, usize> = FxHashMap::default();
        let mut counted = FxHashSet::default();
        for literal in &literals {
            let position = *positions.entry(literal.node.location()).or_insert_with_key(|location| {
                parts.push(Part { location: location.clone(), chars: 0, passed_at: Vec::new() });
                parts.len() - 1
            });
            parts[position].chars += if counted.insert(literal.node.key()) { literal.chars } else { 0 };
            parts[position].passed_at.extend(places(literal, self.language(literal.node.code).is_none()));
        }
        for part in &mut parts {
            part.passed_at.sort();
            part.passed_at.dedup();
        }
        let rank = |(_, part): &(usize, &Part)| {
            (part.chars >= FRAGMENT / 2, std::cmp::Reverse(sharers.get(&part.location)), part.chars)
        };
        let main = parts.iter().enumerate().rev().max_by_key(rank).map_or(0, |(index, _)| index);
        let reading = Reading::of(&text, self.lexicon, self.workspace.request.config.max_prompt_chars);
        let client = self.ships_to_browser(&literals);
        let output_checked = !reading.secrecy.is_empty() && self.is_compared(&literals);
        Prompt { text, parts, main, uses, why, model, client, output_checked, reading }
    }
}

/// Where a literal is loaded or passed on. A loader or a wrapper that takes it as a parameter is shared.
fn places<'l>(literal: &'l Written, is_loaded: bool) -> impl Iterator<Item = Location> + 'l {
    let is_shared = move |&(index, node): &(usize, &Node)| {
        let in_loader = is_loaded
            && index > 1
            && node.enclosing().and_then(Node::as_function).is_some_and(|function| !function.parameters.is_empty());
        in_loader || matches!(node.behind_variables().expr(), Expr::Parameter { .. } | Expr::Import(_))
    };
    literal.trail.iter().enumerate().filter(move |place| !is_shared(place)).map(|(_, node)| node.location())
}
