//! Finds the places where text takes the system role or the user role.

use rustc_hash::FxHashSet;

use super::evaluator::{Evaluator, ROOT, Reach};
use super::messages::{is_system_role, is_user_role, is_written, message};
use super::node::{Code, Node};
use super::project::Project;
use super::variants::FRAGMENT;
use crate::catalog::models::Role;
use crate::catalog::names::NAMES;
use crate::ir::{Expr, Id};
use crate::source::{Location, paths};
use crate::syntax::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// Only a name says that the text is a system prompt.
    Name,
    /// It is passed under such a name, but to something that may add to it.
    Keyword,
    /// A message with the system role, that may be only a notice in a chat window.
    Message,
    Role,
}

pub struct Site<'a> {
    pub node: Node<'a>,
    pub locations: Vec<Location>,
    /// What is joined to make the prompt.
    pub texts: Vec<Node<'a>>,
    /// The call that fills the placeholders of the chat template that the message is in.
    pub filled_by: Option<Node<'a>>,
    pub evidence: Evidence,
    /// Its name has a word such as "prompt" in it, rather than only "message" or "text".
    pub is_named_prompt: bool,
    pub why: String,
}

fn site<'a>(node: Node<'a>, texts: Vec<Node<'a>>, evidence: Evidence, why: String) -> Site<'a> {
    Site { node, locations: vec![node.location()], texts, filled_by: None, evidence, is_named_prompt: false, why }
}

impl<'a> Project<'a> {
    pub fn system_sites(&self, code: Code<'a>) -> Vec<Site<'a>> {
        // Translations and the data of documentation only speak about prompts.
        if self.language(code).is_none() && code.module.format.is_none() && NAMES.is_in_docs(code.path()) {
            return Vec::new();
        }
        let mut sites = self.modelled_sites(code);
        let modelled: FxHashSet<Id> = sites.iter().map(|site| site.node.id).collect();
        let lists = code
            .unit
            .nodes
            .iter()
            .filter_map(|node| if let Expr::List(items) = &node.expr { Some(items) } else { None });
        let is_written_out =
            |items: &&Vec<Id>| items.first().is_some_and(|&first| matches!(code.unit[first], Expr::Record { .. }));
        let listed: FxHashSet<Id> = lists.filter(is_written_out).flatten().copied().collect();
        for node in code.nodes().filter(|node| !modelled.contains(&node.id)) {
            sites.extend(self.message_site(node, listed.contains(&node.id)));
            self.keyed_sites(node, &mut sites);
            if self.language(code).is_some() {
                sites.extend(named_call_site(node).or_else(|| labelled_site(node)).or_else(|| raw_turn_site(node)));
            }
        }
        sites.sort_by_key(|site| site.node.id);
        let mut sites = merge_messages(code, sites);
        self.note_fillers(code, &mut sites);
        self.declared_sites(code, &mut sites);
        for binding in code.unit.bindings.iter().filter(|binding| NAMES.says_system_prompt(&binding.name)) {
            let (node, why) = (code.node(binding.value), format!("the name `{}` says so", binding.name));
            sites.push(Site {
                locations: vec![code.module.source.at(binding.span)],
                is_named_prompt: NAMES.prompt_words.in_name(&binding.name),
                ..site(node, vec![node], Evidence::Name, why)
            });
        }
        let may_be_text = |text: &Node| !matches!(text.expr(), Expr::Number(_) | Expr::Bool(_) | Expr::Nothing);
        sites.retain(|site| {
            (site.evidence == Evidence::Role || site.texts.iter().any(may_be_text))
                && !site.texts.is_empty()
                && !self.is_left_out(site.node)
        });
        // A wrapper may send one parameter in a branch for each provider.
        let parameter = |site: &Site<'a>| {
            Some(site.texts[0].behind_variables())
                .filter(|text| site.texts.len() == 1 && text.as_parameter().is_some())
                .map(|text| text.id)
        };
        sites.dedup_by(|later, earlier| {
            let is_same = parameter(later).is_some()
                && (parameter(later), later.evidence) == (parameter(earlier), earlier.evidence);
            earlier.locations.extend(later.locations.iter().filter(|_| is_same).cloned());
            is_same
        });
        sites
    }

