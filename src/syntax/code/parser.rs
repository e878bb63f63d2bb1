//! Runs tree-sitter within bounds.

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};

use tree_sitter::{ParseOptions, Parser, Point, Tree};

use super::{Language, grammar_and_lowering, python};

/// How often the parser may report progress for each kilobyte. Real code needs under 20; text that
/// is no code at all can keep error recovery busy for minutes.
const PROGRESS_REPORTS_PER_KB: usize = 200;
/// About three million tokens, whose tree takes 600 MB.
const MAX_PROGRESS_REPORTS: usize = 30_000;
/// A grammar's scanner may look far ahead again and again, and reports no progress while it does.
const MAX_REREADS: usize = 200;
const CHUNK_BYTES: usize = 4096;

/// `None` if the code is past one of the bounds.
pub fn parse(language: Language, code: &str) -> Option<Tree> {
    thread_local! {
        static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
    }
    if language == Language::Python && python::nests_too_deeply(code) {
        return None;
    }
    let (code, passed_over) = match language {
        Language::Python => (python::lightened(code), python::descriptions(code)),
        _ => (code.as_bytes().into(), Vec::new()),
    };
    let ranges = ranges_around(&passed_over, code.len());
    let mut reports_left = ((code.len() / 1024 + 8) * PROGRESS_REPORTS_PER_KB).min(MAX_PROGRESS_REPORTS);
    let mut chunks_left = (code.len() / CHUNK_BYTES + 100) * MAX_REREADS;
    let mut read = |at: usize, _| {
        chunks_left = chunks_left.saturating_sub(1);
        let rest = code.get(at..).filter(|_| chunks_left > 0).unwrap_or_default();
        &rest[..rest.len().min(CHUNK_BYTES)]
    };
    let mut on_progress = |_: &tree_sitter::ParseState| {
        reports_left = reports_left.saturating_sub(1);
        if reports_left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let tree = PARSER.with_borrow_mut(|parser| {
        // This also resets a parse that was given up.
        parser.set_language(&grammar_and_lowering(language).0).ok()?;
        parser.set_included_ranges(&ranges).ok()?;
        let options = ParseOptions::new().progress_callback(&mut on_progress);
        parser.parse_with_options(&mut read, None, Some(options))
    });
    tree.filter(|_| chunks_left > 0)
}

fn ranges_around(gaps: &[Range<usize>], length: usize) -> Vec<tree_sitter::Range> {
    let starts = std::iter::once(0).chain(gaps.iter().map(|gap| gap.end));
    let ends = gaps.iter().map(|gap| gap.start).chain([length]);
    // Rows and columns are never read.
    let range = |(start_byte, end_byte)| tree_sitter::Range {
        start_byte,
        end_byte,
        start_point: Point::new(start_byte, 0),
        end_point: Point::new(end_byte, 0),
    };
    starts.zip(ends).map(range).collect()
}
