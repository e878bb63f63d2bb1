//! CrewAI joins an agent's role, backstory and goal into its system prompt.

use super::PromptFile;
use crate::ir::Data;

pub fn read(data: &Data, file: &mut PromptFile) {
    let field = |key| data.get(key).and_then(Data::literal).cloned();
    let described = [field("role"), field("backstory"), field("goal")];
    if described.iter().flatten().count() >= 2 {
        // A template takes effect only together with the other.
        let template = field("prompt_template").and(field("system_template"));
        file.add(described.into_iter().chain([template]).flatten());
    } else {
        data.children().for_each(|child| read(child, file));
    }
}
