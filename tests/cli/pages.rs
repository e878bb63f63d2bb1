//! The rule pages, and the docs that must keep up with them or with the corpus.

use std::collections::BTreeSet;
use std::fs;

use crate::support::{Project, assert_contains, in_checkout};

#[test]
fn every_rule_has_a_page_with_the_usual_sections() {
    let project = Project::new();
    let listed = project.run(&["rules"]).exits(0).stdout;
    let rules = project.run(&["rules", "--format", "json"]).items("rules");
    let ids: BTreeSet<&str> = rules.iter().map(|rule| rule["id"].as_str().unwrap()).collect();
    for id in &ids {
        assert_contains(&listed, id);
        let page = project.run(&["explain", id]).exits(0).stdout;
        for heading in ["## Why it matters", "## Example", "## How to fix it", "## What stays quiet"] {
            assert_contains(&page, heading);
        }
    }
    let registry = fs::read_to_string(in_checkout("src/rules/mod.rs")).unwrap();
    for module in registry.lines().filter_map(|line| line.trim().strip_suffix("::check,")) {
        assert!(ids.contains(module.replace('_', "-").as_str()), "{module} has no page");
    }
}

#[test]
fn the_rules_page_of_the_docs_is_up_to_date() {
    let written = fs::read_to_string(in_checkout("docs/rules.md")).unwrap().replace("\r\n", "\n");
    let fresh = Project::new().run(&["rules", "--format", "markdown"]).stdout;
    assert!(written == fresh, "run `cargo run -- rules --format markdown -o docs/rules.md`");
}

#[test]
fn the_walkthrough_quotes_its_projects() {
    let read = |path: &str| fs::read_to_string(in_checkout(path)).unwrap();
    let files = ["before/app.py", "after/app.py", "after/policy.py", "after/context.schema.json"];
    let projects = files.map(|file| read(&format!("test-corpus/thin-prompt/{file}"))).concat();
    for block in read("docs/thin-prompts.md").split("```").skip(1).step_by(2) {
        block.lines().skip(1).for_each(|line| assert_contains(&projects, line));
    }
}
