//! Commands, options, exit codes and where output goes.

use std::process::Stdio;

use serde_json::json;

use crate::samples::*;
use crate::support::{Project, Run, assert_contains, assert_lacks};

#[test]
fn check_is_the_default_command() {
    let project = project_with(&risky());
    assert_eq!(project.run(&[]).exits(1), project.run(&["check", "."]));
    assert_eq!(project.run(&["app.py", "--format", "json"]), project.run(&["check", "--format", "json", "app.py"]));
}

#[test]
fn the_exit_code_is_the_same_in_every_format() {
    let (failing, passing) = (project_with(&risky()), project_with(&clean()));
    for format in FORMATS {
        assert_contains(&failing.run(&["--format", format]).exits(1).stdout, "high-risk-prompt");
        passing.run(&["--format", format]).exits(0);
        failing.run(&["--format", format, "missing.py"]).exits(2);
    }
    failing.run(&["list"]).exits(0);
}

#[test]
fn every_format_has_the_same_findings() {
    let silenced = format!("# promptsieve: ignore[high-risk-prompt] public\n{}", app(&risky()));
    let project = project_with(&risky()).file("second.py", app(&risky())).file("silenced.py", silenced);
    for format in FORMATS {
        let report = project.run(&["--format", format]).exits(1).stdout;
        assert_eq!(["app.py", "second.py", "silenced.py"].map(|path| report.contains(path)), [true, true, false]);
    }
}

#[test]
fn fail_on_sets_the_lowest_severity_that_fails() {
    let (note, error) = (project_with(PERSONA), project_with(&risky()));
    let warning =
        project_with(&format!("{PERSONA} {THRESHOLD}")).file("promptsieve.toml", "ignore = ['high-risk-prompt']");
    for (level, codes) in [("note", [1, 1, 1]), ("warning", [0, 1, 1]), ("error", [0, 0, 1]), ("never", [0, 0, 0])] {
        assert_eq!([&note, &warning, &error].map(|project| project.run(&["--fail-on", level]).code), codes, "{level}");
    }
    assert_eq!([&note, &warning].map(|project| project.run(&[]).code), [0, 1]);
}

#[test]
fn the_text_format_counts_notes_unless_asked() {
    let project = project_with(PERSONA);
    let counted = project.run(&[]).stdout;
    assert_contains(&counted, "Found 1 note");
    assert_lacks(&counted, "missing-override-guard");
    for asking in [&["--show-notes"][..], &["--fail-on", "note"], &["--select", "missing-override-guard"]] {
        assert_contains(&project.run(asking).stdout, "note[missing-override-guard]");
    }
}

#[test]
fn bad_usage_names_its_cause() {
    let project = Project::new();
    for (args, cause) in [
        (&["nowhere/app.py"][..], "nowhere/app.py"),
        (&["lsit"], "did you mean the command `list`?"),
        (&["--select", "high-risk-promt"], "did you mean `high-risk-prompt`?"),
        (&["--fail-on-skipped=to large"], "did you mean `too large`?"),
        (&["--fail-on-skipped=test,zzz"], "the reasons are: dependency"),
        (&["explain", "zzz"], "unknown rule `zzz`"),
        (&["--format", "json", "list"], "after `list`"),
        (&["-"], "--stdin-filename"),
        (&["--config", "absent.toml"], "absent.toml"),
        (&["--baseline", "absent.json"], "absent.json"),
    ] {
        let run = project.run(args).exits(2);
        assert_contains(&run.stderr, cause);
        assert_eq!(run.stdout, "");
    }
}

#[test]
fn a_flag_may_be_given_twice() {
    project_with(&risky()).run(&["check", "--force-exclude", "--force-exclude", "app.py"]).exits(1);
}

#[test]
fn stdin_stands_in_for_the_file_and_sees_the_project() {
    let project = project_with(&clean()).file("texts.py", format!("SHOP = \"{}\"\n", risky()));
    let json = ["--format", "json", "--stdin-filename"];
    let edited = project.run_with_stdin(&[&json[..], &["app.py"]].concat(), app(&risky())).exits(1);
    assert_eq!(edited.items("findings")[0]["path"], "app.py");
    let unsaved = format!("from texts import SHOP\n{}", sending("SHOP"));
    let new_file = project.run_with_stdin(&[&json[..], &["new.py", "-"]].concat(), unsaved).exits(1);
    assert_eq!(new_file.items("findings")[0]["path"], "texts.py");
}

#[test]
fn the_closing_line_counts_files_prompts_and_skips() {
    let project = project_with(&risky()).file("tests/test_app.py", "").file("legacy.rb", "");
    let line = "Scanned 1 file and saw 1 prompt; skipped 2 paths (test: 1, unsupported language: 1).\n";
    assert!(project.run(&[]).stdout.ends_with(line));
    assert!(project.run(&["list"]).stdout.ends_with(line));
    let json = project.run(&["--format", "json"]);
    assert!(json.stderr.ends_with(line));
    assert_eq!(json.json()["summary"]["skipped"], json!({"test": 1, "unsupported language": 1}));
    assert_contains(&project.run(&["--format", "sarif"]).stdout, line.trim_end());
    assert_contains(&project.run(&["--verbose"]).stderr, "skipped: legacy.rb (unsupported language)");

    let quiet = project.run(&["--quiet"]).exits(1);
    assert_contains(&quiet.stdout, "high-risk-prompt");
    assert_lacks(&(quiet.stdout + &quiet.stderr), "Scanned");
}

