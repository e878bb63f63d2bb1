//! From a site to the prompts that it may send.

use super::evaluator::{Evaluator, ROOT, Reach};
use super::node::Node;
use super::project::Project;
use super::render::{Rendered, Written, render};
use super::sites::{Evidence, Site};
use super::value::{V, Value};
use super::variants::FRAGMENT;
use crate::catalog::names::NAMES;
use crate::ir::{Expr, Id, Placeholders};
use crate::source::Location;
use crate::workspace::FileId;

/// A literal, by where its text starts. A prompt file may be lowered both as its format and as data.
pub type LiteralKey = (FileId, u32);

/// One prompt as one site sees it.
pub struct Candidate<'a> {
    pub rendered: Rendered<'a>,
    pub evidence: Evidence,
    pub uses: Vec<Location>,
    pub why: String,
    pub model: Option<String>,
    /// Its fragments, or all its literals if it has none.
    pub key: Vec<LiteralKey>,
}

pub fn literal_key(node: Node) -> LiteralKey {
    let start = if let Expr::Text(literal) = node.expr() { literal.span().start } else { node.location().span.start };
    (node.code.file, start)
}

fn is_fragment(literal: &&Written) -> bool {
    literal.node.text().is_some_and(|text| text.trim().len() >= FRAGMENT)
}

impl<'a> Evaluator<'_, 'a> {
    /// All that a site sends, as one value.
    pub fn site_value(&mut self, site: &Site<'a>) -> V {
        let mut texts = Vec::new();
        for &text in &site.texts {
            let value = self.eval(text, ROOT);
            // The steps below would drop the whole value. A search of callers is better dropped, as it has strayed.
            if self.is_exhausted() && self.reach < Reach::Callers {
                texts.push(value);
                continue;
            }
            let value = if site.evidence < Evidence::Message { self.table_entries(value) } else { value };
            texts.push(self.or_file(value));
        }
        let text = if let [only] = texts[..] { only } else { self.add(Value::List(texts)) };
        let Some(call) = site.filled_by else { return text };
        let edit = self.fill(call, ROOT, site.node, Placeholders::Braces);
        self.add(Value::Edit { text, edit })
    }

    /// A table whose name says "system prompts" holds one in each entry.
    fn table_entries(&mut self, value: V) -> V {
        self.map(value, &mut |this, value| match this[value] {
            Value::Record(node, frame)
                if node.callee().is_none()
                    && node.entry(|key| NAMES.content_keys.has(key) || NAMES.role_keys.has(key)).is_none() =>
            {
                this.entries_of(node, frame)
            }
            _ => value,
        })
    }

    /// The prompts that a site's value may be. Empty if none of its text is written in the project.
    pub fn candidates(&mut self, site: &Site<'a>, value: V) -> Vec<Candidate<'a>> {
        let mut candidates = Vec::new();
        for selection in self.selections(value) {
            let rendered = render(self, value, &selection, site.node);
            let Some(longest) = rendered
                .literals
                .iter()
                .filter(|literal| literal.node.text().is_some())
                .max_by_key(|literal| literal.chars)
            else {
                continue;
            };
            let is_prompt = if site.evidence == Evidence::Role {
                rendered.literals.iter().filter_map(|literal| literal.node.text()).any(is_prose)
                    || !rendered.text.credentials().is_empty()
            } else {
                let lexicon = self.project.lexicon;
                longest.node.text().is_some_and(is_prose)
                    && if site.is_named_prompt {
                        lexicon.may_address_model(rendered.text.all())
                    } else {
                        lexicon.addresses_model(rendered.text.all())
                    }
            };
            if !is_prompt {
                continue;
            }
            let has_fragment = rendered.literals.iter().any(|literal| is_fragment(&literal));
            let counted = rendered.literals.iter().filter(|literal| !has_fragment || is_fragment(literal));
            let mut key: Vec<LiteralKey> = counted.map(|literal| literal_key(literal.node)).collect();
            key.sort_unstable();
            key.dedup();
            let uses = if site.evidence > Evidence::Name { site.locations.clone() } else { Vec::new() };
            candidates.push(Candidate {
                rendered,
                evidence: site.evidence,
                uses,
                why: site.why.clone(),
                model: None,
                key,
            });
        }
        if !candidates.is_empty() {
            let model = self.model_beside(site.node);
            candidates.iter_mut().for_each(|candidate| candidate.model.clone_from(&model));
        }
        candidates
    }

    /// The model that the site, or the request that follows it in the same function, names.
    fn model_beside(&mut self, site: Node<'a>) -> Option<String> {
        let following = (site.id.0..site.code.unit.nodes.len() as u32).take(400).map(|id| site.at(Id(id)));
        let requests = following.take_while(|node| node.enclosing().map(Node::key) == site.enclosing().map(Node::key));
        let model = requests
            .filter(|node| !node.expr().entries().is_empty())
            .find_map(|node| node.keyword(&NAMES.model_keys))?;
        Evaluator::new(self.project, Reach::Imports)
            .fixed_text_of(model)
            .filter(|name| name.len() <= 80)
            .map(str::to_owned)
    }
}

/// More than a key, a path or a single word.
fn is_prose(text: &str) -> bool {
    let text = text.trim();
    let letters = text.chars().filter(|c| c.is_alphabetic());
    letters.clone().filter(|c| !c.is_ascii()).nth(3).is_some()
        || (text.contains(char::is_whitespace) && letters.count() >= 6)
}

impl<'a> Project<'a> {
    /// The prompts of a site, with its value and the evaluator that holds it.
    pub fn evaluate_site(&self, site: &Site<'a>) -> (Vec<Candidate<'a>>, V, Evaluator<'_, 'a>) {
        let evaluate = |reach: Reach, follows_conversations: bool| {
            let mut evaluator = Evaluator::new(self, reach);
            (evaluator.follows_every_call, evaluator.follows_conversations) = (true, follows_conversations);
            if site.evidence < Evidence::Message {
                evaluator.stay_close_to(site.node);
            }
            let value = evaluator.site_value(site);
            (evaluator.candidates(site, value), value, evaluator)
        };
        let (mut candidates, mut value, mut evaluator) = evaluate(Reach::Callers, site.evidence == Evidence::Role);
        // A doubtful site with no text but a conversation's only relays what has the system role already.
        if evaluator.has_passed_over && site.evidence == Evidence::Message && !candidates.is_empty() {
            drop(evaluator);
            (candidates, value, evaluator) = evaluate(Reach::Callers, true);
        }
        let cut_short = evaluator.cut_short;
        // A search that has run away leaves nothing, not even the text beside the site. A narrower one finds that.
        if evaluator.is_exhausted() && candidates.is_empty() {
            drop(evaluator);
            (candidates, value, evaluator) = evaluate(Reach::Dispatch, false);
        }
        evaluator.cut_short = cut_short;
        (candidates, value, evaluator)
    }
}
