//! The config file, its schema and `init`, the project root and rule selection.

use promptsieve::config::Config;
use serde_json::{Value, json};

use crate::samples::*;
use crate::support::{Project, Run, assert_contains, in_checkout, utf16};

fn reported(run: &Run, key: &str) -> Vec<String> {
    run.items("findings").iter().map(|finding| finding[key].as_str().unwrap().to_owned()).collect()
}

fn rules(project: &Project, options: &[&str]) -> Vec<String> {
    reported(&project.run(&[&["--format", "json"], options].concat()), "rule")
}

#[test]
fn a_bad_config_names_the_place_and_the_nearest_key() {
    for (config, expected) in [
        ("\nexlude = []", "promptsieve.toml:2:1: unknown key `exlude`; did you mean `exclude`?"),
        ("max_prompt_chars = 9", "did you mean `max-prompt-chars`?"),
        ("[context]\nschem = 'a.json'", "promptsieve.toml:2:1: unknown key `schem`; did you mean `schema`?"),
        ("fail-on = 'warn'", "unknown value `warn`; did you mean `warning`?"),
        ("ignore = ['high-risk']", "did you mean `high-risk-prompt`?"),
        ("max-prompt-chars = '120'", "promptsieve.toml:1:20: invalid type"),
        ("\n\nselect = [", "promptsieve.toml:3:"),
        ("[per-file-ignores]\n'a[' = ['ALL']", "promptsieve.toml:2:1:"),
        ("exclude = ['a[']", "promptsieve.toml:1:"),
        ("baseline = '../elsewhere.json'", "leads out of the project root"),
    ] {
        assert_contains(&Project::new().file("promptsieve.toml", config).run(&[]).exits(2).stderr, expected);
    }
}

#[test]
fn a_config_is_read_however_it_was_saved() {
    let text = "\u{FEFF}# 配置\r\nfail-on\t= 'never'\r\n";
    for saved in [text.as_bytes(), &utf16(text, u16::to_le_bytes)] {
        project_with(&risky()).file("promptsieve.toml", saved).run(&[]).exits(0);
    }
    let gbk = Project::new().file("promptsieve.toml", b"# \xC5\xE4\xD6\xC3\n");
    assert_contains(&gbk.run(&[]).exits(2).stderr, "not valid UTF-8");
}

#[cfg(unix)]
#[test]
fn a_config_linked_out_of_the_project_is_not_read() {
    let project = Project::new().file("../outside.toml", "");
    std::os::unix::fs::symlink("../outside.toml", project.path("promptsieve.toml")).unwrap();
    assert_contains(&project.run(&[]).exits(2).stderr, "leads out of the project root");
}

#[test]
fn options_select_and_ignore_rules_over_the_config() {
    let project = project_with(&format!("{PERSONA} {THRESHOLD}"));
    assert_eq!(rules(&project, &[]), ["high-risk-prompt", "missing-override-guard"]);
    assert_eq!(rules(&project, &["--select", "high-risk-prompt,secret-in-prompt"]), ["high-risk-prompt"]);
    assert_eq!(rules(&project, &["--ignore", "high-risk-prompt"]), ["missing-override-guard"]);

    project.write("promptsieve.toml", "ignore = ['high-risk-prompt']");
    assert_eq!(rules(&project, &[]), ["missing-override-guard"]);
    assert_eq!(rules(&project, &["--select", "high-risk-prompt"]), ["high-risk-prompt"]);
    assert!(rules(&project, &["--ignore", "missing-override-guard"]).is_empty());
    assert_eq!(rules(&project, &["--isolated"]).len(), 2);
    assert!(rules(&project, &["--max-prompt-chars", "500"]).is_empty());
}

#[test]
fn per_file_ignores_count_as_suppressions() {
    let project = project_with(&risky()).file("legacy/old/app.py", app(&risky())).file("extra/app.py", app(&risky()));
    project.write("promptsieve.toml", "[per-file-ignores]\n'legacy/*' = ['high-risk-prompt']\n'./app.py' = ['ALL']");
    let run = project.run(&["--format", "json"]);
    assert_eq!(reported(&run, "path"), ["extra/app.py"]);
    assert_eq!(run.json()["summary"]["suppressed"], 2);
}

#[test]
fn each_named_path_has_its_nearest_config() {
    let project = Project::new()
        .file("../promptsieve.toml", "above the root, so never read")
        .file("lax/promptsieve.toml", "ignore = ['high-risk-prompt']")
        .file("lax/deep/app.py", app(&risky()))
        .file("strict/app.py", app(&risky()));
    assert_eq!(reported(&project.run(&["--format", "json", "lax/deep/app.py", "strict"]), "path"), ["strict/app.py"]);
    project.run_in("lax/deep", &[]).exits(0);
    project.run(&["--config", "lax/promptsieve.toml", "strict"]).exits(0);
}

#[test]
fn an_exclude_is_relative_to_where_it_is_written() {
    let project = Project::new().file("web/old/app.py", app(&risky())).file("web/new/app.py", app(&risky()));
    for pattern in ["old", "./old", "old/app.py", "**/old/*.py"] {
        let run = project.run_in("web", &["--format", "json", "--exclude", pattern]);
        assert_eq!(reported(&run, "path"), ["new/app.py"], "{pattern}");
    }
    project.write("promptsieve.toml", "exclude = ['./web/old']");
    assert_eq!(reported(&project.run_in("web", &["--format", "json"]), "path"), ["new/app.py"]);
}

