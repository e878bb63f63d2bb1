//! Suppression comments in bulk. `test-corpus/suppression` has where they may stand.

use crate::samples::*;
use crate::support::{Project, assert_contains};

const COMMENT: &str = "promptsieve: ignore[high-risk-prompt] public";

/// How many findings stand, and how many are silenced.
fn counts(path: &str, code: String) -> [u64; 2] {
    let report = Project::new().file(path, code).run_capped(&["--format", "json"]).json();
    ["findings", "suppressed"].map(|key| report["summary"][key].as_u64().unwrap())
}

#[test]
fn every_comment_that_covers_a_finding_counts_as_used() {
    assert_eq!(counts("a.py", format!("# {COMMENT}\n").repeat(20_000) + &app(&risky())), [0, 1]);
    let line = format!("a(); /* {COMMENT} */ ").repeat(20_000);
    assert_eq!(counts("a.ts", format!("{line} const systemPrompt = '{}';", risky())), [0, 1]);
}

#[test]
fn each_comment_silences_its_own_statement_and_rule_alone() {
    let statement = |number: usize| {
        let comment = [COMMENT, "promptsieve: ignore[secret-in-prompt]", "a plain comment"][number % 3];
        format!("# {comment}\n{}", sending(&format!("'{} Shop {number}.'", risky())))
    };
    assert_eq!(counts("a.py", (0..300).map(statement).collect()), [200 + 100, 100]);
}

#[test]
fn the_first_comment_gives_the_reason_and_a_long_one_is_cut() {
    let code = format!("# {COMMENT} {}\n# {COMMENT} later\n{}", "since ".repeat(10_000), app(&risky()));
    let run = Project::new().file("a.py", code).run(&["--statistics", "--format", "json"]).exits(0);
    assert_contains(&run.stdout, "\"public since since");
    assert!(run.stdout.len() < 2_000);
}

#[test]
fn each_source_of_a_flow_is_silenced_or_named_by_itself() {
    let project = |first: &str, second: &str| {
        let handler = format!(
            "from flask import request\nfrom tone import tone\ndef chat():\n    who = request.args['who']{first}\n"
        );
        let app = handler + "    " + &sending("f'You are {who}, a guide. Speak in a {tone()} tone.'");
        let tone = format!("from flask import request\ndef tone():\n    return request.args['tone']{second}\n");
        Project::new().file("app.py", app).file("tone.py", tone)
    };
    let counts = |project: Project, path: &str| {
        let report = project.run(&["--format", "json", path]).json();
        ["findings", "suppressed"].map(|key| report["summary"][key].as_u64().unwrap())
    };
    let comment = "  # promptsieve: ignore[untrusted-system-prompt]";
    assert_eq!(counts(project("", ""), "."), [1, 0]);
    assert_eq!(counts(project("", ""), "tone.py"), [1, 0]);
    assert_eq!(counts(project(comment, ""), "."), [1, 1]);
    assert_eq!(counts(project("", comment), "."), [1, 1]);
    assert_eq!(counts(project(comment, comment), "."), [0, 1]);
}
