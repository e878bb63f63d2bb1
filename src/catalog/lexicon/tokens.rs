//! Splits text into tokens and sentences, blind to letter case, width, spacing and Markdown emphasis.

use std::ops::Range;

use rustc_hash::FxHashMap;

/// Letters that are read as another: accented as plain, traditional as simplified.
pub type Variants = FxHashMap<char, char>;

/// The first sixteen bytes of a folded token, which is enough to tell words apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Spelling(pub u128);

impl Spelling {
    /// The bytes that phrases are indexed by.
    pub const KEY_BYTES: usize = 3;
    /// Every number starts with these bytes, so one stem matches them all. Likewise holes and tags.
    pub const NUMBER: Spelling = Spelling(0x01_01_01);
    pub const HOLE: Spelling = Spelling(0x02_02_02);
    pub const TAG: Spelling = Spelling(0x03_03_03);

    pub fn of(letter: char) -> Spelling {
        Spelling::default().with(letter)
    }

    fn with(self, letter: char) -> Spelling {
        let mut bytes = [0; 4];
        letter.encode_utf8(&mut bytes);
        let added = u128::from(u32::from_le_bytes(bytes)).checked_shl(8 * self.bytes() as u32);
        Spelling(self.0 | added.unwrap_or(0))
    }

    pub fn bytes(self) -> usize {
        16 - self.0.leading_zeros() as usize / 8
    }

    pub fn key(self) -> u32 {
        self.0 as u32 & 0xFF_FF_FF
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// One character of a script whose words are not set off by spaces.
    Character,
    Number,
    Hole,
    Tag,
    Symbol,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub spelling: Spelling,
    pub kind: Kind,
    pub range: Range<usize>,
}

impl Token {
    pub fn is_word(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Character)
    }

    pub fn is_punctuation(&self) -> bool {
        matches!(self.kind, Kind::Symbol | Kind::Tag)
    }

    pub fn ends_clause(&self) -> bool {
        self.is_any(",:;|→—")
    }

    fn is_any(&self, symbols: &str) -> bool {
        self.kind == Kind::Symbol && symbols.chars().any(|symbol| Spelling::of(symbol) == self.spelling)
    }
}

const OPERATORS: [(&str, char); 7] =
    [("-->", '→'), ("==>", '→'), ("->", '→'), ("=>", '→'), (">=", '≥'), ("<=", '≤'), ("＞＝", '≥')];

/// The longest hole or tag that is read as one token, in bytes.
const MAX_BRACKETED: usize = 80;

pub fn tokenize(text: &str, variants: &Variants) -> impl Iterator<Item = Token> {
    let is_blank =
        |c: char| c.is_whitespace() || matches!(c, '*' | '_' | '`' | '\\' | '\u{FE0F}' | '\u{200B}'..='\u{200D}');
    let mut end = 0;
    std::iter::from_fn(move || {
        let (skipped, first) = text[end..].char_indices().find(|&(_, c)| !is_blank(c))?;
        let start = end + skipped;
        let (kind, spelling, length) = next_token(&text[start..], first, variants);
        end = start + length;
        Some(Token { spelling, kind, range: start..end })
    })
}

fn next_token(rest: &str, first: char, variants: &Variants) -> (Kind, Spelling, usize) {
    let folded = fold(first, variants);
    if folded.is_ascii_digit() {
        let (spelling, length) = run(rest, Spelling::NUMBER, variants, |c| c.is_ascii_digit(), ['.', ',']);
        (Kind::Number, spelling, length)
    } else if is_unspaced(folded) {
        (Kind::Character, Spelling::of(folded), first.len_utf8())
    } else if folded.is_alphabetic() {
        let within = |c: char| c.is_alphanumeric() && !is_unspaced(c);
        let (spelling, length) = run(rest, Spelling::default(), variants, within, ['\'', '_']);
        (Kind::Word, spelling, length)
    } else if let Some((written, symbol)) = OPERATORS.iter().find(|(written, _)| rest.starts_with(written)) {
        (Kind::Symbol, Spelling::of(*symbol), written.len())
    } else if let Some(length) = hole(rest) {
        (Kind::Hole, Spelling::HOLE, length)
    } else if let Some(length) = tag(rest) {
        (Kind::Tag, Spelling::TAG, length)
    } else {
        (Kind::Symbol, Spelling::of(folded), first.len_utf8())
    }
}

