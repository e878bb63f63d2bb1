//! Comments that silence findings: `promptsieve: ignore[rule-id] reason`.

use rustc_hash::FxHashMap;

use super::Suppressed;
use crate::ir::Statement;
use crate::rules::{Finding, unused_suppression};
use crate::source::words::Word;
use crate::source::{Location, Source, Span};
use crate::syntax::{COMMENT_MARKER, Kind, Module};
use crate::workspace::Workspace;

/// One rule that one comment names.
struct Suppression {
    rule: String,
    reason: String,
    location: Location,
    covered: Vec<Span>,
    is_used: bool,
}

/// The findings that stand, with one for each comment that silences nothing, and those silenced.
pub fn apply(workspace: &Workspace, findings: Vec<Finding>) -> (Vec<Finding>, Vec<Suppressed>) {
    let marked = workspace.mentioning(Word::of(COMMENT_MARKER), workspace.under(""), |_| true);
    let modules = marked.into_iter().filter_map(|id| workspace.file(id).module().ok());
    let mut by_path: FxHashMap<&str, Vec<Suppression>> =
        modules.map(|module| (module.source.path.as_str(), read(module))).collect();
    let (mut standing, mut suppressed) = (Vec::new(), Vec::new());
    for finding in findings {
        let mut reason = None;
        for place in &finding.places {
            let holds_place = |span: &Span| span.range().contains(&(place.span.start as usize));
            for suppression in by_path.get_mut(place.path()).into_iter().flatten() {
                if suppression.covered.iter().any(holds_place) && suppression.rule == finding.rule {
                    suppression.is_used = true;
                    reason.get_or_insert_with(|| suppression.reason.clone());
                }
            }
        }
        match reason {
            Some(reason) => suppressed.push(Suppressed { finding, reason }),
            None => standing.push(finding),
        }
    }
    let unused = by_path.into_values().flatten().filter(|suppression| !suppression.is_used);
    standing.extend(unused.map(|suppression| unused_suppression::finding(suppression.location, &suppression.rule)));
    (standing, suppressed)
}

fn read(module: &Module) -> Vec<Suppression> {
    let source = &module.source;
    let mut suppressions = Vec::new();
    for &part in module.parts_with(Word::of(COMMENT_MARKER)) {
        let unit = module.unit(part);
        let lines = Lines::of(source, &unit.statements, &unit.comments);
        for &comment in &unit.comments {
            let Some((rules, reason)) = parse(&source.text[comment.range()]) else { continue };
            let covered = match Kind::of(&source.path) {
                // Such a file is one statement, so a comment anywhere in it speaks for all of it.
                Some(Kind::PromptFile) => vec![Span::from(0..source.text.len())],
                _ => lines.covered_by(comment),
            };
            let names = rules.split(',').map(str::trim).filter(|rule| !rule.is_empty());
            suppressions.extend(names.map(|rule| Suppression {
                rule: rule.to_owned(),
                reason: reason.to_owned(),
                location: source.at(comment),
                covered: covered.clone(),
                is_used: false,
            }));
        }
    }
    suppressions.sort_by(|left, right| (&left.location, &left.rule).cmp(&(&right.location, &right.rule)));
    suppressions.dedup_by(|left, right| left.location == right.location && left.rule == right.rule);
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
    Some((rules, reason.trim_start_matches([' ', ':', '-'])))
}

/// The statements of a unit, by the lines that they start and end on.
struct Lines<'a> {
    source: &'a Source,
    starting: FxHashMap<usize, Vec<Span>>,
    ending: FxHashMap<usize, Vec<Statement>>,
    /// The end of each comment, by its start.
    comments: FxHashMap<u32, u32>,
}

impl<'a> Lines<'a> {
    fn of(source: &'a Source, statements: &[Statement], comments: &[Span]) -> Lines<'a> {
        let comments = comments.iter().map(|comment| (comment.start, comment.end)).collect();
        let mut lines = Lines { source, starting: FxHashMap::default(), ending: FxHashMap::default(), comments };
        for &statement in statements {
            lines.starting.entry(source.line_of(statement.span.start)).or_default().push(statement.span);
            lines.ending.entry(source.line_of(statement.span.end.saturating_sub(1))).or_default().push(statement);
        }
        lines
    }

    fn covered_by(&self, comment: Span) -> Vec<Span> {
        let line = self.source.line_of(comment.start);
        let before = &self.source.text[self.source.line_span(line).start as usize..comment.start as usize];
        let starting = |line: usize| self.starting.get(&line).cloned().unwrap_or_default();
        if before.trim_matches([' ', '\t', '{']).is_empty() {
            let next = self.source.line_of(self.code_after(comment));
            return [starting(next), vec![self.source.line_span(next)]].concat();
        }
        // A block may end on this line too, but the comment is about the statement inside it.
        let mut ending = self.ending.get(&line).cloned().unwrap_or_default();
        ending.sort_by_key(|statement| statement.span.end - statement.span.start);
        let innermost = ending.iter().position(|statement| !statement.is_operand).map_or(ending.len(), |at| at + 1);
        let ending = ending[..innermost].iter().map(|statement| statement.span);
        ending.chain(starting(line)).chain([self.source.line_span(line)]).collect()
    }

    /// Where the code resumes after a comment and those that follow it.
    fn code_after(&self, comment: Span) -> u32 {
        let text = &self.source.text;
        let mut at = comment.end;
        loop {
            // In JSX, a comment stands in braces.
            let rest = &text[at as usize..];
            at = (text.len() - rest.strip_prefix('}').unwrap_or(rest).trim_start().len()) as u32;
            match self.comments.get(&at) {
                Some(&end) if end > at => at = end,
                _ => return at,
            }
        }
    }
}
