//! Names, imports, bounded evaluation and function summaries. Knows no language and no SDK.

mod access;
mod cache;
mod calls;
mod classes;
mod definitions;
mod evaluator;
mod exposure;
mod extract;
mod files;
mod finish;
mod flows;
mod growth;
mod holes;
mod library;
mod loops;
mod members;
mod merge;
mod messages;
mod names;
mod node;
mod options;
mod project;
mod render;
mod sites;
mod sources;
mod usages;
mod user_role;
mod value;
mod variants;

use std::sync::atomic::Ordering;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::catalog::lexicon::Lexicon;
use crate::ir::Data;
use crate::prompt::Prompt;
use crate::source::Location;
use crate::workspace::{FileId, Workspace};
use extract::Candidate;
use node::{Code, NodeKey};
use project::{Errand, Project};
use sites::{Evidence, Site};

pub use flows::{Flow, Sink, Tool};
pub use value::Origin;

/// What the code of a project does with prompts.
#[derive(Default)]
pub struct Analysis {
    pub prompts: Vec<Prompt>,
    /// Uses of the system role whose text is not written in the project.
    pub unresolved: Vec<Location>,
    /// In order of place.
    pub flows: Vec<Flow>,
    pub tools: Vec<Tool>,
    /// Context objects that code builds and hands to a model call.
    pub contexts: Vec<Data>,
    /// Where a bound cut the analysis short.
    pub cut_short: Vec<Location>,
    /// Where the syntax of a file with a prompt in it fails to parse.
    pub syntax_errors: Vec<Location>,
    /// Files that are needed, but cannot be read or parsed.
    pub unreadable: Vec<FileId>,
}

#[derive(Default)]
struct Found<'a> {
    analysis: Analysis,
    candidates: Vec<Candidate<'a>>,
    /// Sites that only a name vouches for. They wait until it is known what the others take in.
    named: Vec<Site<'a>>,
    written: Vec<NodeKey>,
    /// They wait too, and keep the threads busy while the last prompts are put together.
    sources: Vec<flows::Sources<'a>>,
}

impl Found<'_> {
    fn merged(mut self, other: Self) -> Self {
        self.candidates.extend(other.candidates);
        self.named.extend(other.named);
        self.written.extend(other.written);
        self.sources.extend(other.sources);
        let (own, other) = (&mut self.analysis, other.analysis);
        own.unresolved.extend(other.unresolved);
        own.flows.extend(other.flows);
        own.tools.extend(other.tools);
        own.contexts.extend(other.contexts);
        own.cut_short.extend(other.cut_short);
        own.syntax_errors.extend(other.syntax_errors);
        own.unreadable.extend(other.unreadable);
        self
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Model output and retrieved text are not followed, and code that only takes them in is not parsed.
    Prompts,
    Flows,
}

pub fn analyse(workspace: &Workspace, lexicon: &Lexicon, depth: Depth) -> Analysis {
    rayon::in_place_scope(|scope| {
        let offer = |errand: Errand| scope.spawn(move |_| errand(workspace));
        let project = Project::new(workspace, lexicon, &offer);
        let analysis = in_project(&project, depth);
        project.close();
        analysis
    })
}

fn in_project(project: &Project, depth: Depth) -> Analysis {
    let workspace = project.workspace;
    let progress = &workspace.request.progress;
    let files = workspace.starting_files();
    progress.total.fetch_add(files.len(), Ordering::Relaxed);
    let in_file = |file: FileId| {
        let parts = workspace.admitted_parts(file, depth == Depth::Flows).into_par_iter();
        let codes = parts.filter_map(|part| Some(project.top(file)?.sibling(part)));
        let mut found = codes.map(|code| in_unit(project, code, depth)).reduce(Found::default, Found::merged);
        found.analysis.unreadable.extend(
            (workspace.file(file).is_anchored
                && workspace.is_target(&workspace.file(file).path)
                && project.top(file).is_none())
            .then_some(file),
        );
        progress.done.fetch_add(1, Ordering::Relaxed);
        found
    };
    let files = files.into_par_iter().with_max_len(1);
    let mut found = files.map(in_file).reduce(Found::default, Found::merged);
    let sources =
        std::mem::take(&mut found.sources).into_par_iter().with_max_len(1).filter(|_| !project.is_cancelled());
    let search = || sources.flat_map_iter(|sources| flows::search_sources(project, sources)).collect::<Vec<_>>();
    let (mut analysis, flows) = rayon::join(|| with_prompts(project, found), search);
    analysis.flows.extend(flows);
    analysis.flows.sort_by(|left, right| {
        (&left.place, left.sink, left.steps.len(), &left.steps).cmp(&(
            &right.place,
            right.sink,
            right.steps.len(),
            &right.steps,
        ))
    });
    flows::drop_continuations(&mut analysis.flows);
    analysis.tools.sort_by(|left, right| left.location.cmp(&right.location));
    analysis.tools.dedup_by(|later, earlier| later.location == earlier.location);
    analysis
}

