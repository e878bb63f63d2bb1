//! promptfoo: a prompt has system text only if it is a list of chat messages.

use super::template::tags;
use super::{PromptFile, system_messages};
use crate::ir::Data;
use crate::source::{Literal, Source};
use crate::syntax::data::{self, Format};

/// Reads the prompts that are written in the config. A chat in a file of its own is known by its shape.
pub fn read(root: &Data, file: &mut PromptFile) {
    for entry in root.get("prompts").map_or(&[][..], Data::one_or_many) {
        let prompt = entry.get("raw").or(entry.get("id")).unwrap_or(entry);
        system_messages(prompt).for_each(|pieces| file.add(pieces));
        if let Some(chat) = prompt.literal().filter(|text| looks_like_chat(text.text())) {
            read_chat(chat, file);
        }
    }
}

pub fn looks_like_chat(text: &str) -> bool {
    let first_line = text.lines().map(str::trim_start).find(|line| !line.is_empty() && !line.starts_with('#'));
    first_line.is_some_and(|line| line.starts_with(['[', '-']))
        && text.contains("role")
        && ["\"system\"", "'system'", ": system"].iter().any(|role| text.contains(role))
}

pub fn read_chat(chat: &Literal, file: &mut PromptFile) {
    // A source holds no `\r`, and dropping one would shift the offsets.
    let parse = |format, chat: &Literal| data::parse(format, &Source::new("", chat.text().replace('\r', " ")));
    let format = if chat.text().trim_start().starts_with('[') { Format::Json } else { Format::Yaml };
    let (mut document, mut chat) = (parse(format, chat), chat.clone());
    if document.error.is_some() {
        // Without its loops and branches, a JSON template is YAML: a bare `{{name}}` reads as a map.
        chat = without_tags(&chat);
        document = parse(Format::Yaml, &chat);
    }
    for pieces in document.roots.iter().flat_map(system_messages) {
        file.add(pieces.iter().map(|piece| piece.through(&chat)));
    }
}

fn without_tags(template: &Literal) -> Literal {
    let (mut rest, mut done) = (Literal::default(), 0);
    for tag in tags(template.text(), "{%", "%}") {
        rest.push_slice(template, done..tag.start - 2);
        done = tag.end + 2;
    }
    rest.push_slice(template, done..template.text().len());
    rest
}
