//! Comments that silence findings: `promptsieve: ignore[rule-id] reason`.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Suppressed;
use crate::ir::Statement;
use crate::rules::{Finding, unused_suppression};
use crate::source::{Location, Source, Span};
use crate::syntax::{COMMENT_MARKER, Kind, Module};
use crate::workspace::Workspace;

/// Each finding that a comment silences keeps a copy of its reason.
const MAX_REASON_BYTES: usize = 1000;

/// One rule that one comment names.
struct Suppression<'a> {
    rule: &'a str,
    reason: &'a str,
    location: Location,
    covered: Span,
}

/// The findings that stand, with one for each comment that silences nothing, and those silenced.
pub fn apply(workspace: &Workspace, findings: Vec<Finding>) -> (Vec<Finding>, Vec<Suppressed>) {
    let modules = workspace.files.iter().filter(|file| file.may_suppress).filter_map(|file| file.module().ok());
    let suppressions: Vec<Suppression> = modules.flat_map(read).collect();
    if suppressions.is_empty() {
        return (findings, Vec::new());
    }

    let mut places = BTreeSet::new();
    for (index, finding) in findings.iter().enumerate() {
        places.extend(finding.places.iter().map(|place| (place.path(), finding.rule, place.span.start, index)));
    }
    // A place is taken out once it has a reason, so that many comments over many findings stay cheap.
    let mut unexplained = places.clone();
    let mut reasons = vec![None; findings.len()];
    let mut standing = Vec::new();
    for &Suppression { rule, reason, ref location, covered } in &suppressions {
        let covered = (location.path(), rule, covered.start, 0)..(location.path(), rule, covered.end, 0);
        if places.range(covered.clone()).next().is_none() {
            standing.push(unused_suppression::finding(location.clone(), rule));
        }
        unexplained.extract_if(covered, |_| true).for_each(|(.., index)| _ = reasons[index].get_or_insert(reason));
    }

    let mut suppressed = Vec::new();
    for (finding, reason) in findings.into_iter().zip(reasons) {
        match reason {
            Some(reason) => suppressed.push(Suppressed { finding, reason: reason.to_owned() }),
            None => standing.push(finding),
        }
    }
    (standing, suppressed)
}

fn read(module: &Module) -> Vec<Suppression<'_>> {
    let source = &module.source;
    // Such a file is one statement, so a comment anywhere in it speaks for all of it.
    let whole = (Kind::of(&source.path) == Some(Kind::PromptFile)).then(|| Span::from(0..source.text.len()));
    let mut suppressions = Vec::new();
    for part in module.parts_with(COMMENT_MARKER) {
        let unit = module.unit(part);
        let lines = Lines::of(source, &unit.statements, &unit.comments);
        for &comment in &unit.comments {
            let Some((rules, reason)) = parse(&source.text[comment.range()]) else { continue };
            let covered = whole.unwrap_or_else(|| lines.covered_by(comment));
            let names = rules.split(',').map(str::trim).filter(|rule| !rule.is_empty());
            suppressions.extend(names.map(|rule| Suppression { rule, reason, location: source.at(comment), covered }));
        }
    }
    suppressions.sort_by_key(|one| (one.location.span, one.rule));
    suppressions.dedup_by_key(|one| (one.location.span, one.rule));
    suppressions
}

/// The rules between the brackets, and the reason after them.
fn parse(comment: &str) -> Option<(&str, &str)> {
    let (before, rest) = comment.split_once(COMMENT_MARKER)?;
    // In backticks, the directive is being talked about.
    let directive = rest.trim_start().strip_prefix(':').filter(|_| !before.ends_with('`'))?;
    let (rules, rest) =
        directive.trim_start().strip_prefix("ignore")?.trim_start().strip_prefix('[')?.split_once(']')?;
    let reason = rest.lines().next().unwrap_or_default().trim_end_matches(['*', '/', '-', '>', '}', ' ']);
    // It is cut between words, since half of a key would not be masked.
    let reason = match reason.split_at(reason.floor_char_boundary(MAX_REASON_BYTES)) {
        (whole, "") => whole,
        (start, _) => start.trim_end_matches(|c: char| c.is_ascii_graphic()),
    };
    Some((rules, reason.trim_start_matches([' ', ':', '-'])))
}

/// What the statements of a unit cover, by the lines that they start and end on.
struct Lines<'a> {
    source: &'a Source,
    starting: FxHashMap<usize, Span>,
    ending: FxHashMap<usize, Span>,
    /// By the start of each comment, where the code resumes after it and those that follow it.
    code_after: FxHashMap<u32, u32>,
}

impl<'a> Lines<'a> {
    fn of(source: &'a Source, statements: &[Statement], comments: &[Span]) -> Lines<'a> {
        let widen = |lines: &mut FxHashMap<usize, Span>, line: usize, span: Span| {
            lines.entry(line).and_modify(|covered| *covered = covered.cover(span)).or_insert(span);
        };
        let (mut starting, mut ending) = (FxHashMap::default(), FxHashMap::default());
        let mut statements = statements.to_vec();
        statements.sort_by_key(|statement| statement.span.end - statement.span.start);
        // A block may end on a line too, but a comment there is about the statement inside it.
        let mut has_innermost = BTreeSet::new();
        for Statement { span, is_operand } in statements {
            widen(&mut starting, source.line_of(span.start), span);
            let last_line = source.line_of(span.end.saturating_sub(1));
            if !has_innermost.contains(&last_line) {
                widen(&mut ending, last_line, span);
                has_innermost.extend((!is_operand).then_some(last_line));
            }
        }
        Lines { source, starting, ending, code_after: code_after(&source.text, comments) }
    }

    fn covered_by(&self, comment: Span) -> Span {
        let line = self.source.line_of(comment.start);
        let before = &self.source.text[self.source.line_span(line).start as usize..comment.start as usize];
        let (line, ending) = if before.trim_end_matches([' ', '\t', '{']).is_empty() {
            (self.source.line_of(self.code_after[&comment.start]), None)
        } else {
            (line, self.ending.get(&line))
        };
        self.starting.get(&line).into_iter().chain(ending).copied().fold(self.source.line_span(line), Span::cover)
    }
}

fn code_after(text: &str, comments: &[Span]) -> FxHashMap<u32, u32> {
    let mut comments = comments.to_vec();
    comments.sort_unstable();
    let mut resumes = FxHashMap::default();
    for comment in comments.into_iter().rev() {
        // In JSX, a comment stands in braces.
        let rest = &text[comment.end as usize..];
        let next = (text.len() - rest.strip_prefix('}').unwrap_or(rest).trim_start().len()) as u32;
        resumes.insert(comment.start, resumes.get(&next).copied().unwrap_or(next));
    }
    resumes
}
