use std::fs;

use serde_json::{Value, json};

use crate::samples::*;
use crate::support::{Project, assert_contains, assert_lacks};

const WRITE: [&str; 2] = ["--write-baseline", "baseline.json"];

fn accepted(project: Project) -> Project {
    project.run(&WRITE).exits(0);
    project.file("promptsieve.toml", "baseline = 'baseline.json'")
}

/// How many findings are reported, how many are baselined, and how many entries are stale.
fn counts(project: &Project, args: &[&str]) -> Value {
    let output = project.run(&[&["--format", "json"], args].concat()).json();
    json!(["findings", "baselined", "stale_baseline_entries"].map(|key| &output["summary"][key]))
}

fn paths_in_baseline(project: &Project) -> Value {
    let stored: Value = serde_json::from_str(&project.read("baseline.json")).unwrap();
    stored["entries"].as_array().unwrap().iter().map(|entry| entry["path"].clone()).collect()
}

#[test]
fn a_baseline_hides_what_it_accepts_and_holds_no_prompt_text() {
    let project = accepted(project_with(&risky()));
    assert_contains(&project.run(&[]).exits(0).stdout, "1 in the baseline");
    project.run(&["--no-baseline"]).exits(1);
    project.run(&["--isolated", "--baseline", "baseline.json"]).exits(0);
    assert_lacks(&project.read("baseline.json"), "$200");
}

/// Every later release must accept the finding with this very file.
#[test]
fn version_1_is_written_and_read() {
    let stored = r#"{
  "version": 1,
  "entries": [
    {"path":"app.py","rule":"high-risk-prompt","severity":"error","hash":"dce80743ad1003c0"}
  ]
}
"#;
    assert_eq!(accepted(project_with(&risky())).read("baseline.json"), stored);
    let saved_on_windows = format!("\u{FEFF}{}", stored.replace('\n', "\r\n"));
    project_with(&risky()).file("baseline.json", saved_on_windows).run(&["--baseline", "baseline.json"]).exits(0);
}

#[test]
fn entries_survive_moved_lines_indents_crlf_and_another_checkout() {
    let prompt = |indent: &str| format!("{PERSONA}\n{indent}{THRESHOLD}\n{indent}{GUARD}");
    let stored = accepted(project_with(&prompt(""))).read("baseline.json");
    let moved = format!("import os\n\ndef ask():\n    {}", app(&prompt("    ")).replace("\nclient", "\n    client"));
    let project = Project::new().file("app.py", moved.replace('\n', "\r\n"));
    assert_eq!(accepted(project).read("baseline.json"), stored);
}

#[test]
fn entries_follow_a_renamed_file() {
    let project = accepted(project_with(&risky()));
    fs::rename(project.path("app.py"), project.path("shop.py")).unwrap();
    assert_eq!(counts(&project, &[]), json!([0, 1, 0]));
    assert_eq!(counts(&project, &["shop.py"]), json!([0, 1, 0]));
}

#[test]
fn a_second_copy_is_reported() {
    let project = accepted(project_with(&risky()));
    project.write("another.py", app(&risky()));
    assert_eq!(project.findings()[0]["path"], "another.py");
    assert_eq!(counts(&project, &["another.py"]), json!([1, 0, 0]));
    project.write("app.py", app(&risky()) + &app(&risky()).replace("TEXT", "OTHER"));
    assert_eq!(counts(&project, &["app.py"]), json!([1, 1, 0]));
}

#[test]
fn a_new_or_changed_decision_rule_is_reported_but_one_fewer_is_not() {
    let both = format!("{} 订单金额超过500元需要主管审批。", risky());
    let project = accepted(project_with(&both));
    for (prompt, expected) in [
        (format!("{both} Give a 15% discount above 10 pairs."), json!([1, 0, 1])),
        (both.replace("$200", "$900"), json!([1, 0, 1])),
        (both.replace("warmly", "kindly"), json!([0, 1, 0])),
        (risky(), json!([0, 1, 0])),
    ] {
        project.write("app.py", app(&prompt));
        assert_eq!(counts(&project, &[]), expected, "{prompt}");
    }
}

#[test]
fn a_new_secret_in_place_of_an_accepted_one_is_reported() {
    let project = accepted(project_with(&format!("Use the key {FAKE_KEY}.")));
    project.write("app.py", app(&format!("Use the key {}.", FAKE_KEY.replace("Qx2", "Zy8"))));
    assert_eq!(project.findings()[0]["rule"], "secret-in-prompt");
}

#[test]
fn stale_entries_are_counted_until_the_baseline_is_written_again() {
    let project = accepted(project_with(&risky()).file("gone.py", app(&risky().replace("$200", "$50"))));
    project.write("app.py", app(&clean()));
    fs::remove_file(project.path("gone.py")).unwrap();
    assert_contains(&project.run(&[]).exits(0).stdout, "2 stale baseline entries");
    assert_eq!(counts(&project, &["app.py"]), json!([0, 0, 1]));
    project.run(&WRITE).exits(0);
    assert_eq!(paths_in_baseline(&project), json!([]));
}

#[test]
fn a_partial_scan_keeps_the_entries_that_it_did_not_look_for() {
    let project = accepted(project_with(&risky()).file("lib/b.py", app(&risky())).file("lib/c.py", app(&risky())));
    let stored = project.read("baseline.json");
    for partial in [&["app.py"][..], &["lib"], &["--select", "secret-in-prompt"], &["--exclude", "lib"]] {
        assert_eq!(counts(&project, partial)[2], 0);
        project.run(&[&WRITE, partial].concat()).exits(0);
        assert_eq!(project.read("baseline.json"), stored, "{partial:?}");
    }
    project.write("lib/b.py", app(&clean()));
    project.run_in("lib", &["--write-baseline", "../baseline.json", "b.py"]).exits(0);
    assert_eq!(paths_in_baseline(&project), json!(["app.py", "lib/c.py"]));
}

#[test]
fn a_file_that_is_no_baseline_is_neither_trusted_nor_overwritten() {
    for (content, cause) in [("{\"name\": \"shop\"}", "not a promptsieve baseline"), ("{\"version\": 2}", "version 2")]
    {
        let project = project_with(&risky()).file("baseline.json", content);
        assert_contains(&project.run(&["--baseline", "baseline.json"]).exits(2).stderr, cause);
        assert_contains(&project.run(&WRITE).exits(2).stderr, cause);
        assert_eq!(project.read("baseline.json"), content);
    }
}
