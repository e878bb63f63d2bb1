//! What GitHub code scanning asks of SARIF. `.ci/sarif` checks the output against the schema itself.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::samples::*;
use crate::support::{Project, assert_contains};

fn run_of(project: &Project, folder: &str, args: &[&str]) -> Value {
    let mut log = project.run_in(folder, &[&["--format", "sarif"], args].concat()).json();
    assert_eq!((&log["version"], log["runs"].as_array().unwrap().len()), (&json!("2.1.0"), 1));
    log["runs"][0].take()
}

fn results(project: &Project) -> Vec<Value> {
    run_of(project, ".", &[])["results"].as_array().unwrap().clone()
}

fn physical(result: &Value) -> &Value {
    &result["locations"][0]["physicalLocation"]
}

#[test]
fn every_rule_is_described_once_within_the_limits() {
    let run = run_of(&Project::new(), ".", &[]);
    let rules = run["tool"]["driver"]["rules"].as_array().unwrap();
    assert_eq!(rules.iter().map(|rule| rule["id"].to_string()).collect::<BTreeSet<_>>().len(), rules.len());
    for rule in rules {
        for key in ["shortDescription", "fullDescription"] {
            assert!((1..=1024).contains(&rule[key]["text"].as_str().unwrap().chars().count()), "{}", rule["id"]);
        }
        assert_contains(rule["help"]["markdown"].as_str().unwrap(), "## How to fix it");
        let properties = &rule["properties"];
        assert!(["very-high", "high", "medium", "low"].contains(&properties["precision"].as_str().unwrap()));
        let tags: Vec<&str> = properties["tags"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
        assert!(tags.len() < 10 && tags.iter().collect::<BTreeSet<_>>().len() == tags.len(), "{}", rule["id"]);
        if let Some(score) = properties.get("security-severity") {
            let score: f64 = score.as_str().unwrap().parse().unwrap();
            assert!(score > 0.0 && score <= 10.0 && score != 9.0, "{}", rule["id"]);
            assert!(
                tags.contains(&"security") && tags.iter().any(|tag| tag.starts_with("external/cwe/")),
                "{}",
                rule["id"]
            );
        }
    }
    assert_eq!((&run["results"], run.get("automationDetails")), (&json!([]), None));
}

#[test]
fn a_result_points_at_the_words_in_utf16_and_links_to_the_use() {
    let run = run_of(&project_with(&format!("{}\n😀 退款 {THRESHOLD}", clean())), ".", &[]);
    let result = &run["results"][0];
    assert_eq!(run["columnKind"], "utf16CodeUnits");
    assert_eq!(physical(result)["region"], json!({"startLine": 2, "startColumn": 23, "endLine": 2, "endColumn": 33}));
    assert_eq!(run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"], result["ruleId"]);
    assert_contains(result["message"]["text"].as_str().unwrap(), "[takes the system role here](1)");
    assert_eq!(result["relatedLocations"][0]["id"], 1);
}

#[test]
fn a_uri_is_encoded_and_relative_to_the_root_however_the_file_is_named() {
    let project = Project::new().file("web/[id]/a b#1%/提示.py", app(&risky()));
    let absolute = project.path("web");
    for (folder, target) in [(".", "."), ("web", "./[id]"), ("web/[id]", absolute.to_str().unwrap())] {
        let uri = physical(&run_of(&project, folder, &[target])["results"][0])["artifactLocation"]["uri"].clone();
        assert_eq!(uri, "web/%5Bid%5D/a%20b%231%25/%E6%8F%90%E7%A4%BA.py");
    }
}

#[cfg(unix)]
#[test]
fn a_colon_in_a_name_is_not_taken_for_a_scheme() {
    let found = results(&Project::new().file("c:a.py", app(&risky())));
    assert_eq!(physical(&found[0])["artifactLocation"]["uri"], "c%3Aa.py");
}

#[test]
fn a_result_lands_on_its_words_in_a_notebook_and_in_folded_yaml() {
    let cells = json!({"cells": [
        {"cell_type": "code", "source": ["%%bash\n", "ls (\n"]},
        {"cell_type": "code", "source": ["!pip install x\n", format!("system_prompt = '''{}\n", clean()), THRESHOLD, "'''"]},
    ]});
    let folded = format!("system_prompt: >\n  {}\n\n  {THRESHOLD}\n", clean());
    for (path, text) in [("a.ipynb", format!("{cells:#}")), ("a.yaml", folded)] {
        let found = results(&Project::new().file(path, &text));
        let at = |key: &str| physical(&found[0])["region"][key].as_u64().unwrap() as usize - 1;
        assert_eq!(&text.lines().nth(at("startLine")).unwrap()[at("startColumn")..at("endColumn")], "up to $200");
    }
}

#[test]
fn the_line_hash_is_githubs() {
    // By the definition: the first 100 UTF-16 units that are not blanks, then an end mark and zeros.
    let expected = |rest: &str| {
        let units = rest.encode_utf16().filter(|unit| ![9, 32].contains(unit)).chain([65535]).chain([0; 100]);
        format!("{:x}", units.take(100).fold(0u128, |hash, unit| (hash * 37 + u128::from(unit)) % (1 << 64)))
    };
    let hash = |result: &Value| result["partialFingerprints"]["primaryLocationLineHash"].as_str().unwrap().to_owned();

    let near_the_end = app(&format!("{}\n\t😀 {THRESHOLD}", clean()))
        .replace("model=\"m-1\", ", "")
        .replace("client.chat.completions.", "");
    let rest = near_the_end.split_once('\n').unwrap().1;
    let found = results(&Project::new().file("app.py", near_the_end.replace('\n', "\r\n")));
    assert_eq!(hash(&found[0]), format!("{}:1", expected(rest)));

    let function = |name: &str| format!("def {name}():\n    {}", app(&risky()).replace("\nclient", "\n    client"));
    let found = results(&Project::new().file("app.py", function("first") + &function("second")));
    assert_eq!(
        found.iter().map(hash).collect::<Vec<_>>(),
        [1, 2].map(|count| format!("{}:{count}", expected(&app(&risky()))))
    );
}

#[test]
fn our_own_fingerprint_has_its_own_key() {
    let project = project_with(&risky());
    assert_eq!(
        results(&project)[0]["partialFingerprints"]["promptsieve/v1"],
        project.findings()[0]["fingerprint"].as_str().unwrap()
    );
}

#[test]
fn suppressed_findings_are_left_out() {
    let project =
        Project::new().file("app.py", format!("# promptsieve: ignore[high-risk-prompt] public\n{}", app(&risky())));
    assert_eq!(results(&project), Vec::<Value>::new());
    project.run(&["--format", "sarif"]).exits(0);
}

#[test]
fn a_flow_runs_from_source_to_sink() {
    let result = &results(&project_with_flow())[0];
    let steps = result["codeFlows"][0]["threadFlows"][0]["locations"].as_array().unwrap();
    let line = |step: &Value| step["location"]["physicalLocation"]["region"]["startLine"].clone();
    assert_eq!((line(&steps[0]), line(&steps[steps.len() - 1])), (json!(4), json!(5)));
}

#[test]
fn results_past_githubs_limit_are_cut_by_severity() {
    let unused = "# promptsieve: ignore[high-risk-prompt]\nx = 1\n".repeat(25_000);
    let run = project_with(&risky()).file("a.py", unused).run(&["--format", "sarif"]).exits(1);
    assert_contains(&run.stderr, "25000 most severe of 25001");
    let results = run.json()["runs"][0]["results"].take();
    assert_eq!((results.as_array().unwrap().len(), &results[0]["level"]), (25_000, &json!("error")));
}

#[test]
fn a_notice_is_a_notification_and_no_result() {
    let run = run_of(&Project::new().file("app.py", app(&clean()) + "x = = 1\n"), ".", &[]);
    let notice = &run["invocations"][0]["toolExecutionNotifications"][1];
    assert_contains(notice["message"]["text"].as_str().unwrap(), "syntax");
    assert_eq!((&physical(notice)["region"]["startLine"], &run["results"]), (&json!(3), &json!([])));
}
