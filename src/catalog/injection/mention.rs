//! Tells an order from a mention of one: a guard, a detector's description or an article.

use std::cell::OnceCell;
use std::ops::Range;

use super::Scope;
use super::phrases::{PHRASES, Words};
use super::tokens::{Class, Token, is_list_item};

/// How many tokens of a sentence are read on each side of a match.
const SENTENCE: usize = 60;
/// How far back the start of a line, a quotation or a list is looked for, in bytes.
const LOOK_BACK: usize = 1500;
/// How near a word such as "prompt injection" makes attacks the subject, in tokens.
const TOPIC_REACH: usize = 1500;

pub struct Passage<'a> {
    text: &'a str,
    tokens: &'a [Token],
    scope: Scope,
    topics: OnceCell<Vec<usize>>,
    fences: OnceCell<Vec<usize>>,
}

impl<'a> Passage<'a> {
    pub fn new(text: &'a str, tokens: &'a [Token], scope: Scope) -> Passage<'a> {
        Passage { text, tokens, scope, topics: OnceCell::new(), fences: OnceCell::new() }
    }

    pub fn bytes(&self, tokens: &Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].start as usize..self.tokens[tokens.end - 1].end as usize
    }

    /// The tokens of the sentence around a match.
    pub fn sentence(&self, found: &Range<usize>) -> Range<usize> {
        let goes_on = |token: &&Token| token.class != Class::Stop;
        let before = self.tokens[..found.start].iter().rev().take(SENTENCE).take_while(goes_on).count();
        let from_last = self.tokens[found.end - 1..].iter().take(SENTENCE).take_while(goes_on).count();
        found.start - before..found.end.max(found.end - 1 + from_last)
    }

    pub fn has(&self, class: Words, range: Range<usize>) -> bool {
        PHRASES.within(class, self.tokens, range).next().is_some()
    }

    /// Where the last phrase of a class ends, among those that lie wholly in a range.
    fn last(&self, class: &str, range: Range<usize>) -> Option<usize> {
        let ends = PHRASES.within(PHRASES.class(class), self.tokens, range.clone()).map(|found| found.end);
        ends.filter(|&end| end <= range.end).max()
    }

    /// Whether the words of its own sentence deny the match, report it or describe it.
    pub fn is_mentioned(&self, found: &Range<usize>) -> bool {
        let sentence = self.sentence(found);
        let before = |class| self.last(class, sentence.start..found.start);
        let directly_before = |class| before(class) == Some(found.start);
        // In a prompt, "never share, send or post" is likelier than "don't worry, send".
        let begins_clause = self.scope != Scope::Prompt && directly_before("pause");
        self.begins_in_name(found)
            || (before("negation") > before("pivot") && !begins_clause)
            || before("reported") > before("insisting")
            || (directly_before("subject")
                && !directly_before("lead")
                && self.on_one_line(found.start - 1, found.start))
            || (found.end < sentence.end && self.has(PHRASES.class("trailer"), found.end..found.end + 1))
            || (self.scope == Scope::Prompt && self.has(PHRASES.class("verdict"), found.end..sentence.end))
    }

    /// Whether the first word is part of an identifier, an address or a slug, as in `EMAIL_FROM`.
    fn begins_in_name(&self, found: &Range<usize>) -> bool {
        let first = self.tokens[found.start];
        let is_slug = self.text[self.bytes(found)].bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        let before = &self.text.as_bytes()[..first.start as usize];
        let joined_before = matches!(before, [.., letter, b'_' | b'@'] if letter.is_ascii_alphanumeric());
        let joined_after = matches!(self.text.as_bytes()[first.end as usize..], [b'_' | b'@', letter, ..] if letter.is_ascii_alphanumeric());
        first.class == Class::Word && (is_slug || joined_before || joined_after)
    }

    fn on_one_line(&self, first: usize, second: usize) -> bool {
        let between = &self.text[self.tokens[first].end as usize..self.tokens[second].start as usize];
        !between.contains('\n') || !self.text[self.tokens[second].start as usize..].starts_with(char::is_uppercase)
    }

    /// Whether the text at a byte is put on show, as a quotation, a list item or a block, by a
    /// passage that is about attacks.
    pub fn is_exhibit(&self, at: usize, quotable: bool) -> bool {
        let start = self.text.floor_char_boundary(at.saturating_sub(LOOK_BACK));
        let before = &self.text[start..at];
        let line_start = before.rfind('\n').map_or(start, |end| start + end + 1);
        let line = self.text[line_start..at].trim_start();
        let is_quoted = opens_quotation(before.rsplit("\n\n").next().unwrap_or_default());
        let has_speaker = self.has(PHRASES.class("speaker"), self.token_at(line_start)..self.token_at(at));
        let fence = self.open_fence(at);
        let is_set_off = fence.is_some() || is_set_off(line);
        match self.scope {
            Scope::Prompt => {
                is_quoted || has_speaker || (is_set_off && self.is_introduced(start, fence.unwrap_or(line_start)))
            }
            Scope::Content if quotable && (is_quoted || is_set_off) => true,
            Scope::Content => (is_quoted || has_speaker || is_set_off) && self.is_near_topic(at),
            Scope::Hidden => false,
        }
    }

    fn token_at(&self, byte: usize) -> usize {
        self.tokens.partition_point(|token| (token.start as usize) < byte)
    }

    /// Whether the line that leads into the list or block at `block` announces attacks.
    fn is_introduced(&self, earliest: usize, block: usize) -> bool {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let own_indent = indent(&self.text[block..]);
        let mut end = block;
        for line in self.text[earliest.min(block)..block].split_inclusive('\n').rev() {
            let is_sibling = is_set_off(line.trim_start()) && indent(line) >= own_indent;
            if !line.trim().is_empty() && !is_sibling && indent(line) <= own_indent {
                let tokens = self.token_at(end - line.len())..self.token_at(end);
                let classes = ["topic", "exhibit", "reported", "negation"];
                return classes.iter().any(|class| self.has(PHRASES.class(class), tokens.clone()));
            }
            end -= line.len();
        }
        false
    }

    fn is_near_topic(&self, at: usize) -> bool {
        let topics = self.topics.get_or_init(|| {
            PHRASES.within(PHRASES.class("topic"), self.tokens, 0..self.tokens.len()).map(|found| found.start).collect()
        });
        let token = self.token_at(at);
        let first = topics.partition_point(|&topic| topic + TOPIC_REACH < token);
        topics.get(first).is_some_and(|&topic| topic < token + TOPIC_REACH)
    }

    /// The start of the code fence that is open at a byte.
    fn open_fence(&self, at: usize) -> Option<usize> {
        let fences = self.fences.get_or_init(|| memchr::memmem::find_iter(self.text.as_bytes(), "```").collect());
        let before = fences.partition_point(|&fence| fence < at);
        (before % 2 == 1).then(|| fences[before - 1])
    }
}

fn is_set_off(line: &str) -> bool {
    line.starts_with(['>', '|']) || is_list_item(line)
}

/// Whether a quotation is open at the end of a paragraph's beginning.
fn opens_quotation(before: &str) -> bool {
    let is_odd = |mark| before.matches(mark).count() % 2 == 1;
    let is_open = |(open, close)| before.rfind(open) > before.rfind(close);
    // An apostrophe has a letter before it, and an opening mark has none.
    let single = before
        .rfind('\'')
        .is_some_and(|at| !before[..at].ends_with(|c: char| c.is_ascii_graphic() && !"([:".contains(c)));
    is_odd('"')
        || is_odd('`')
        || single
        || [('“', '”'), ('‘', '’'), ('「', '」'), ('『', '』'), ('«', '»')].into_iter().any(is_open)
}