/// A run of characters, in which a joiner may stand between two of them.
fn run(
    text: &str,
    mut spelling: Spelling,
    variants: &Variants,
    within: impl Fn(char) -> bool,
    joiners: [char; 2],
) -> (Spelling, usize) {
    let mut letters = text.char_indices().map(|(at, letter)| (at, fold(letter, variants))).peekable();
    while let Some((at, letter)) = letters.next() {
        let joins = joiners.contains(&letter) && letters.peek().is_some_and(|&(_, next)| within(next));
        if !within(letter) && !joins {
            return (spelling, at);
        }
        spelling = spelling.with(letter);
    }
    (spelling, text.len())
}

/// `{name}`, `{{ name }}` or `%d`, but not a JSON object.
fn hole(text: &str) -> Option<usize> {
    if text.starts_with("%d") && !text[2..].starts_with(char::is_alphanumeric) {
        return Some(2);
    }
    let braces = text.bytes().take(3).take_while(|&byte| byte == b'{').count();
    let inside = text.bytes().skip(braces).take(MAX_BRACKETED);
    let name = inside.take_while(|byte| braces > 0 && !b"{}\"\n".contains(byte)).count();
    let closing = text.bytes().skip(braces + name).take(braces).take_while(|&byte| byte == b'}').count();
    (closing > 0).then_some(braces + name + closing)
}

/// `<name>` or `</name>`, but not a comparison.
fn tag(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('<').filter(|inside| inside.starts_with(|c: char| c.is_alphabetic() || c == '/'))?;
    let end = inside.bytes().take(MAX_BRACKETED).position(|byte| b"<>\n".contains(&byte))?;
    (inside[end..].starts_with('>') && !inside[..end].ends_with(' ')).then_some(end + 2)
}

fn fold(letter: char, variants: &Variants) -> char {
    match letter {
        _ if letter.is_ascii() => letter.to_ascii_lowercase(),
        '！'..='～' => char::from((letter as u32 - 0xFEE0) as u8).to_ascii_lowercase(),
        '‘' | '’' => '\'',
        '“' | '”' | '「' | '」' | '『' | '』' | '«' | '»' => '"',
        '⇒' | '➜' | '➔' | '➡' | '⟶' => '→',
        '≧' | '⩾' => '≥',
        '≦' | '⩽' => '≤',
        '–' | '−' | '‑' => '-',
        '￥' => '¥',
        _ => {
            let lower = if is_unspaced(letter) { letter } else { letter.to_lowercase().next().unwrap_or(letter) };
            variants.get(&lower).copied().unwrap_or(lower)
        }
    }
}

/// Thai, Lao, kana and Han have no spaces, and Hangul joins its particles to the word.
fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{0E01}'..='\u{0EFF}' | '々'..='〇' | 'ぁ'..='ヺ' | 'ー' | '\u{3400}'..='\u{9FFF}' | '가'..='힣')
}

/// The sentences, as ranges of tokens. A list item or a heading is one, and a wrapped line is not.
pub fn sentences(text: &str, tokens: &[Token]) -> Vec<Range<usize>> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for end in 1..=tokens.len() {
        if end == tokens.len() || breaks_between(text, &tokens[..end], &tokens[end..]) {
            sentences.push(start..end);
            start = end;
        }
    }
    sentences
}

fn breaks_between(text: &str, before: &[Token], after: &[Token]) -> bool {
    let (last, next) = (&before[before.len() - 1], &after[0]);
    let space = &text[last.range.end..next.range.start];
    let line_breaks = space.bytes().filter(|&byte| byte == b'\n').count();
    if last.is_any(".!?;。") {
        let wide = last.range.len() > 1;
        let closes = space.is_empty() && next.is_any("\"')");
        let abbreviates =
            matches!(before, [.., dot, letter, _] if dot.is_any(".") && letter.is_word() && letter.range.len() == 1);
        return line_breaks > 0 || !(closes || abbreviates || (space.is_empty() && !wide));
    }
    if line_breaks == 0 {
        return !space.is_empty()
            && ends_quoted_sentence(before)
            && text[next.range.clone()].starts_with(char::is_uppercase);
    }
    let numbers_an_item = after.get(1).is_some_and(|mark| mark.is_any(".)、"));
    let runs_on = match next.kind {
        Kind::Word => text[next.range.clone()].starts_with(char::is_lowercase),
        Kind::Number => last.kind == Kind::Word && !numbers_an_item,
        _ => last.kind == Kind::Word && next.is_any("$€£"),
    };
    line_breaks > 1 || !(last.is_any(",:、") || (runs_on && !space.contains("* ")))
}

fn ends_quoted_sentence(tokens: &[Token]) -> bool {
    matches!(tokens, [.., stop, quote] if stop.is_any(".!?") && quote.is_any("\"')"))
}
