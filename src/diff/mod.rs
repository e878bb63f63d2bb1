//! What changed in the prompts since a git revision, and whether it got worse.

mod git;
mod index;
mod pairing;
mod revision;
mod words;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::baseline::Baseline;
use crate::config::Config;
use crate::error::Result;
use crate::prompt::{Owners, Prompt, SignalKind};
use crate::rules::Finding;
use crate::scan::{self, Scan, Tool};
use crate::workspace::{Request, Workspace};
use crate::{disk, schema};

pub use git::Repository;
pub use revision::Revision;
pub use words::words;

/// Rules about a prompt's wording. The same objection to the same prompt, reworded, is not a new finding.
const REWORDABLE: [&str; 5] =
    ["high-risk-prompt", "missing-override-guard", "unenforced-secrecy", "prompt-as-boundary", "client-side-prompt"];

/// The files of a commit that a scan with the settings of `present` may read.
pub fn read_commit(repository: &Repository, commit: &str, present: &Request) -> Result<Revision> {
    let Config { schemas, context, .. } = &present.config;
    let schemas = schemas.iter().map(|entry| &entry.schema).chain(context.iter().map(|context| &context.schema));
    let schemas: Vec<String> = schemas.map(|schema| from_root(present, schema)).collect();
    Revision::read(repository, commit, &|path| Workspace::reads(path) || schemas.iter().any(|schema| schema == path))
}

fn from_root(request: &Request, configured: &str) -> String {
    disk::relative(&request.root, &disk::join(&request.config.folder, configured))
}

/// Scans a commit with the targets and settings of `present`.
pub fn scan_commit(revision: Revision, present: &Request) -> Result<Scan> {
    let mut config = present.config.clone();
    // The config may name a schema that was added since.
    config.schemas.retain(|entry| revision.has(&from_root(present, &entry.schema)));
    config.context.take_if(|context| !revision.has(&from_root(present, &context.schema)));
    let (buffers, listed) = (revision.changed, revision.unchanged);
    let mut workspace = Workspace::open(Request { buffers, buffers_only: true, listed, config, ..present.clone() })?;
    // Or one that was broken then.
    let mut config = workspace.request.config.clone();
    config.schemas.retain(|entry| schema::configured(&workspace, &entry.schema).is_ok());
    config.context.take_if(|context| schema::configured(&workspace, &context.schema).is_err());
    workspace.request.config = config;
    let scan = scan::check(&workspace);
    // Freeing the parsed files takes time that the report need not wait for.
    rayon::spawn(move || drop(workspace));
    scan
}

pub enum PromptChange<'a> {
    Added(&'a Prompt),
    Removed(&'a Prompt),
    /// Its text, file or model differs.
    Altered {
        old: &'a Prompt,
        new: &'a Prompt,
    },
}

pub struct Diff<'a> {
    pub prompts: Vec<PromptChange<'a>>,
    pub new_findings: Vec<&'a Finding>,
    /// Tools that are general executors and were not before.
    pub new_executors: Vec<&'a Tool>,
}

pub fn compare<'a>(old: &'a Scan, new: &'a Scan) -> Diff<'a> {
    let origins = pairing::origins(&old.prompts, &new.prompts);
    let mut prompts = Vec::new();
    for (new, origin) in new.prompts.iter().zip(&origins) {
        match origin.map(|index| &old.prompts[index]) {
            None => prompts.push(PromptChange::Added(new)),
            Some(old) if outline(old) != outline(new) => prompts.push(PromptChange::Altered { old, new }),
            Some(_) => {}
        }
    }
    let kept: FxHashSet<usize> = origins.iter().flatten().copied().collect();
    let removed = old.prompts.iter().enumerate().filter(|(index, _)| !kept.contains(index));
    prompts.extend(removed.map(|(_, prompt)| PromptChange::Removed(prompt)));
    Diff { prompts, new_findings: new_findings(old, new, &origins), new_executors: new_executors(old, new) }
}

