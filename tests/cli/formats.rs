//! The shape of each format but SARIF.

use serde_json::json;

use crate::samples::*;
use crate::support::{Project, assert_contains};

/// A prompt in one file that another sends, with wide and astral characters before its threshold.
fn two_files() -> Project {
    let texts = format!("SHOP = \"\"\"{PERSONA}\n😀 退款 Approve refunds up to $200.\n{GUARD}\"\"\"\n");
    Project::new()
        .file("shop/texts.py", texts)
        .file("chat.py", format!("from shop.texts import SHOP\n{}", sending("SHOP")))
}

#[test]
fn text_underlines_the_words_and_shows_the_use() {
    insta::assert_snapshot!(two_files().run(&[]).stdout);
}

#[test]
fn text_numbers_the_steps_of_a_flow() {
    let text = project_with_flow().run(&[]).stdout;
    assert_contains(&text, "error[untrusted-system-prompt]");
    assert_contains(&text, "tone = request.args");
    assert_contains(&text, "(1) ");
    assert_contains(&text, "(2) ");
}

#[test]
fn list_gives_each_prompt_then_totals() {
    insta::assert_snapshot!(
        two_files().file("plain.py", app("You are a kind guide to the shop.")).run(&["list", "--why"]).stdout
    );
}

#[test]
fn list_as_json_has_the_fixed_fields() {
    let output = two_files().run(&["list", "--format", "json"]).json();
    let prompt = &output["prompts"][0];
    let text = format!("{PERSONA}\n😀 退款 {THRESHOLD}\n{GUARD}");
    let chars = text.chars().count();
    let expected = json!({
        "path": "shop/texts.py", "line": 1, "end_line": 3,
        "parts": [{"path": "shop/texts.py", "line": 1, "end_line": 3, "chars": chars}],
        "uses": [{"path": "chat.py", "line": 2}],
        "text": text, "chars": chars, "risk": "high", "guard": true, "client": false, "model": "m-1",
        "signals": [{"kind": "threshold", "text": "up to $200", "path": "shop/texts.py", "line": 2}],
    });
    expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&prompt[key], value, "{key}"));
    assert_eq!((&output["version"], &output["skipped"]), (&json!(1), &json!([])));
    assert_eq!((&output["summary"]["mean_chars"], &output["summary"]["with_thresholds"]), (&json!(chars), &json!(1)));
}

#[test]
fn json_counts_columns_in_characters_and_paths_from_the_working_directory() {
    let finding = &two_files().run_in("shop", &["--format", "json", "./texts.py"]).items("findings")[0];
    let place = ["path", "line", "column", "end_line", "end_column"].map(|key| finding[key].clone());
    assert_eq!(json!(place), json!(["texts.py", 2, 22, 2, 32]));
    assert_eq!(finding["related"][0]["path"], "../chat.py");
    assert_eq!(finding["trace"], json!([]));
}

#[test]
fn concise_is_one_line_for_each_finding() {
    let lines = two_files().run(&["--format", "concise"]).stdout;
    assert!(lines.starts_with("shop/texts.py:2:22: error[high-risk-prompt] System prompt holds"), "{lines}");
    assert_eq!(lines.lines().count(), 1);
}

#[test]
fn github_annotates_from_the_root_with_escapes() {
    let project = Project::new().file("web/50%, off.py", app(&format!("\n{THRESHOLD}\n{}", clean())));
    let lines = project.run_in("web", &["--format", "github"]).stdout;
    let properties =
        "file=web/50%25%2C off.py,line=2,endLine=2,col=17,endColumn=27,title=promptsieve (high-risk-prompt)";
    assert!(lines.starts_with(&format!("::error {properties}::")), "{lines}");
    assert_eq!(lines.lines().count(), 1);
    assert!(project_with(PERSONA).run(&["--format", "github"]).stdout.starts_with("::notice "));
}

#[test]
fn gitlab_gives_identical_findings_their_own_fingerprints() {
    let twice = app(&risky()) + &app(&risky()).replace("TEXT", "OTHER");
    let issues = Project::new().file("web/app.py", twice).run_in("web", &["--format", "gitlab"]).json();
    assert_eq!(issues[1]["location"], json!({"path": "web/app.py", "lines": {"begin": 3, "end": 3}}));
    assert_eq!((&issues[0]["check_name"], &issues[0]["severity"]), (&json!("high-risk-prompt"), &json!("critical")));
    assert_ne!(issues[0]["fingerprint"], issues[1]["fingerprint"]);
    assert_eq!(Project::new().run(&["--format", "gitlab"]).stdout, "[]\n");
}

#[test]
fn statistics_group_recurring_reasons() {
    let suppressed = |reason: &str| format!("# promptsieve: ignore[high-risk-prompt] {reason}\n{}", app(&risky()));
    let project = project_with(&risky());
    project.run(&["--write-baseline", "baseline.json"]).exits(0);
    for (name, reason) in [("a.py", "Public policy"), ("b.py", "public  policy."), ("c.py", "")] {
        project.write(name, suppressed(reason));
    }
    project.write("d.py", app(&risky()));
    let options = ["--statistics", "--baseline", "baseline.json"];
    let table = project.run(&options).exits(1).stdout;
    assert_contains(&table, "       1           3          1  high-risk-prompt\n");
    assert_contains(&table, "2 × Public policy\n");
    assert_contains(&table, "1 × (no reason given)\n");
    let row = &project.run(&[&options[..], &["--format", "json"]].concat()).items("statistics")[0];
    assert_eq!((&row["suppressed"], &row["reasons"][0]), (&json!(3), &json!({"reason": "Public policy", "count": 2})));
}

#[test]
fn the_html_page_is_self_contained_and_holds_signals_findings_and_uses() {
    let page = two_files().run(&["list", "--format", "html"]).exits(0).stdout;
    assert_contains(&page, "default-src 'none'");
    assert!(!page.contains(" src=") && !page.contains(" href="));
    let data = page.split_once("type=\"application/json\">").unwrap().1.split_once("</script>").unwrap().0;
    let data: serde_json::Value = serde_json::from_str(data).unwrap();
    let prompt = &data["prompts"][0];
    assert_eq!(prompt["runs"][1], json!(["up to $200", "threshold"]));
    assert_eq!((&prompt["uses"], &prompt["findings"]), (&json!(["chat.py:2"]), &json!([0])));
    assert_eq!((&data["findings"][0]["rule"], &data["maxChars"]), (&json!("high-risk-prompt"), &json!(120)));
}
