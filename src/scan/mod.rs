//! The one library call behind every front end.

mod suppression;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{self, Analysis, Depth};
use crate::catalog::injection;
use crate::catalog::lexicon::Lexicon;
use crate::digest::sha256;
use crate::error::{Error, Result};
use crate::prompt::Prompt;
use crate::rules::{self, Facts, Finding, Label};
use crate::source::Location;
use crate::syntax::Kind;
use crate::workspace::{Problem, Skipped, Workspace};

pub use crate::analysis::Tool;

/// A finding that a comment silences.
#[derive(Clone, Debug)]
pub struct Suppressed {
    pub finding: Finding,
    pub reason: String,
}

/// What is known about the named paths. Every list is in order of path and position.
#[derive(Debug, Default)]
pub struct Scan {
    pub prompts: Vec<Prompt>,
    /// Prompts outside the named paths. Their secrets are masked too.
    pub other_prompts: Vec<Prompt>,
    /// Uses of the system role whose text could not be resolved.
    pub unresolved: Vec<Label>,
    pub tools: Vec<Tool>,
    /// Of every rule, with fingerprints. Selection and baselines are applied by the caller.
    pub findings: Vec<Finding>,
    pub suppressed: Vec<Suppressed>,
    pub skipped: Vec<Skipped>,
    /// Bounds that were hit, and files that parsed only in part.
    pub notices: Vec<Label>,
    /// How many files were scanned.
    pub files: usize,
}

/// The prompts and tools, without running the rules.
pub fn inventory(workspace: &Workspace) -> Result<Scan> {
    let analysis = analysis::analyse(workspace, &lexicon(workspace)?, Depth::Prompts);
    Ok(within_targets(workspace, analysis))
}

/// The inventory and the findings.
pub fn check(workspace: &Workspace) -> Result<Scan> {
    let lexicon = lexicon(workspace)?;
    // The places of a flow are all in code.
    let has_code = workspace.target_files().any(|(_, file)| file.kind.language().is_some());
    let analysis = analysis::analyse(workspace, &lexicon, if has_code { Depth::Flows } else { Depth::Prompts });
    let problems = problems(workspace, &analysis).into_iter();
    let unscanned: Vec<_> =
        problems.filter_map(|(path, problem, matters)| matters.then_some((path, problem))).collect();
    let facts = Facts {
        workspace,
        config: &workspace.request.config,
        lexicon: &lexicon,
        prompts: &analysis.prompts,
        flows: &analysis.flows,
        tools: &analysis.tools,
        contexts: &analysis.contexts,
        unscanned: &unscanned,
    };
    let results: Vec<_> = rules::CHECKS.par_iter().with_max_len(1).map(|check| check(&facts)).collect();
    let findings = results.into_iter().collect::<Result<Vec<_>>>()?.concat();
    let (mut findings, mut suppressed) = suppression::apply(workspace, findings);

    let is_shown = |finding: &Finding| finding.places.iter().any(|place| workspace.is_target(place.path()));
    let order = |finding: &Finding| (finding.primary.location.clone(), finding.rule, finding.message.clone());
    findings.dedup_by(|later, earlier| {
        let is_repeat = later.ends_like(earlier);
        if is_repeat && !is_shown(earlier) && is_shown(later) {
            std::mem::swap(later, earlier);
        }
        is_repeat
    });
    findings.sort_by_cached_key(order);
    set_fingerprints(&mut findings);
    findings.retain(is_shown);
    suppressed.retain(|entry| is_shown(&entry.finding));
    suppressed.dedup_by(|later, earlier| later.finding.ends_like(&earlier.finding));
    suppressed.sort_by_cached_key(|entry| order(&entry.finding));
    Ok(Scan { findings, suppressed, ..within_targets(workspace, analysis) })
}

fn lexicon(workspace: &Workspace) -> Result<Lexicon> {
    Lexicon::new(&workspace.request.config.lexicon).map_err(|cause| Error(format!("invalid config: {cause}")))
}

/// Each file or folder in the named paths that could not be analysed, and whether it may hold a prompt.
fn problems<'a>(workspace: &'a Workspace, analysis: &Analysis) -> Vec<(&'a str, &'a Problem, bool)> {
    let folders = workspace.unreadable_folders.iter().filter(|(path, _)| workspace.is_target(path));
    let folders = folders.map(|(path, problem)| (path.as_str(), problem, true));
    let unreadable: FxHashSet<_> = analysis.unreadable.iter().collect();
    let files = workspace.target_files().filter_map(|(id, file)| {
        let is_needed =
            unreadable.contains(&id) || (file.kind == Kind::Text && injection::is_instruction_file(&file.path));
        let problem = file.problem.as_ref().or_else(|| is_needed.then(|| file.module().err()).flatten())?;
        Some((file.path.as_str(), problem, is_needed || file.may_hold_prompt()))
    });
    folders.chain(files).collect()
}

fn within_targets(workspace: &Workspace, analysis: Analysis) -> Scan {
    let problems = problems(workspace, &analysis);
    let mut skipped = workspace.skipped.clone();
    skipped
        .extend(problems.iter().map(|&(path, problem, _)| Skipped { path: path.to_owned(), reason: problem.reason }));
    skipped.sort_by(|left, right| left.path.cmp(&right.path));
    let named = workspace.target_files().count();
    let files = named - problems.iter().filter(|(path, ..)| workspace.find(path).is_some()).count();

    let is_target = |location: &Location| workspace.is_target(location.path());
    let labelled = |mut locations: Vec<Location>, message: &str| -> Vec<Label> {
        locations.retain(is_target);
        locations.sort();
        locations.dedup();
        locations.into_iter().map(|location| Label::new(location, message)).collect()
    };
    let mut notices =
        labelled(analysis.cut_short, "a limit on depth or size was reached, so some of this was not analysed");
    notices.extend(labelled(
        analysis.syntax_errors,
        "the syntax is not understood here, so part of the file may not have been analysed",
    ));
    notices.sort_by(|left, right| left.location.cmp(&right.location));
    let unresolved = labelled(analysis.unresolved, "the text of this system prompt is not written in the project");
    let (prompts, other_prompts) = analysis.prompts.into_iter().partition(|prompt: &Prompt| {
        prompt.parts.iter().flat_map(|part| std::iter::once(&part.location).chain(&part.passed_at)).any(is_target)
    });
    let tools = analysis.tools.into_iter().filter(|tool| is_target(&tool.location)).collect();
    Scan { prompts, other_prompts, tools, unresolved, skipped, notices, files, ..Scan::default() }
}

/// Equal findings in one file are numbered in order, so that each has a fingerprint of its own.
pub fn set_fingerprints(findings: &mut [Finding]) {
    let mut seen: FxHashMap<String, usize> = FxHashMap::default();
    for finding in findings {
        let identity = finding.identity.split_whitespace().collect::<Vec<_>>().join(" ");
        let key = [finding.rule, finding.primary.location.path(), &identity].join("\0");
        let occurrence = seen.entry(key.clone()).and_modify(|count| *count += 1).or_default();
        finding.fingerprint = sha256(format!("{key}\0{occurrence}"), 32);
    }
}
