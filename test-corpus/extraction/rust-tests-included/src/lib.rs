#[cfg(test)]
mod tests {
    // expect: prompt
    const BRIEF: &str = "You are a locksmith who answers in one line.";

    #[test]
    fn builds() {
        client().agent("small").preamble(BRIEF).build();
    }
}
