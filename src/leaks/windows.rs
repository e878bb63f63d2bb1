//! Reads a stream of any length as overlapping windows of text.

use std::io::{self, Read};
use std::ops::Range;

use encoding_rs::{Decoder, UTF_8};

use crate::inputs::mend_line_ends;
use crate::source::Position;

const BLOCK: usize = 1 << 20;
/// How much of its neighbours a window has on each side. A longer leak is measured only that far.
const MARGIN: usize = 64 << 10;

pub struct Window {
    pub text: String,
    /// Where the text begins in the input.
    pub start: Position,
    /// A place belongs to the window in whose own bytes it starts.
    pub own: Range<usize>,
    /// Some of its bytes could not be decoded.
    pub had_errors: bool,
}

pub struct Windows<R> {
    reader: R,
    decoder: Decoder,
    block: Vec<u8>,
    /// It needs room for three times the block, which a window should not keep.
    decoded: String,
    /// What the next window begins with. `None` once the input has ended.
    next: Option<Window>,
}

impl<R: Read> Windows<R> {
    pub fn new(reader: R) -> Windows<R> {
        let first = Window { text: String::new(), start: Position::START, own: 0..0, had_errors: false };
        Windows { reader, decoder: UTF_8.new_decoder(), block: Vec::new(), decoded: String::new(), next: Some(first) }
    }
}

impl<R: Read> Iterator for Windows<R> {
    type Item = io::Result<Window>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut window = self.next.take()?;
        self.block.clear();
        if let Err(error) = self.reader.by_ref().take(BLOCK as u64).read_to_end(&mut self.block) {
            return Some(Err(error));
        }
        let is_last = self.block.len() < BLOCK;
        self.decoded.clear();
        self.decoded.reserve(self.decoder.max_utf8_buffer_length(self.block.len()).expect("a block is small"));
        (.., window.had_errors) = self.decoder.decode_to_string(&self.block, &mut self.decoded, is_last);
        window.text.push_str(&self.decoded);
        mend_line_ends(&mut window.text);
        let text = &window.text;
        window.own.end = text.len();
        if !is_last {
            window.own.end = text.floor_char_boundary(text.len() - MARGIN);
            let kept = text.floor_char_boundary(window.own.end - MARGIN);
            let start = window.start.after(&text[..kept]);
            self.next =
                Some(Window { text: text[kept..].to_owned(), start, own: window.own.end - kept..0, had_errors: false });
        }
        Some(Ok(window))
    }
}
