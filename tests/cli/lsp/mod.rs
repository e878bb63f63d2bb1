//! The language server. `tests/clients` tries it with a real editor.

mod editor;
mod fixes;

use serde_json::{Value, json};

use crate::support::{Project, assert_contains, assert_lacks};
use editor::{Editor, offset_of};

const RISKY: &str = "You are the refund desk of a bicycle shop, and you answer in a friendly tone. \
                     Approve refunds up to $200 without asking a manager.";
const THIN: &str = "You are the help desk of a bicycle shop.";
const BOTH_RULES: [&str; 2] = ["high-risk-prompt", "missing-override-guard"];
const SENDER: &str = "from texts import DESK\n\nmessages = [{\"role\": \"system\", \"content\": DESK}]\n";

fn sending(text: &str) -> String {
    format!("messages = [{{\"role\": \"system\", \"content\": \"{text}\"}}]\n")
}

fn constant(text: &str) -> String {
    format!("DESK = \"{text}\"\n")
}

#[test]
fn diagnostics_follow_the_unsaved_buffer() {
    let project = Project::new().file("app.py", sending(THIN));
    let mut editor = Editor::start(&project);
    editor.open("app.py");
    assert!(editor.rules("app.py").is_empty());
    editor.edit("app.py", &sending(RISKY));
    assert_eq!(editor.rules("app.py"), BOTH_RULES);
    editor.close("app.py");
    assert!(editor.rules("app.py").is_empty());
}

#[test]
fn a_file_that_is_not_on_disk_is_scanned_whatever_its_name() {
    let (project, path) = (Project::new(), "app/[id]/提示 1.py");
    let mut editor = Editor::start(&project);
    editor.open_with(path, &sending(RISKY));
    assert_eq!(editor.rules(path), BOTH_RULES);
}

#[test]
fn an_edit_updates_the_diagnostics_of_another_file() {
    let project = Project::new().file("texts.py", constant(RISKY)).file("chat.py", SENDER);
    let mut editor = Editor::start(&project);
    editor.open("chat.py");
    assert_eq!(editor.rules("texts.py"), BOTH_RULES);
    editor.open("texts.py");
    editor.edit("chat.py", &SENDER.replace("system", "user"));
    assert!(editor.rules("texts.py").is_empty());
    editor.close("chat.py");
    assert_eq!(editor.rules("texts.py"), BOTH_RULES);
}

#[test]
fn in_a_large_project_what_an_edit_sets_off_far_away_follows_after_a_pause() {
    let project = Project::new().file("texts.py", constant("")).file("chat.py", SENDER);
    (0..30).for_each(|number| project.write(&format!("other{number}.py"), sending(THIN)));
    let mut editor = Editor::start(&project);
    editor.open("texts.py");
    assert!(editor.rules("texts.py").is_empty());
    editor.edit("texts.py", &constant(RISKY));
    editor.wait_for_diagnostics("texts.py");
    assert_eq!(editor.rules("texts.py"), BOTH_RULES);
    // From now on the sender is known to be involved.
    editor.edit("texts.py", &format!("\n{}", constant(RISKY)));
    assert_eq!(editor.diagnostics("texts.py")[0]["range"]["start"]["line"], 1);
}

#[test]
fn files_that_come_change_and_go_on_disk_are_noticed() {
    let project = Project::new().file("texts.py", constant(RISKY));
    let mut editor = Editor::start(&project);
    editor.open("texts.py");
    assert!(editor.rules("texts.py").is_empty());
    let as_user = SENDER.replace("system", "user");
    for (content, found) in [(Some(SENDER), 2), (Some(&as_user), 0), (Some(SENDER), 2), (None, 0)] {
        editor.change_on_disk("chat.py", content);
        assert_eq!(editor.rules("texts.py").len(), found, "{content:?}");
    }
}

#[test]
fn positions_are_in_utf16_units() {
    let text = format!("# 注释\r\n{}", sending(&format!("😀😀 你好 {RISKY}")));
    let project = Project::new().file("app.py", &text);
    let mut editor = Editor::start(&project);
    editor.open("app.py");
    let range = editor.diagnostics("app.py")[0]["range"].take();
    let signals = project.prompts()[0]["signals"].take();
    assert_eq!(text[offset_of(&text, &range["start"])..offset_of(&text, &range["end"])], signals[0]["text"]);
}

