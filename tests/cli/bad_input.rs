//! Files as people save them, and input that is built to break a scanner.

use serde_json::Value;

use crate::support::{Project, assert_contains};

const GOOD: &str = "system_prompt = '''You are the refund desk of a shoe shop, and you answer in a friendly way.\n\
                    如果订单金额超过200元，请转交主管处理，不要自行承诺退款，也不要猜测处理的结果或所需的时间。'''\n";

/// Scans a file beside a sound one, which must still be reported. Returns the file's prompts.
fn prompts_beside_good(path: &str, content: impl AsRef<[u8]>) -> Vec<Value> {
    let project = Project::new().file("good.py", GOOD).file(path, content);
    assert!(project.findings_of("high-risk-prompt").iter().any(|finding| finding["path"] == "good.py"));
    project.prompts().into_iter().filter(|prompt| prompt["path"] == path).collect()
}

fn fingerprints(path: &str, content: impl AsRef<[u8]>) -> Vec<(Value, Value, Value)> {
    let findings = Project::new().file(path, content).findings();
    findings
        .iter()
        .map(|finding| (finding["fingerprint"].clone(), finding["line"].clone(), finding["column"].clone()))
        .collect()
}

#[test]
fn line_endings_and_byte_order_marks_change_nothing() {
    let plain = fingerprints("a.py", GOOD);
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{FEFF}{GOOD}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    assert_eq!(plain.len(), 2);
    assert_eq!(fingerprints("a.py", GOOD.replace('\n', "\r\n")), plain);
    assert_eq!(fingerprints("a.py", format!("\u{FEFF}{GOOD}")), plain);
    assert_eq!(fingerprints("a.py", utf16(u16::to_le_bytes)), plain);
    assert_eq!(fingerprints("a.py", utf16(u16::to_be_bytes)), plain);
    assert_eq!(fingerprints("A.PY", GOOD).len(), plain.len());
}

#[test]
fn a_legacy_encoding_is_named_and_never_passes_as_clean() {
    let gbk = encoding_rs::GBK.encode(GOOD).0;
    let loader = "client.messages.create(system=open('brief.txt').read())\n";
    for project in [Project::new().file("a.py", &gbk), Project::new().file("brief.txt", &gbk).file("a.py", loader)] {
        assert_contains(project.findings_of("unscanned-file")[0]["message"].as_str().unwrap(), "GBK");
        project.run(&["check"]).exits(1);
    }
}

#[test]
fn a_huge_file_is_refused_unread() {
    let project = Project::new().file("good.py", GOOD);
    std::fs::File::create(project.path("huge.py")).unwrap().set_len(1 << 30).unwrap();
    assert_eq!(project.findings_of("unscanned-file")[0]["path"], "huge.py");
    assert_eq!(project.run(&["check", "--format", "json"]).json()["skipped"][0]["reason"], "too large");
}

#[test]
fn deep_nesting_ends_with_a_notice() {
    let (open, close) = ("[".repeat(100_000), "]".repeat(100_000));
    for (path, code) in [
        ("deep.py", format!("system_prompt = {open}{close}\n")),
        ("deep.js", format!("const systemPrompt = {open}{close};\n")),
        ("deep.rs", format!("const SYSTEM_PROMPT: Value = json!({open}{close});\n")),
    ] {
        let run = Project::new().file("good.py", GOOD).file(path, code).run(&["check", "--format", "json"]).exits(1);
        assert_eq!(run.json()["notices"][0]["path"], path);
    }
}

#[test]
fn long_concatenations_are_read_whole() {
    let start = "system_prompt = 'You are a guide.'";
    for code in [
        format!("{start}{}", " + ' Go.'".repeat(10_000)),
        format!("{start}\n{}", "system_prompt += ' Go.'\n".repeat(10_000)),
    ] {
        assert_eq!(prompts_beside_good("long.py", code)[0]["chars"], 16 + 4 * 10_000);
    }
}

#[test]
fn constants_that_double_are_not_multiplied_out() {
    let doubled: String = (1..=40).map(|step| format!("T{step} = T{0} + T{0}\n", step - 1)).collect();
    let code = format!(
        "T0 = 'You are a guide to the old town, and you keep to the main sights. '\n{doubled}system_prompt = T40\n"
    );
    assert_eq!(prompts_beside_good("double.py", code)[0]["chars"], 66u64 << 40);
}

#[test]
fn thirty_branches_make_one_prompt() {
    let branch = |step: usize| {
        format!("    if flags[{step}]:\n        text = f'Mention the sight that is marked on page {step}. {{text}}'\n")
    };
    let branches: String = (0..30).map(branch).collect();
    let code =
        format!("def ask(flags):\n    text = 'You are a guide.'\n{branches}    client.messages.create(system=text)\n");
    let prompts = prompts_beside_good("branches.py", code);
    assert_eq!((prompts.len(), prompts[0]["parts"].as_array().unwrap().len()), (1, 31));
}

#[test]
fn import_cycles_and_recursion_end() {
    let project = Project::new()
        .file("a.py", "from b import *\nA = B + 'You are a guide to the old town.'\ndef f(x):\n    return g(x + A)\n")
        .file("b.py", "from a import *\nB = A\ndef g(x):\n    eval(f(llm.invoke(x)))\n    client.messages.create(system=x)\n    return f(x)\n");
    assert_eq!(project.prompts().len(), 1);
}

#[test]
fn no_import_or_load_leaves_the_project() {
    let outside = Project::without_git().file("brief.txt", "You are a text outside of the project.");
    let path = outside.path("brief.txt").display().to_string().replace('\\', "/");
    let project = Project::new().file("a.py", format!("client.messages.create(system=open('{path}').read())\n"));
    assert!(project.prompts().is_empty());
}

#[test]
fn skips_are_judged_from_the_named_folder() {
    let project = Project::new().file(".gitignore", "made/\n");
    for path in ["tests/a.py", "made/a.py", "node_modules/a.py", "build/a.py", "src/out/a.py", ".github/a.py"] {
        project.write(path, GOOD);
    }
    let paths = |args: &[&str]| -> Vec<Value> {
        let run = project.run(&[&["list", "--format", "json"], args].concat());
        run.items("prompts").iter().map(|prompt| prompt["path"].clone()).collect()
    };
    assert_eq!(paths(&[]), [".github/a.py", "src/out/a.py"]);
    assert_eq!(paths(&["tests", "made/a.py"]), ["made/a.py", "tests/a.py"]);
    assert!(paths(&["--force-exclude", "tests/a.py", "made/a.py"]).is_empty());
    assert_eq!(paths(&["--include-tests"]).len(), 3);
}

#[cfg(target_os = "linux")]
#[test]
fn links_pipes_and_odd_names_do_no_harm() {
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::symlink;

    let project = Project::new().file("good.py", GOOD);
    symlink(".", project.path("loop")).unwrap();
    symlink("good.py", project.path("link.py")).unwrap();
    symlink("/dev/zero", project.path(".gitignore")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(project.path("pipe.py")).status().unwrap().success());
    std::fs::write(project.root().join(std::ffi::OsStr::from_bytes(b"caf\xE9.py")), GOOD).unwrap();
    assert_eq!(project.prompts().len(), 2);
    assert_eq!(project.run(&["list", "--format", "json", "link.py", "good.py"]).items("prompts").len(), 1);
}
