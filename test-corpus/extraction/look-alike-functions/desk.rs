// expect: prompt
const SAMPLE: &str = r#"You review code for the ferry line. Quote it "as is":
}
fn brief() -> &'static str {
    "inside a text"
}
"#;

// expect: nothing
fn is_open<'a>(text: &'a str) -> bool {
    text.ends_with('{') || text.ends_with('\'')
}

struct Desk;

impl Desk {
    fn brief(&self) -> &'static str {
        // expect: prompt
        "You are the voice that gives the weather before each crossing."
    }

    // expect: nothing
    fn ask(&self) {
        send(json!({"role": "system", "content": self.brief()}));
        send(json!({"role": "system", "content": SAMPLE}));
    }
}