/// GitLab paths are relative to the root, so they show where it is.
fn path_from_root(run: Run) -> String {
    run.json()[0]["location"]["path"].as_str().unwrap().to_owned()
}

#[test]
fn the_root_is_the_repository_then_the_config_then_the_named_folder() {
    let project = Project::without_git().file("a/b/c/app.py", app(&risky()));
    let scan = |folder: &str, target: &str| path_from_root(project.run_in(folder, &["--format", "gitlab", target]));
    assert_eq!(scan(".", "a/b"), "c/app.py");
    assert_eq!(scan("a", "b/c/app.py"), "b/c/app.py");
    project.write("other/empty.txt", "");
    assert_eq!(scan("other", "../a/b/c/app.py"), "app.py");
    project.write("a/promptsieve.toml", "");
    assert_eq!(scan(".", "a/b"), "b/c/app.py");
    project.write(".git/HEAD", "");
    assert_eq!(scan(".", "a/b"), "a/b/c/app.py");

    let mut at_home = project.command(&["--format", "gitlab", "a/b"]);
    assert_eq!(
        path_from_root(Run::of(at_home.env("HOME", project.root()).env("USERPROFILE", project.root()))),
        "b/c/app.py"
    );
    project.write(".gitignore", "/a/\n");
    assert_eq!(scan(".", "a/b"), "b/c/app.py");
}

#[test]
fn several_projects_make_one_report() {
    let project = ["one", "two"].iter().fold(Project::without_git(), |project, name| {
        project.file(&format!("{name}/.git/HEAD"), "").file(&format!("{name}/app.py"), app(&risky()))
    });
    assert_eq!(
        reported(&project.run(&["--format", "json", "two", "one", "one/app.py"]), "path"),
        ["one/app.py", "two/app.py"]
    );
    project.run(&["--write-baseline", "baseline.json", "one", "two"]).exits(2);
}

#[test]
fn the_working_directory_is_no_part_of_an_exclude_pattern() {
    let project = Project::new().file("app/[id]/old/a.py", app(&risky()));
    project.run_in("app/[id]", &[]).exits(1);
    for pattern in ["old/a.py", "./old/", "../*/old/*.py"] {
        project.run_in("app/[id]", &["--exclude", pattern]).exits(0);
    }
}

#[test]
fn an_unknown_language_is_an_error() {
    let project = Project::new().file("promptsieve.toml", "[sdk]\nlanguages = ['pyhton']\n");
    assert_contains(&project.run(&[]).exits(2).stderr, "did you mean `python`");
}

#[test]
fn what_paths_with_different_configs_share_counts_once() {
    let text = format!("# promptsieve: ignore[high-risk-prompt]\nTEXT = '{}'\n", risky());
    let project = Project::new()
        .file("a/texts.py", text)
        .file("b/app.py", format!("from a.texts import TEXT\n{}", sending("TEXT")));
    let project = project.file("a/promptsieve.toml", "").file("b/promptsieve.toml", "");
    let summary = &project.run(&["--format", "json", "a", "b"]).json()["summary"];
    assert!(summary["prompts"] == 1 && summary["suppressed"] == 1, "{summary}");
}

#[test]
fn init_writes_a_clean_start_and_never_overwrites() {
    let project = Project::new();
    project.run(&["init"]).exits(0);
    project.run(&[]).exits(0);
    let settings = project.read("promptsieve.toml");
    assert_contains(&project.run(&["init"]).exits(2).stderr, "already exists");
    assert_contains(&project.run(&["init", "--context"]).exits(0).stderr, "[context]");
    project.run(&["init", "--context"]).exits(2);
    assert_eq!(project.read("promptsieve.toml"), settings);

    let is_setting = |line: &&str| line.starts_with('[') || line.contains(" = ");
    let uncommented: Vec<_> = settings.lines().map(|line| line.trim_start_matches("# ")).filter(is_setting).collect();
    assert!(toml::from_str::<Config>(&uncommented.join("\n")).unwrap().context.is_some());

    let strict = Project::new();
    strict.run(&["init", "--context"]).exits(0);
    strict.run(&["--fail-on", "note"]).exits(0);
    strict.write("a.context.json", r#"{"version": 1, "locale": "zh-CN", "card_number": "12345678"}"#);
    assert_eq!(strict.findings_of("invalid-context").len(), 1);
}

#[test]
fn the_published_config_schema_is_current() {
    let schema = schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<Config>();
    let path = &in_checkout("promptsieve.schema.json");
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(path, format!("{:#}\n", schema.as_value())).unwrap();
    }
    let published: Value = serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
    assert!(published == *schema.as_value(), "stale: run `UPDATE=1 cargo test --test cli config_schema`");

    let config = json!({
        "select": ["ALL"],
        "per-file-ignores": {"*.txt": ["high-risk-prompt"]},
        "schemas": [{"files": ["*.yaml"], "schema": "a.json"}],
    });
    assert!(jsonschema::is_valid(&published, &config));
    assert!(!jsonschema::is_valid(&published, &json!({"selcet": []})));
}
