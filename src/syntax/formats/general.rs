//! GitHub Models prompts, and prompt config that belongs to no one tool.

use super::{PromptFile, system_messages, texts};
use crate::ir::Data;
use crate::source::Literal;

const SYSTEM_KEYS: &[&str] = &[
    "system",
    "system_prompt",
    "systemPrompt",
    "system-prompt",
    "system_message",
    "systemMessage",
    "system_instruction",
    "systemInstruction",
    "instructions",
];

pub fn read(root: &Data, file: &mut PromptFile) {
    let messages = root.get("messages").unwrap_or(root);
    system_messages(messages).for_each(|pieces| file.add(pieces));

    let judges = root.items_at("evaluators").iter().filter_map(|evaluator| evaluator.get("llm"));
    for holder in std::iter::once(root).chain(root.get("prompt")).chain(judges) {
        SYSTEM_KEYS.iter().filter_map(|key| holder.get(key)).for_each(|text| file.add(texts(text)));
    }
}

/// Every text that is sent to the model, in any role.
pub fn templates(root: &Data) -> Vec<Literal> {
    let named =
        SYSTEM_KEYS.iter().chain(&["prompt", "template", "user", "user_prompt"]).filter_map(|key| root.get(key));
    named.chain(root.items_at("messages").iter().filter_map(|message| message.get("content"))).flat_map(texts).collect()
}
