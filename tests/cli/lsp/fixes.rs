//! Each case is a file as it should be after the fix, with the added text between `«` and `»`.
//! `RISKY` stands for a high-risk prompt, and `CLAUSE` for the English clause.

use super::RISKY;
use super::editor::Editor;
use crate::support::{Project, assert_contains, in_checkout};

const ADD_CLAUSE: &str = "Add a non-override clause";
const SUPPRESS: &str = "Suppress high-risk-prompt with a comment";
const CHINESE: &str = "你是自行车商店的售后客服，请始终使用礼貌、简洁的语气回答顾客的问题，并且耐心解释每一个步骤。\
                       如果退款金额超过200元，必须转交给值班经理审批，不要自行承诺。回答时先确认顾客的订单情况，\
                       再说明可以办理的业务，最后询问顾客是否还需要其他方面的帮助与支持。";

fn clause(language: &str) -> String {
    let path = in_checkout(&format!("rules/lexicon/{language}.toml"));
    let lexicon: toml::Table = std::fs::read_to_string(path).unwrap().parse().unwrap();
    lexicon["clause"].as_str().unwrap().to_owned()
}

/// The file before and after.
fn versions(case: &str) -> (String, String) {
    let case = case.replace("RISKY", RISKY).replace("CLAUSE", &clause("en"));
    let case = case.replace("IGNORE", "promptsieve: ignore[high-risk-prompt]");
    (case.split(['«', '»']).step_by(2).collect(), case.replace(['«', '»'], ""))
}

#[track_caller]
fn assert_fixes(title: &str, rule: &str, files: &[(&str, &str)]) {
    let project = Project::new();
    files.iter().for_each(|(path, case)| project.write(path, versions(case).0));
    let mut editor = Editor::start(&project);
    editor.open(files[0].0);
    assert!(editor.fix(files[0].0, title), "no fix for {files:?}");
    files.iter().for_each(|(path, case)| assert_eq!(project.read(path), versions(case).1));
    assert!(project.findings_of(rule).is_empty(), "{files:?}");
    assert!(project.findings_of("unused-suppression").is_empty(), "{files:?}");
}

#[track_caller]
fn assert_adds_clause(files: &[(&str, &str)]) {
    assert_fixes(ADD_CLAUSE, "missing-override-guard", files);
}

#[track_caller]
fn assert_suppresses(files: &[(&str, &str)]) {
    assert_fixes(SUPPRESS, "high-risk-prompt", files);
}

#[test]
fn a_clause_keeps_the_quoting_of_code() {
    for file in [
        ("a.py", "SYSTEM_PROMPT = '😀 RISKY« CLAUSE»'\n"),
        ("a.py", "SYSTEM_PROMPT = r\"RISKY\\n Be brief.« CLAUSE»\"\n"),
        ("a.py", "SYSTEM_PROMPT = \"Hello.\\nRISKY«\\nCLAUSE»\"\n"),
        ("a.py", "SYSTEM_PROMPT = \"\"\"\r\n    RISKY«\r\n    CLAUSE»\r\n\"\"\"\r\n"),
        ("a.py", "SYSTEM_PROMPT = (\n    \"RISKY \"\n    'Be \"brief\"« CLAUSE»'\n)\n"),
        ("a.py", "def ask(notes):\n    return [{'role': 'system', 'content': f'RISKY« CLAUSE» Notes: {notes}'}]\n"),
        ("a.js", "export const SYSTEM_PROMPT = `\n  RISKY«\n  CLAUSE»\n  1. ${first}`;\n"),
        ("a.ts", "export const SYSTEM_PROMPT: string = 'RISKY Say \\'hi\\'« CLAUSE»';\n"),
        ("a.rs", "const SYSTEM_PROMPT: &str = r#\"RISKY Say \"hi\"« CLAUSE»\"#;\n"),
        ("a.rs", "const SYSTEM_PROMPT: &str = \"RISKY \\\n    Be brief.« CLAUSE»\";\n"),
        ("a.go", "package a\n\nconst systemPrompt = `Hello.\nRISKY«\nCLAUSE»`\n"),
        (
            "A.java",
            "class A {\n  static final String SYSTEM_PROMPT = \"\"\"\n    Hello.\n    RISKY«\n    CLAUSE»\n    \"\"\";\n}\n",
        ),
        ("A.java", "class A { static final String SYSTEM_PROMPT = \"Hello.\\nRISKY«\\nCLAUSE»\"; }\n"),
        ("A.cs", "class A { const string SystemPrompt = @\"RISKY Say \"\"hi\"\"« CLAUSE»\"; }\n"),
        (
            "A.cs",
            "class A {\n  const string SystemPrompt = \"\"\"\n    Hello.\n    RISKY«\n    CLAUSE»\n    \"\"\";\n}\n",
        ),
        ("a.vue", "<script>\nconst SYSTEM_PROMPT = \"RISKY« CLAUSE»\";\n</script>\n"),
    ] {
        assert_adds_clause(&[file]);
    }
}

#[test]
fn a_clause_keeps_the_quoting_of_config_and_prompt_files() {
    for file in [
        ("a.yaml", "system_prompt: RISKY« CLAUSE» # why\n"),
        ("a.yaml", "system_prompt: 'RISKY Say ''hi''« CLAUSE»'\n"),
        ("a.yaml", "bot:\n  system_prompt: |\n    Hello.\n    RISKY«\n    CLAUSE»\n  model: small\n"),
        ("a.yaml", "system_prompt: >\n  Hello.\n  RISKY« CLAUSE»\n"),
        ("a.json", "{\"system_prompt\": \"Hello.\\nRISKY«\\nCLAUSE»\"}\n"),
        ("a.toml", "system_prompt = '''\nHello.\nRISKY«\nCLAUSE»\n'''\n"),
        (".env", "SYSTEM_PROMPT=\"RISKY« CLAUSE»\"\n"),
        ("a.properties", "bot.system-prompt=Hello. \\\n  RISKY« CLAUSE»\n"),
        ("a.prompty", "---\nname: desk\n---\nsystem:\nRISKY« CLAUSE»\n\nuser:\n{{question}}\n"),
        ("Modelfile", "FROM small\nSYSTEM \"\"\"RISKY« CLAUSE»\"\"\"\n"),
        ("system_prompt.md", "# Desk\n\nRISKY«\nCLAUSE»\n"),
    ] {
        assert_adds_clause(&[file]);
    }
}