#[test]
fn skipped_files_can_fail_the_run() {
    let project = project_with(&clean()).file("legacy.rb", "");
    project.run(&[]).exits(0);
    assert_contains(&project.run(&["--fail-on-skipped"]).exits(1).stderr, "legacy.rb was skipped");
    project.run(&["--fail-on-skipped=too large,unsupported language"]).exits(1);
    project.run(&["--fail-on-skipped=too large"]).exits(0);
    project.run(&["--fail-on-skipped", "app.py"]).exits(0);
}

#[cfg(unix)]
#[test]
fn every_reason_in_the_summary_can_fail_the_run() {
    let project = Project::new().file(".gitignore", "made.py").file("gbk.py", b"'\xC4\xE3'").file("broken.ipynb", "{");
    for path in ["made.py", "old.py", "vendor/a.py", "tests/a.py", "a.min.js", "pnpm-lock.yaml", "a.rb", "a.png"] {
        project.write(path, "");
    }
    std::fs::File::create(project.path("huge.py")).unwrap().set_len(1 << 30).unwrap();
    std::os::unix::fs::symlink("old.py", project.path("link.py")).unwrap();
    Run::of(std::process::Command::new("mkfifo").arg(project.path("pipe.py"))).exits(0);
    let run = |option: &str| project.run(&[".", "a.png", "--exclude", "old.py", "--fail-on", "never", option]);
    let reasons = run("--format=json").exits(0).json()["summary"]["skipped"].take();
    assert_eq!(reasons.as_object().unwrap().len(), 13, "{reasons}");
    for reason in reasons.as_object().unwrap().keys() {
        let failed = run(&format!("--fail-on-skipped={}", reason.replace(' ', "-"))).exits(1);
        assert_contains(&failed.stderr, &format!("was skipped ({reason})"));
    }
}

#[test]
fn a_hook_obeys_excludes_but_not_the_folders_above_the_project() {
    let hooks = include_str!("../../.pre-commit-hooks.yaml");
    let count = |words: &str| hooks.matches(words).count();
    assert_eq!([count("entry: promptsieve check --force-exclude"), count("require_serial: true")], [count("- id:"); 2]);

    let config = "exclude = ['old', 'shop', 'tests']";
    let outer = Project::without_git().file("build/tests/shop/promptsieve.toml", config);
    ["app.py", "old/app.py"].iter().for_each(|path| outer.write(&format!("build/tests/shop/{path}"), app(&risky())));
    let hook = |path| outer.run_in("build/tests/shop", &["check", "--force-exclude", path]).code;
    assert_eq!([hook("app.py"), hook("old/app.py")], [1, 0]);
}

#[test]
fn a_scan_of_nothing_does_not_look_clean() {
    assert_contains(&Project::new().run(&[]).exits(0).stderr, "no file was scanned");
    let undecodable = Project::new().file("app.py", b"TEXT = '\xC4\xE3\xBA\xC3'\n");
    let sarif = undecodable.run(&["--format", "sarif"]).exits(1).json();
    assert_eq!(sarif["runs"][0]["results"][0]["ruleId"], "unscanned-file");
    assert_eq!(sarif["runs"][0]["invocations"][0]["executionSuccessful"], false);
    let without_the_rule = undecodable.run(&["--format", "sarif", "--ignore", "unscanned-file"]).exits(0).json();
    assert_eq!(without_the_rule["runs"][0]["invocations"][0]["executionSuccessful"], false);
}

#[test]
fn colour_is_for_terminals_or_on_request() {
    let project = project_with(&risky());
    assert_lacks(&project.run(&[]).stdout, "\x1b");
    assert_contains(&project.run(&["--color", "always"]).stdout, "\x1b[");
    assert_contains(&Run::of(project.command(&[]).env("CLICOLOR_FORCE", "1")).stdout, "\x1b[");
    assert_lacks(&Run::of(project.command(&[]).env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1")).stdout, "\x1b");
    assert_lacks(&project.run(&["--color", "always", "--format", "json"]).stdout, "\x1b");
}

#[test]
fn output_file_takes_the_report() {
    let project = project_with(&risky());
    let printed = project.run(&["--format", "sarif"]).stdout;
    assert_eq!(project.run(&["--format", "sarif", "--output-file", "out/new/report.sarif"]).exits(1).stdout, "");
    assert_eq!(project.read("out/new/report.sarif"), printed);
    assert_contains(&project.run(&["--output-file", "app.py/report"]).exits(2).stderr, "cannot write app.py/report");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let project = project_with(&risky());
    assert_contains(&project.run(&["--output-file", "/dev/full"]).exits(2).stderr, "No space left");
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    assert_contains(&Run::of(project.command(&[]).stdout(full)).exits(2).stderr, "cannot write to stdout");
}

#[test]
fn many_threads_fit_in_a_capped_address_space() {
    project_with(&risky()).run_capped(&["--threads", "32"]).exits(1);
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_exit_code() {
    let project = project_with(&risky());
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    assert_eq!(Run::of(project.command(&[]).stdout(closed())).exits(1).stderr, "");
    assert_eq!(Run::of(project.command(&["completions", "bash"]).stdout(closed())).exits(0).stderr, "");
    for (args, code) in [(&["list", "--format", "html"][..], 0), (&["leaks", "app.py"], 1), (&["vet", "app.py"], 0)] {
        assert_lacks(&Run::of(project.command(args).stdout(closed())).exits(code).stderr, "error");
    }
    Run::of(project.command(&["--format", "json"]).stdout(closed()).stderr(closed())).exits(1);
}

#[test]
fn completions_name_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert_contains(&Project::new().run(&["completions", shell]).exits(0).stdout, "write-baseline");
    }
}
