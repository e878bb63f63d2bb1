//! Elements whose content is raw text, such as HTML's `<script>` and Semantic Kernel's `<message>`.

use std::ops::Range;

/// An opening tag.
pub struct Tag<'a> {
    name: &'a str,
    attributes: Vec<(&'a str, &'a str)>,
    self_closing: bool,
    end: usize,
}

impl<'a> Tag<'a> {
    /// The tag that opens at `start`, if it has this name in any letter case.
    pub fn at(text: &'a str, start: usize, name: &'a str) -> Option<Tag<'a>> {
        let mut rest = after_name(text[start..].strip_prefix('<')?, name)?;
        let mut attributes = Vec::new();
        loop {
            rest = rest.trim_start();
            if rest.is_empty() || rest.starts_with('>') || rest.starts_with("/>") {
                let end = rest.find('>').map_or(text.len(), |close| text.len() - rest.len() + close + 1);
                return Some(Tag { name, attributes, self_closing: rest.starts_with('/'), end });
            }
            let length = rest.find(|c: char| c.is_whitespace() || "=>/".contains(c)).unwrap_or(rest.len());
            let (key, after) = rest.split_at(length.max(1));
            let (value, after) = after.trim_start().strip_prefix('=').map_or(("", after), attribute_value);
            attributes.push((key, value));
            rest = after;
        }
    }

    pub fn attribute(&self, name: &str) -> Option<&'a str> {
        self.attributes.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| *value)
    }

    /// From the end of this tag to the closing one, or to the end of the text.
    pub fn content(&self, text: &str) -> Range<usize> {
        if self.self_closing {
            return self.end..self.end;
        }
        let mut closings = text[self.end..].match_indices("</").map(|(found, _)| self.end + found);
        self.end..closings.find(|at| after_name(&text[at + 2..], self.name).is_some()).unwrap_or(text.len())
    }
}

fn after_name<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let (found, rest) = text.split_at_checked(name.len())?;
    let ends = rest.starts_with(|c: char| c.is_whitespace() || c == '>' || c == '/');
    (ends && found.eq_ignore_ascii_case(name)).then_some(rest)
}

/// The value at the start of the text, and what follows it.
fn attribute_value(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    match text.chars().next() {
        Some(quote @ ('"' | '\'')) => text[1..].split_once(quote).unwrap_or((&text[1..], "")),
        _ => text.split_at(text.find(|c: char| c.is_whitespace() || c == '>').unwrap_or(text.len())),
    }
}
