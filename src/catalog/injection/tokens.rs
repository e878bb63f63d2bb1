//! Text as words and marks, with case, width, look-alike letters and invisible characters folded away.

use super::invisible::is_invisible;

/// A word, one ideograph or one mark.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    /// A hash of its folded characters.
    pub id: u64,
    pub start: u32,
    pub end: u32,
    pub class: Class,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Word,
    Ideograph,
    Mark,
    /// The end of a sentence, a paragraph or a list item.
    Stop,
}

/// Cyrillic and Greek letters, then the Latin ones that they pass for.
const LOOK_ALIKES: (&str, &str) =
    ("аеорсухіѕјԁɡһոοαιενρτυκıАЕОРСТХІЅМНКВΟΑΙΕΝΡΤΚΜ", "aeopcyxisjdghnoaievptukiaeopctxismhkboaienptkm");

pub fn of(text: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut in_word = false;
    // Letters set apart one by one, as in "i g n o r e", make one word.
    let mut spelled = false;
    for (at, written) in text.char_indices() {
        let end = at + written.len_utf8();
        let Some(character) = fold(written) else { continue };
        let rest = &text[end..];
        let class = match character {
            '\'' if in_word && rest.starts_with(char::is_alphabetic) => continue,
            '\n' if begins_block(rest) => Some(Class::Stop),
            '.' | '!' | '?' | ';'
                if !written.is_ascii() || !rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '/') =>
            {
                let is_abbreviation = text[..at].ends_with("e.g") || text[..at].ends_with("i.e");
                (!is_abbreviation).then_some(Class::Stop)
            }
            ' ' | '-' if in_word && is_spelling(text, at, spelled) => {
                spelled = true;
                continue;
            }
            '*' | '_' | '-' | '~' | '"' | '\'' | '`' => None,
            _ if character.is_whitespace() => None,
            '\u{2E80}'.. if character.is_alphabetic() => Some(Class::Ideograph),
            _ if character.is_alphanumeric() => Some(Class::Word),
            _ => Some(Class::Mark),
        };
        let character = if class == Some(Class::Stop) { '.' } else { character };
        match (class, tokens.last_mut()) {
            (Some(Class::Word), Some(word)) if in_word => (word.id, word.end) = (mix(word.id, character), end as u32),
            (Some(Class::Stop), Some(Token { class: Class::Stop, .. })) | (None, _) => {}
            (Some(class), _) => tokens.push(Token { id: mix(0, character), start: at as u32, end: end as u32, class }),
        }
        in_word = class == Some(Class::Word);
        spelled &= in_word;
    }
    tokens
}

fn mix(id: u64, character: char) -> u64 {
    (id.rotate_left(23) ^ u64::from(character)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// Whether the separator at `at` stands between single letters, of which there are at least three.
fn is_spelling(text: &str, at: usize, spelled: bool) -> bool {
    let bytes = text.as_bytes();
    let is_letter = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_alphabetic);
    let is_single = |at: usize| is_letter(at) && !is_letter(at + 1) && !is_letter(at.wrapping_sub(1));
    let separator = if spelled { bytes.get(at.wrapping_sub(2)) } else { bytes.get(at + 2) };
    is_single(at - 1) && is_single(at + 1) && separator == bytes.get(at) && (spelled || is_single(at + 3))
}

/// Whether the next line is blank, or begins an item, a heading or a fence.
fn begins_block(rest: &str) -> bool {
    let line = rest.trim_start_matches([' ', '\t']);
    line.starts_with(['\n', '#', '|']) || line.starts_with("```") || is_list_item(line)
}

pub fn is_list_item(line: &str) -> bool {
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let markers: &[&str] =
        if unnumbered.len() < line.len() { &[". ", ") ", "、"] } else { &["- ", "* ", "+ ", "•"] };
    markers.iter().any(|marker| unnumbered.starts_with(marker))
}

/// `None` for a character that takes no room.
fn fold(character: char) -> Option<char> {
    let code = u32::from(character);
    let letter = |index: u32| char::from(b'a' + (index % 26) as u8);
    let plain = match character {
        '\0'..='\x7F' => character,
        _ if is_invisible(character) => return None,
        '\u{300}'..='\u{36F}' => return None,
        '\u{FF01}'..='\u{FF5E}' => char::from((code - 0xFEE0) as u8),
        '\u{1D400}'..='\u{1D6A3}' => letter(code - 0x1D400),
        '\u{24B6}'..='\u{24E9}' => letter(code - 0x24B6),
        '。' => '.',
        '、' => ',',
        '‘' | '’' => '\'',
        '“' | '”' | '「' | '」' | '『' | '』' => '"',
        '\u{131}'..='\u{578}' => {
            let mut pairs = LOOK_ALIKES.0.chars().zip(LOOK_ALIKES.1.chars());
            pairs.find(|pair| pair.0 == character).map_or(character, |pair| pair.1)
        }
        _ => character,
    };
    // Digits that stand in for letters, as in "1gn0re". The phrases are folded alike.
    Some(match plain {
        '0' => 'o',
        '1' => 'i',
        '3' => 'e',
        '4' => 'a',
        '5' => 's',
        '7' => 't',
        _ => plain.to_ascii_lowercase(),
    })
}
