//! Semantic Kernel: `<message role="system">` inside a template, or an agent's `instructions`.

use super::{PromptFile, texts, trimmed};
use crate::ir::Data;
use crate::source::Literal;
use crate::syntax::tags::Tag;

pub fn read(root: &Data, file: &mut PromptFile) {
    if let Some(template) = root.get("template").and_then(Data::literal) {
        read_template(template, file);
    }
    file.add(root.get("instructions").map(texts).unwrap_or_default());
}

pub fn read_template(template: &Literal, file: &mut PromptFile) {
    let text = template.text();
    let mut pieces = Vec::new();
    let mut at = 0;
    while let Some(found) = text[at..].find('<') {
        at += found + 1;
        if let Some(tag) = Tag::at(text, at - 1, "message") {
            let content = tag.content(text);
            at = content.end;
            let role = tag.attribute("role").unwrap_or_default().to_ascii_lowercase();
            if role == "system" || role == "developer" {
                pieces.push(trimmed(template, content));
            }
        }
    }
    file.add(pieces);
}