fn outline(prompt: &Prompt) -> (&str, &str, &Option<String>, bool) {
    (prompt.location().path(), prompt.text.all(), &prompt.model, prompt.reading.guard)
}

fn new_findings<'a>(old: &Scan, new: &'a Scan, origins: &[Option<usize>]) -> Vec<&'a Finding> {
    let (old_owners, new_owners) = (Owners::new(&old.prompts), Owners::new(&new.prompts));
    let mut objections: FxHashMap<(usize, &str), Vec<&Finding>> = FxHashMap::default();
    for finding in old.findings.iter().filter(|finding| REWORDABLE.contains(&finding.rule)) {
        for owner in old_owners.of(finding.locations()) {
            objections.entry((owner, finding.rule)).or_default().push(finding);
        }
    }
    let only_reworded = |finding: &'a Finding| {
        let no_worse_than = |before: &&Finding| {
            finding.severity <= before.severity && finding.identity.lines().count() <= before.identity.lines().count()
        };
        let had_it = |&owner: &usize| {
            origins[owner].is_some_and(|origin| {
                objections.get(&(origin, finding.rule)).is_some_and(|before| before.iter().any(no_worse_than))
                    && !has_new_decision_rule(&old.prompts[origin], &new.prompts[owner])
            })
        };
        let owners = new_owners.of(finding.locations());
        !owners.is_empty() && owners.iter().all(had_it)
    };
    let pairs = Baseline::of(&old.findings).pair(&new.findings, |_| true);
    let unpaired = new.findings.iter().zip(pairs).filter(|(_, pair)| pair.is_none()).map(|(finding, _)| finding);
    unpaired.filter(|finding| !only_reworded(finding)).collect()
}

/// Whether there are more conditionals, or a figure, ID pattern or endpoint that was not there before.
pub fn has_new_decision_rule(old: &Prompt, new: &Prompt) -> bool {
    let ((old_conditionals, old_facts), (new_conditionals, new_facts)) = (decision_rules(old), decision_rules(new));
    new_conditionals > old_conditionals || !new_facts.is_subset(&old_facts)
}

fn decision_rules(prompt: &Prompt) -> (usize, FxHashSet<String>) {
    let (conditionals, others): (Vec<_>, Vec<_>) =
        prompt.reading.signals.iter().partition(|signal| signal.kind == SignalKind::Conditional);
    let facts = others.into_iter().map(|signal| {
        let text = &prompt.text.all()[signal.range.clone()];
        let quantity = (signal.kind == SignalKind::Threshold).then(|| quantity_in(text)).flatten();
        quantity.as_deref().unwrap_or(text).to_lowercase()
    });
    (conditionals.len(), facts.collect())
}

/// The figure of a threshold, with the sign before it or else the word after. "Over $200" and "$200 or more" have the same.
fn quantity_in(text: &str) -> Option<String> {
    let (start, end) = (text.find(|c: char| c.is_ascii_digit())?, text.rfind(|c: char| c.is_ascii_digit())? + 1);
    let currency = text[..start].trim_end().matches(['$', '€', '£', '¥', '￥', '₹']).next_back();
    let unit = currency.or_else(|| words(&text[end..]).find(|word| !word.trim().is_empty()));
    Some(format!("{} {}", &text[start..end], unit.unwrap_or_default()))
}

fn new_executors<'a>(old: &Scan, new: &'a Scan) -> Vec<&'a Tool> {
    let mut before: FxHashMap<&str, Vec<&Tool>> = FxHashMap::default();
    old.tools.iter().filter(|tool| tool.executor).for_each(|tool| before.entry(&tool.name).or_default().push(tool));
    let mut added: Vec<&Tool> = new.tools.iter().filter(|tool| tool.executor).collect();
    for may_have_moved in [false, true] {
        added.retain(|tool| {
            let Some(namesakes) = before.get_mut(tool.name.as_str()) else { return true };
            let same = namesakes.iter().position(|old| may_have_moved || old.location.path() == tool.location.path());
            same.map(|index| namesakes.swap_remove(index)).is_none()
        });
    }
    added
}
