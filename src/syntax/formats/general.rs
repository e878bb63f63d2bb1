//! GitHub Models prompts, and prompt config that belongs to no one tool.

use super::{PromptFile, system_messages, texts};
use crate::ir::Data;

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
