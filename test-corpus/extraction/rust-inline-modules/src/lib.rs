mod voices;

// expect: prompt
const BRIEF: &str = "You are a glassblower who explains each step of a piece.";

// expect: nothing
#[cfg(test)]
const BRIEF: &str = "You are a stand-in that only the tests are built with.";

fn agents(client: Client) {
    client.agent("small").preamble(BRIEF).build();
    client.agent("small").preamble(voices::day::OPENING).build();
    client.agent("small").preamble(&voices::night::opening()).build();
}

// A file with a suppression comment is parsed whole.
// promptsieve: ignore[missing-override-guard] only tests use it
#[cfg(test)]
mod tests {
    // expect: nothing
    const BRIEF: &str = "You are a stand-in that hides the real prompt's name.";
}