#[test]
fn a_clause_is_in_the_language_of_the_prompt() {
    assert_adds_clause(&[("a.py", &format!("SYSTEM_PROMPT = \"{CHINESE}«{}»\"\n", clause("zh")))]);
    let escaped = |text: &str| text.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect::<String>();
    assert_adds_clause(&[(
        "a.properties",
        &format!("system-prompt={}«{}»\n", escaped(CHINESE), escaped(&clause("zh"))),
    )]);
}

#[test]
fn every_clause_can_stand_in_any_string() {
    for entry in std::fs::read_dir(in_checkout("rules/lexicon")).unwrap() {
        let language = entry.unwrap().path().file_stem().unwrap().to_string_lossy().into_owned();
        if language != "any" {
            assert!(!clause(&language).contains(|c| "\"'`\\{}%$#:<>&\n".contains(c)), "{language}");
        }
    }
}

#[test]
fn a_clause_reaches_every_form_of_a_prompt() {
    let send = "\n    return [{'role': 'system', 'content': text}]\n";
    let common = "def ask(vip):\n    text = 'RISKY« CLAUSE»'\n    if vip:\n        text += ' Offer them a coffee.'";
    assert_adds_clause(&[("a.py", &format!("{common}{send}"))]);
    let ending = "def ask(vip):\n    text = 'RISKY« CLAUSE» Tone: ' + ('warm.' if vip else 'dry.')";
    assert_adds_clause(&[("a.py", &format!("{ending}{send}"))]);
}

#[test]
fn a_clause_that_would_break_the_file_is_not_offered() {
    let project = Project::new().file("a.yaml", format!("bot: {{system_prompt: {}}}\n", RISKY.replace(',', "")));
    let mut editor = Editor::start(&project);
    editor.open("a.yaml");
    assert_contains(&editor.rules("a.yaml").join(" "), "missing-override-guard");
    assert!(!editor.fix("a.yaml", ADD_CLAUSE));
}

#[test]
fn a_suppression_goes_above_the_statement_in_the_files_own_syntax() {
    for file in [
        ("a.py", "«# IGNORE\n»SYSTEM_PROMPT = \"\"\"\nHello.\nRISKY\n\"\"\"\n"),
        ("a.py", "«# IGNORE\r\n»SYSTEM_PROMPT = \\\r\n    \"RISKY\"\r\n"),
        ("a.py", "def ask():\n\treturn [\n«\t\t# IGNORE\n»\t\t{'role': 'system', 'content': 'RISKY'},\n\t]\n"),
        (
            "a.tsx",
            "function A() {\n«  // IGNORE\n»  return <Chat\n    messages={[{ role: 'system', content: 'RISKY' }]} />;\n}\n",
        ),
        ("a.rs", "/// The desk.\n«// IGNORE\n»const SYSTEM_PROMPT: &str = \"Hello.\nRISKY\";\n"),
        ("a.go", "package a\n\n«// IGNORE\n»const systemPrompt = `\nRISKY`\n"),
        (
            "A.java",
            "class A {\n«  // IGNORE\n»  static final String SYSTEM_PROMPT = \"\"\"\n    RISKY\n    \"\"\";\n}\n",
        ),
        ("A.cs", "class A {\n«  // IGNORE\n»  const string SystemPrompt = @\"\nRISKY\";\n}\n"),
        ("a.vue", "<p>Hi</p>\n<script>\n«// IGNORE\n»const SYSTEM_PROMPT = `\nRISKY`;\n</script>\n"),
        ("a.yaml", "bots:\n«  # IGNORE\n»  - system_prompt: |\n      RISKY\n"),
        ("a.toml", "[bot]\n«# IGNORE\n»system_prompt = '''\nRISKY'''\n"),
        ("a.jsonc", "{\n«  // IGNORE\n»  \"system_prompt\": \"RISKY\"\n}\n"),
        (".env", "«# IGNORE\n»SYSTEM_PROMPT=\"RISKY\"\n"),
        ("a.prompty", "---\n«# IGNORE\n»name: desk\n---\nsystem:\nRISKY\n"),
        ("Modelfile", "«# IGNORE\n»FROM small\nSYSTEM \"\"\"RISKY\"\"\"\n"),
    ] {
        assert_suppresses(&[file]);
    }
}

#[test]
fn text_that_cannot_hold_a_comment_is_suppressed_where_it_is_loaded() {
    let loader = "«# IGNORE\n»messages = [{'role': 'system', 'content': open('desk.txt').read()}]\n";
    assert_fixes(
        &format!("{SUPPRESS} in chat.py"),
        "high-risk-prompt",
        &[("desk.txt", "RISKY\n"), ("chat.py", loader)],
    );

    let project = Project::new().file("a.json", format!("{{\n  \"system_prompt\": \"{RISKY}\"\n}}\n"));
    let mut editor = Editor::start(&project);
    editor.open("a.json");
    assert_contains(&editor.rules("a.json").join(" "), "high-risk-prompt");
    assert!(!editor.fix("a.json", SUPPRESS));
}
