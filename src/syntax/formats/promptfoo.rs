//! promptfoo: an entry of `prompts` has system text only if it is a list of chat messages.

use super::{PromptFile, system_messages};
use crate::ir::Data;
use crate::source::{Literal, Source};
use crate::syntax::data::{self, Format};

/// Other files hold plain user prompts, or code, which is never run.
const CHAT_FILE_ENDINGS: &[&str] = &[".json", ".yaml", ".yml"];

pub fn read(root: &Data, file: &mut PromptFile) {
    let Some(prompts) = root.get("prompts") else { return };
    for entry in prompts.one_or_many() {
        let prompt = entry.get("raw").or(entry.get("id")).unwrap_or(entry);
        system_messages(prompt).for_each(|pieces| file.add(pieces));
        if let Some(text) = prompt.literal() {
            read_entry(text, file);
        }
    }
    // The older form maps each path to a label.
    for member in prompts.members() {
        if let Some(start) = member.key_location.text().find(&member.key) {
            read_entry(&Literal::verbatim(&member.key, member.key_location.span.start as usize + start), file);
        }
    }
}

fn read_entry(entry: &Literal, file: &mut PromptFile) {
    let text = entry.text();
    if text.contains("role") && text.trim_start().starts_with(['[', '-']) {
        let format = if text.trim_start().starts_with('[') { Format::Json } else { Format::Yaml };
        // A source holds no `\r`, and dropping one would shift the offsets.
        let chat = data::parse(format, &Source::new("", text.replace('\r', " ")));
        for pieces in chat.roots.iter().flat_map(system_messages) {
            file.add(pieces.iter().map(|piece| piece.through(entry)));
        }
    } else if CHAT_FILE_ENDINGS.iter().any(|ending| text.ends_with(ending)) && !text.starts_with("exec:") {
        let path = text.strip_prefix("file://").or(Some(text).filter(|text| !text.contains(char::is_whitespace)));
        file.includes.extend(path.map(|path| entry.slice(text.len() - path.len()..text.len())));
    }
}
