//! From the sites of a project to its prompts.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::evaluator::{Evaluator, ROOT, Reach};
use super::node::{Code, Node, NodeKey};
use super::project::Project;
use super::render::{Rendered, Written, render};
use super::sites::{Evidence, Site};
use super::value::{V, Value};
use super::variants::FRAGMENT;
use crate::catalog::models::Arg;
use crate::catalog::names::NAMES;
use crate::ir::{Expr, Id, Placeholders};
use crate::prompt::{Part, Prompt, Reading};
use crate::source::Location;
use crate::source::words::Word;
use crate::workspace::{File, FileId};

/// A constant is looked for in the user role only if at most this many files have its name.
const MAX_USERS: usize = 12;
/// How far back the name of a constant is looked for.
const MAX_BINDINGS: usize = 256;
/// How many agents of one config may plausibly have the very same prompt.
const MAX_COPIES: usize = 8;

/// A literal, by where its text starts. A prompt file may be lowered both as its format and as data.
type LiteralKey = (FileId, u32);

/// One prompt as one site sees it.
pub struct Candidate<'a> {
    pub rendered: Rendered<'a>,
    pub evidence: Evidence,
    pub uses: Vec<Location>,
    why: String,
    model: Option<String>,
    /// Its fragments, or all its literals if it has none.
    key: Vec<LiteralKey>,
}