/// Takes in the sites that have waited, and makes prompts of all the candidates.
fn with_prompts<'a>(project: &Project<'a>, mut found: Found<'a>) -> Analysis {
    let written: FxHashSet<NodeKey> = found.written.drain(..).collect();
    let mut named = std::mem::take(&mut found.named);
    named.retain(|site| !site.texts.iter().all(|text| written.contains(&text.behind_variables().key())));
    let Found { mut analysis, candidates, .. } = found.merged(at_sites(project, &named));

    let candidates = project.without_recordings(project.merge(candidates));
    let mut sharers: FxHashMap<Location, usize> = FxHashMap::default();
    for candidate in &candidates {
        let mut parts: Vec<Location> =
            candidate.rendered.literals.iter().map(|literal| literal.node.location()).collect();
        parts.sort();
        parts.dedup();
        parts.into_iter().for_each(|part| *sharers.entry(part).or_default() += 1);
    }
    analysis.prompts = candidates.into_par_iter().map(|candidate| project.finish(candidate, &sharers)).collect();
    analysis.prompts.sort_by(|left, right| left.location().cmp(right.location()));
    analysis
}

fn in_unit<'a>(project: &Project<'a>, code: Code<'a>, depth: Depth) -> Found<'a> {
    if project.is_cancelled() {
        return Found::default();
    }
    let sites = project.system_sites(code);
    let has_sites = !sites.is_empty();
    let (named, traced): (Vec<Site>, Vec<Site>) = sites.into_iter().partition(|site| site.evidence < Evidence::Message);
    let mut found = Found { named, ..at_sites(project, &traced) };
    if project.language(code).is_some() {
        let ((searched, tools), (contexts, copied)) =
            (flows::search_tools(project, code), flows::contexts_in(project, code));
        found.analysis.flows.extend([searched, copied].concat());
        found.analysis.tools = [tools, flows::executors_in(project, code)].concat();
        found.analysis.contexts = contexts;
        if depth == Depth::Flows {
            found.analysis.flows.extend(flows::indirect_request_flows(project, code));
            found.sources.extend(flows::sources_in(project, code).into_iter().filter(|(_, nodes)| !nodes.is_empty()));
        }
    }
    if has_sites || project.workspace.file(code.file).names_system_in(code.part) {
        found.analysis.syntax_errors.extend(code.unit.syntax_error.map(|span| code.module.source.at(span)));
        found.analysis.cut_short.extend(code.unit.too_deep.map(|span| code.module.source.at(span)));
    }
    found
}

fn at_sites<'a>(project: &Project<'a>, sites: &[Site<'a>]) -> Found<'a> {
    sites.par_iter().map(|site| at_site(project, site)).reduce(Found::default, Found::merged)
}

fn at_site<'a>(project: &Project<'a>, site: &Site<'a>) -> Found<'a> {
    let (candidates, value, mut evaluator) = project.evaluate_site(site);
    let is_sent = site.evidence == Evidence::Role || (site.evidence == Evidence::Message && !candidates.is_empty());
    let flows = if is_sent {
        evaluator.request_flows(value, site.texts[site.texts.len() - 1], Sink::SystemRole)
    } else {
        Vec::new()
    };
    let mut analysis = Analysis { flows, unreadable: evaluator.unreadable, ..Analysis::default() };
    if site.evidence == Evidence::Role && candidates.is_empty() {
        analysis.unresolved.clone_from(&site.locations);
    }
    if site.evidence == Evidence::Role || site.is_named_prompt || !candidates.is_empty() {
        analysis.cut_short.extend(evaluator.cut_short.map(|_| site.locations[0].clone()));
    }
    // What has been judged in the system role, prompt or not, need not be judged again by its name.
    let mut written = if is_sent || !candidates.is_empty() { evaluator.written } else { Vec::new() };
    let judged = site.texts.iter().copied().chain([site.node]).chain(site.node.returned_by());
    written.extend(judged.filter(|_| is_sent).map(|text| text.behind_variables().key()));
    Found { analysis, candidates, written, ..Found::default() }
}