    fn modelled_sites(&self, code: Code<'a>) -> Vec<Site<'a>> {
        let mut sites: Vec<Site> = Vec::new();
        for (node, entry) in self.calls_with_role(code, Role::System) {
            if sites.last().is_none_or(|last| last.node.id != node.id) {
                // A namesake that the project defines may have nothing to do with a model.
                let is_own = !Evaluator::new(self, Reach::Dispatch).callees(node, ROOT).is_empty();
                let evidence = if is_own { Evidence::Keyword } else { Evidence::Role };
                sites.push(site(
                    node,
                    Vec::new(),
                    evidence,
                    format!("`{}` sends it in the system role", node.callee_name()),
                ));
            }
            let last = sites.len() - 1;
            sites[last].texts.extend(node.select_all(&entry.pattern.args));
            sites[last].texts.sort_by_key(|text| text.id);
            sites[last].texts.dedup_by_key(|text| text.id);
        }
        sites.retain(|site| !site.texts.is_empty());
        sites
    }

    /// A message that is written out in a list is part of a request, whatever else the file does.
    fn message_site(&self, node: Node<'a>, is_listed: bool) -> Option<Site<'a>> {
        let content = message(node, &is_system_role)?;
        let file = self.workspace.file(node.code.file);
        let is_role_key = |key: &str| key.eq_ignore_ascii_case("role");
        let has_role = node.entry(is_role_key).is_some() || node.chain().any(|call| is_role_key(call.callee_name()));
        // Code that turns a whole conversation into messages gives only some of them the system role.
        let is_certain = has_role
            && !node.entry(is_role_key).is_some_and(is_user_role)
            && node.entry(|key| NAMES.notice_keys.has(key)).is_none()
            && (is_listed || NAMES.model_words.words().iter().any(|word| file.words.contains(word)));
        let evidence = if is_certain { Evidence::Role } else { Evidence::Message };
        Some(site(node, vec![content], evidence, "it is the content of a message with the system role".into()))
    }

    /// Entries such as `system_prompt=…`, and records whose label names a system prompt.
    fn keyed_sites(&self, node: Node<'a>, sites: &mut Vec<Site<'a>>) {
        let is_code = self.language(node.code).is_some();
        for entry in node.expr().entries() {
            let (Some(key), value) = (entry.key.as_deref(), node.at(entry.value)) else { continue };
            let label = value
                .text()
                .or(value.expr().name())
                .filter(|label| NAMES.label_keys.has(key) && NAMES.says_system_prompt(label));
            let (text, evidence) = if NAMES.says_system_prompt(key) {
                (Some(value), if is_code { Evidence::Keyword } else { Evidence::Name })
            } else if NAMES.is_system_key(key) && !is_code {
                (Some(value).filter(|value| value.text().is_none_or(|text| text.len() >= FRAGMENT)), Evidence::Name)
            } else if NAMES.is_system_key(key) {
                (node.entry(|key| NAMES.request_keys.has(key)).map(|_| value), Evidence::Message)
            } else {
                (label.and_then(|_| node.entry(|key| NAMES.content_keys.has(key))), Evidence::Name)
            };
            let Some(text) = text else { continue };
            let why = format!("it is given as `{}`", label.unwrap_or(key));
            sites.push(Site {
                locations: vec![node.code.module.source.at(entry.key_span)],
                is_named_prompt: NAMES.prompt_words.in_name(label.unwrap_or(key)),
                ..site(node, vec![text], evidence, why)
            });
        }
    }

    /// As in `from_messages([("system", "{rules}")]).partial(rules=RULES)`. The sites are in order.
    fn note_fillers(&self, code: Code<'a>, sites: &mut [Site<'a>]) {
        if !sites.iter().any(|site| site.texts.iter().any(|text| text.text().is_some_and(|text| text.contains('{')))) {
            return;
        }
        for call in code.nodes().filter(|&node| node.chain().nth(1).is_some() && self.has_role(node, Role::FillNamed)) {
            let lists = call.chain().skip(1).flat_map(Node::values).map(Node::behind_variables);
            for id in lists.flat_map(|list| if let Expr::List(items) = list.expr() { &items[..] } else { &[] }) {
                if let Ok(at) = sites.binary_search_by_key(id, |site| site.node.id) {
                    sites[at].filled_by.get_or_insert(call);
                }
            }
        }
    }

    /// Annotations, docstrings and whole files.
    fn declared_sites(&self, code: Code<'a>, sites: &mut Vec<Site<'a>>) {
        for function in &code.unit.functions {
            for annotation in function.annotations.iter().map(|&id| code.node(id)) {
                let Some(entry) = self.annotation_matches(annotation, Role::System).pop() else { continue };
                let texts = if entry.pattern.args.is_empty() {
                    vec![code.node(function.id)]
                } else {
                    annotation.select_all(&entry.pattern.args)
                };
                sites.push(site(annotation, texts, Evidence::Role, "an annotation gives it the system role".into()));
            }
        }
        for (class, doc) in code.unit.classes.iter().filter_map(|class| Some((class, code.node(class.doc?)))) {
            if class.bases.iter().any(|&base| self.has_role(code.node(base), Role::SystemDoc)) {
                sites.push(site(
                    doc,
                    vec![doc],
                    Evidence::Role,
                    "the library sends this docstring in the system role".into(),
                ));
            }
        }
        for text in code.unit.system_texts.iter().map(|&id| code.node(id)) {
            let why = format!("it is the system text of a {} file", code.module.format.unwrap_or("prompt"));
            sites.push(site(text, vec![text], Evidence::Role, why));
        }
        let (content, kind) = (code.node(code.unit.content), self.workspace.file(code.file).kind);
        if matches!(kind, Kind::Text | Kind::Data(_)) && crate::workspace::is_named_system_prompt(code.path()) {
            sites.push(site(
                content,
                vec![content],
                Evidence::Name,
                format!("the file is named `{}`", paths::name_of(code.path())),
            ));
        }
    }

    /// The texts that a unit sends in the user role.
    pub fn user_texts(&self, code: Code<'a>) -> Vec<Node<'a>> {
        let mut texts = Vec::new();
        for node in code.nodes() {
            texts.extend(message(node, &is_user_role));
            if node.callee().is_some() {
                texts.extend(
                    self.matches(node, |role| role == Role::User)
                        .iter()
                        .flat_map(|entry| node.select_all(&entry.pattern.args)),
                );
            }
        }
        texts
    }
}

/// A constant text that is given to something named like a system prompt, as in `SystemRole("shell", BRIEF)`.
fn named_call_site(node: Node) -> Option<Site> {
    let is_named = |name: &&str| NAMES.says_system_prompt(name) && !NAMES.notice_words.in_name(name);
    let class = node.receiver().and_then(|receiver| receiver.expr().name()).filter(|name| is_class_name(name));
    let name = Some(node.callee_name()).filter(is_named).or(class.filter(is_named))?;
    let is_constant = |arg: &Node| match arg.text() {
        Some(text) => text.len() >= FRAGMENT,
        None => arg.expr().name().is_some_and(|name| !name.contains(char::is_lowercase)),
    };
    let texts: Vec<Node> = node.positional().filter(is_constant).collect();
    (!texts.is_empty()).then(|| site(node, texts, Evidence::Keyword, format!("it is given to `{name}`")))
}

/// The text that a setting or an input field starts with, as in `settings.get("system_prompt", "…")`.
fn labelled_site(node: Node) -> Option<Site> {
    let is_label = |arg: &Node| arg.text().is_some_and(|text| NAMES.labels_system_prompt(text));
    let label = node.callee().and_then(|_| node.values().find(is_label))?.text()?;
    let text = node.entry(|key| NAMES.default_keys.has(key));
    let text = text.or_else(|| node.positional().skip_while(|arg| !is_label(arg)).nth(1))?;
    is_written(text).then(|| site(node, vec![text], Evidence::Name, format!("it is given as `{label}`")))
}

fn raw_turn_site(node: Node) -> Option<Site> {
    let has_turn = matches!(node.expr(), Expr::Text(literal) if NAMES.has_system_turn(literal.text()));
    has_turn.then(|| site(node, vec![node], Evidence::Name, "it has a system turn in a raw chat format".into()))
}

fn is_class_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}

/// A message that is updated later counts only as it ends up, and the system messages of one list
/// make one prompt.
fn merge_messages<'a>(code: Code<'a>, mut sites: Vec<Site<'a>>) -> Vec<Site<'a>> {
    let is_message = |site: &Site| site.evidence >= Evidence::Message;
    let mut outdated = FxHashSet::default();
    for later in sites.iter().filter(|site| is_message(site)) {
        let extends = |text: &Node| matches!(text.expr(), Expr::Append { .. });
        for earlier in later.node.spreads().map(Node::behind_variables).filter(|_| later.texts.iter().any(extends)) {
            outdated.insert(if let Expr::Index { base, .. } = *earlier.expr() {
                earlier.at(base).first_item().unwrap_or(earlier).id
            } else {
                earlier.id
            });
        }
    }
    if sites.len() > 1 {
        for list in code.nodes() {
            let Expr::List(items) = list.expr() else { continue };
            let position = |&id: &Id| {
                sites.binary_search_by_key(&id, |site| site.node.id).ok().filter(|&at| is_message(&sites[at]))
            };
            let members: Vec<usize> =
                items.iter().filter_map(position).filter(|&at| sites[at].node.expr().entries().len() <= 2).collect();
            for &member in members.iter().skip(1) {
                let texts = std::mem::take(&mut sites[member].texts);
                sites[members[0]].texts.extend(texts);
            }
        }
    }
    sites.retain(|site| !(site.texts.is_empty() || (is_message(site) && outdated.contains(&site.node.id))));
    sites
}
