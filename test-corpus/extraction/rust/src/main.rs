mod agents;
mod voices;

use crate::agents::Job;
use indoc::indoc;
use serde_json::json;

fn request(topic: &str) -> serde_json::Value {
    json!({
        "model": "small",
        "messages": [
            // expect: prompt
            { "role": "system", "content": format!("You are a tutor of {topic}. Use one example each time.") },
            // expect: nothing
            { "role": "user", "content": "You are a pupil who sends this in the user role." },
        ]
    })
}

fn jobs() -> Vec<Job> {
    vec![
        Job { brief: voices::ARCHIVIST.to_string(), attempts: 1 },
        // expect: prompt
        Job { brief: concat!("You are a cartographer. ", "Describe places from north to south.").into(), attempts: 2 },
        Job { brief: include_str!("../briefs/ferry.md").to_owned(), attempts: 1 },
    ]
}

fn coach(client: &Client, is_strict: bool) -> Agent {
    // expect: prompt
    let mut text = String::from(indoc! {"
        You are a rowing coach who keeps advice practical.
    "});
    if is_strict {
        // expect: part
        text.push_str("Point out every fault of technique that you notice.");
    }
    client.agent("small").preamble(&text).build()
}

#[cfg(test)]
mod tests {
    // expect: nothing
    const SYSTEM_PROMPT: &str = "You are a prompt that only a test has any use for.";
}