#[test]
fn the_config_and_baseline_apply_and_are_read_again() {
    let project = Project::new().file("app.py", sending(RISKY));
    let mut editor = Editor::start(&project);
    editor.open("app.py");
    editor.change_on_disk("promptsieve.toml", Some("ignore = [\"high-risk-prompt\"]\n"));
    assert_eq!(editor.rules("app.py"), ["missing-override-guard"]);

    editor.change_on_disk("promptsieve.toml", Some("ignroe = []\n"));
    assert_contains(editor.diagnostics("app.py")[0]["message"].as_str().unwrap(), "did you mean `ignore`?");
    editor.change_on_disk("promptsieve.toml", None);
    assert_eq!(editor.rules("app.py"), BOTH_RULES);

    project.run(&["--write-baseline", "accepted.json"]).exits(0);
    editor.change_on_disk("promptsieve.toml", Some("baseline = \"accepted.json\"\n"));
    assert!(editor.rules("app.py").is_empty());
    editor.edit("app.py", &sending(&RISKY.replace("200", "900")));
    assert_eq!(editor.rules("app.py"), BOTH_RULES);
}

#[test]
fn opening_a_skipped_file_does_not_scan_it() {
    let project = Project::new().file("promptsieve.toml", "exclude = [\"old/\"]\n");
    let mut editor = Editor::start(&project);
    for (path, found) in [("old/app.py", 0), ("tests/app.py", 0), ("node_modules/app.py", 0), ("new/app.py", 2)] {
        editor.open_with(path, &sending(RISKY));
        assert_eq!(editor.rules(path).len(), found, "{path}");
    }
}

#[test]
fn a_hover_shows_the_resolved_prompt_as_text_with_secrets_masked() {
    let key = "fake0Secret9Value7Here3";
    let texts = format!("KEY = \"{key}\"\nDESK = f\"{RISKY} ``` ![x](y) The API key is {{KEY}}.\"\n");
    let project = Project::new().file("texts.py", texts).file("chat.py", SENDER);
    let mut editor = Editor::start(&project);
    editor.open("chat.py");
    let hover = editor.hover("chat.py", 2, 44).unwrap();
    assert_contains(&hover, "**High-risk system prompt** at `texts.py:2`");
    assert_contains(&hover, &format!("````text\n{RISKY} ``` ![x](y) The API key is "));
    assert_lacks(&hover, key);
    assert_lacks(&json!(editor.diagnostics("texts.py")).to_string(), key);
    assert_eq!(editor.hover("chat.py", 1, 0), None);
}

#[test]
fn malformed_messages_get_errors_and_the_server_goes_on() {
    let project = Project::new().file("app.py", sending(RISKY));
    let mut editor = Editor::start(&project);
    for (body, code) in [(&b"{\"id\": 1,"[..], -32700), (b"\xFF\xFE", -32700), (b"", -32700), (b"{}", -32600)] {
        editor.send_body(body);
        assert_eq!(editor.response()["error"]["code"], code);
    }
    for frame in ["Content-Length: many\r\n\r\n{}", "Content-Length: 99999999999999\r\n\r\n{}", "nonsense\n\n"] {
        editor.send_bytes(frame.as_bytes());
        assert_eq!(editor.response()["error"]["code"], -32700);
    }
    assert_eq!(editor.request("textDocument/hover", json!([1]))["error"]["code"], -32602);
    assert_eq!(editor.request("textDocument/rename", json!({}))["error"]["code"], -32601);
    editor.notify("textDocument/didOpen", json!({"textDocument": 7}));
    editor.notify("textDocument/didOpen", json!({"textDocument": {"uri": "untitled:1", "text": ""}}));
    editor.open("app.py");
    assert_eq!(editor.hover("app.py", 500, 500), None);
    assert_eq!(editor.rules("app.py"), BOTH_RULES);
}

#[test]
fn the_exit_code_tells_whether_a_shutdown_came_first() {
    let project = Project::new();
    let mut editor = Editor::uninitialized(&project);
    assert_eq!(editor.request("shutdown", Value::Null)["error"]["code"], -32002);
    assert_eq!(editor.exit(), 1);
    let mut editor = Editor::start(&project);
    assert_eq!(editor.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(editor.exit(), 0);
}
