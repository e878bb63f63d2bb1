// expect: prompt
const BRIEF: &str = "You are a beekeeper who explains each season's chores.";

fn agent(client: Client) -> Agent {
    client.agent("small").preamble(BRIEF).build()
}

// expect: nothing
#[cfg(test)]
mod tests {
    const BRIEF: &str = "You are a stand-in that hides the real prompt's name.";
}
