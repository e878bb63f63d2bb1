//! CrewAI joins an agent's role, backstory and goal into its system prompt.

use super::PromptFile;
use crate::ir::Data;

pub fn read(data: &Data, file: &mut PromptFile) {
    let field = |key| data.get(key).and_then(Data::literal).cloned();
    if field("role").is_some() && (field("goal").is_some() || field("backstory").is_some()) {
        // A template takes effect only together with the other.
        let template = field("prompt_template").and(field("system_template"));
        file.add([field("role"), field("backstory"), field("goal"), template].into_iter().flatten());
    } else {
        data.children().for_each(|child| read(child, file));
    }
}