fn literal_key(node: Node) -> LiteralKey {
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
        let mut requests =
            following.take_while(|node| node.enclosing().map(Node::key) == site.enclosing().map(Node::key));
        let model = requests.find_map(|node| {
            let is_request = !node.expr().entries().is_empty();
            NAMES
                .model_keys
                .words()
                .iter()
                .filter(|_| is_request)
                .find_map(|&key| node.select(&Arg::Keyword(vec![key])).pop())
        })?;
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

    /// One prompt for each set of fragments. A text that is only named as a prompt gives way to a
    /// prompt that it is part of.
    pub fn merge(&self, candidates: Vec<Candidate<'a>>) -> Vec<Candidate<'a>> {
        let mut by_key: BTreeMap<Vec<LiteralKey>, Vec<Candidate>> = BTreeMap::new();
        for candidate in candidates {
            by_key.entry(candidate.key.clone()).or_default().push(candidate);
        }
        let merged: Vec<Candidate> = by_key.into_values().filter_map(merge_equal).collect();
        let mut holders: FxHashMap<LiteralKey, Vec<usize>> = FxHashMap::default();
        for (index, candidate) in merged.iter().enumerate() {
            candidate
                .rendered
                .literals
                .iter()
                .for_each(|literal| holders.entry(literal_key(literal.node)).or_default().push(index));
        }
        // Its fragments may be spread over several prompts, as those of a builder's branches are.
        let is_covered = |index: usize, own: &Candidate| {
            let outranks = |&other: &usize| {
                other != index && (merged[other].evidence, merged[other].key.len()) > (own.evidence, own.key.len())
            };
            own.evidence < Evidence::Message && own.key.iter().all(|key| holders[key].iter().any(outranks))
        };
        let kept: Vec<bool> = merged
            .iter()
            .enumerate()
            .map(|(index, own)| !is_covered(index, own) && !self.goes_to_user_role(own))
            .collect();
        merged.into_iter().zip(kept).filter_map(|(candidate, kept)| kept.then_some(candidate)).collect()
    }

    /// A document that holds one text many times over is a log or a data set. One copy stands for the rest.
    pub fn without_recordings(&self, mut candidates: Vec<Candidate<'a>>) -> Vec<Candidate<'a>> {
        let key = |candidate: &Candidate<'a>| match &candidate.rendered.literals[..] {
            [only] if self.language(only.node.code).is_none() => Some((only.node.code.file, only.node.text()?)),
            _ => None,
        };
        let mut copies: FxHashMap<(FileId, &str), usize> = FxHashMap::default();
        candidates.iter().filter_map(key).for_each(|key| *copies.entry(key).or_default() += 1);
        let mut seen = FxHashSet::default();
        candidates.retain(|candidate| key(candidate).is_none_or(|key| copies[&key] <= MAX_COPIES || seen.insert(key)));
        candidates
    }

    fn goes_to_user_role(&self, candidate: &Candidate<'a>) -> bool {
        let main = candidate.rendered.literals.iter().max_by_key(|literal| literal.chars);
        let Some(main) =
            main.filter(|main| candidate.evidence < Evidence::Message && self.language(main.node.code).is_some())
        else {
            return false;
        };
        let code = main.node.code;
        let mut users = vec![code];
        for name in main.node.enclosing().is_none().then(|| self.names_holding(main.node)).into_iter().flatten() {
            let has_user_role = |file: &File| NAMES.user_roles.words().iter().any(|role| file.words.contains(role));
            let files =
                self.workspace.mentioning(Word::of(name), self.workspace.packages.dependents(code.file), |_| true);
            let files =
                files.iter().filter(|&&file| files.len() <= MAX_USERS && has_user_role(self.workspace.file(file)));
            users.extend(files.filter_map(|&file| self.top(file)).flat_map(|top| top.siblings_with(name)));
        }
        users.into_iter().any(|user| self.sent_as_user(user).contains(&main.node.key()))
    }

    /// The innermost two names whose value is written around a node.
    fn names_holding(&self, node: Node<'a>) -> Vec<&'a str> {
        let Code { file, part, unit, .. } = node.code;
        let bindings = self.about(file).bindings.get(part, || {
            let mut bindings = Vec::from_iter(unit.bindings.iter().map(|it| (unit.span(it.value), &*it.name)));
            bindings.sort_by_key(|(value, _)| (value.start, std::cmp::Reverse(value.end)));
            bindings
        });
        let span = unit.span(node.id);
        let earlier = bindings[..bindings.partition_point(|(value, _)| value.start <= span.start)].iter().rev();
        earlier.take(MAX_BINDINGS).filter(|(value, _)| value.contains(span)).map(|&(_, name)| name).take(2).collect()
    }

    /// The literals that a unit sends in the user role.
    fn sent_as_user(&self, code: Code<'a>) -> std::sync::Arc<FxHashSet<NodeKey>> {
        self.about(code.file).user_literals.get(code.part, || {
            let mut evaluator = Evaluator::new(self, Reach::Dispatch);
            evaluator.follows_every_call = true;
            let mut pending: Vec<V> =
                self.user_texts(code).into_iter().map(|text| evaluator.eval(text, ROOT)).collect();
            let (mut seen, mut literals) = (FxHashSet::default(), FxHashSet::default());
            while let Some(value) = pending.pop() {
                if let Value::Literal(node) = evaluator[value] {
                    literals.insert(node.key());
                } else if seen.insert(value) {
                    pending.extend(evaluator.operands(value));
                }
            }
            literals
        })
    }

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

fn merge_equal(mut equal: Vec<Candidate>) -> Option<Candidate> {
    equal.sort_by_key(|candidate| std::cmp::Reverse((candidate.evidence, candidate.rendered.text.chars())));
    let mut rest = equal.into_iter();
    let mut best = rest.next()?;
    let is_traced = best.evidence >= Evidence::Message;
    for other in rest.filter(|other| other.evidence >= Evidence::Message || !is_traced) {
        best.uses.extend(other.uses);
        let own: FxHashSet<NodeKey> =
            best.rendered.literals.iter().map(|literal| literal.node.key()).take(64).collect();
        best.rendered
            .literals
            .extend(other.rendered.literals.into_iter().filter(|literal| own.contains(&literal.node.key())));
    }
    best.uses.sort();
    // A call and a key within it are one use.
    best.uses.dedup_by(|later, earlier| earlier.contains(later));
    Some(best)
}
