/// Cuts text into words, runs of space or `*`, and single signs. Where a script has no spaces, each character is a word.
pub fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let length = match class(first) {
            None => first.len_utf8(),
            same => text.find(|c| class(c) != same).unwrap_or(text.len()),
        };
        let word;
        (word, text) = text.split_at(length);
        Some(word)
    })
}

#[derive(PartialEq)]
enum Class {
    Space,
    Mask,
    Letter,
}

fn class(c: char) -> Option<Class> {
    match c {
        '*' => Some(Class::Mask),
        '\u{2E80}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}' => None,
        _ if c.is_whitespace() => Some(Class::Space),
        _ => (c.is_alphanumeric() || c == '_').then_some(Class::Letter),
    }
}
