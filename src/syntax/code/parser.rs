//! Runs tree-sitter within bounds.

use std::cell::RefCell;
use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, Parser};

use super::abridge::{Abridged, Detail, abridge};
use super::tree::Tree;
use super::{Language, grammar_and_lowering};

/// How often the parser may report progress for each kilobyte. Real code needs under 20; text that
/// is no code at all can keep error recovery busy for minutes.
const PROGRESS_REPORTS_PER_KB: usize = 200;
/// About three million tokens, whose tree takes 600 MB.
const MAX_PROGRESS_REPORTS: usize = 30_000;
/// A grammar's scanner may look far ahead again and again, and reports no progress while it does.
const MAX_REREADS: usize = 200;
const CHUNK_BYTES: usize = 4096;

/// The tree, and for each of its byte offsets the one in `code`. `None` if the code is past one of the bounds.
pub fn parse(language: Language, code: &str, detail: Detail) -> Option<(Tree, Vec<u32>)> {
    let Abridged { bytes, offsets } = abridge(language, code, detail)?;
    Some((parse_abridged(language, &bytes)?, offsets))
}

pub fn parse_abridged(language: Language, code: &[u8]) -> Option<Tree> {
    thread_local! {
        static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
    }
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
    let (grammar, _) = grammar_and_lowering(language);
    let tree = PARSER.with_borrow_mut(|parser| {
        // This also resets a parse that was given up.
        parser.set_language(&grammar.language).ok()?;
        let options = ParseOptions::new().progress_callback(&mut on_progress);
        parser.parse_with_options(&mut read, None, Some(options))
    });
    tree.filter(|_| chunks_left > 0).map(|tree| Tree::of(&tree, grammar))
}
