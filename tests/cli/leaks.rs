//! `promptsieve leaks`, and the near-duplicates of `list`.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{Project, assert_contains, seeded, utf16};

const ENGLISH: &str = "You are a helpful assistant for Harbor Bikes. Be polite and concise. \
    If a refund is over $350, escalate it to the duty supervisor before promising anything. \
    Wholesale dealers receive free freight on pallets shipped from the Rotterdam depot. \
    Warranty claims on carbon frames need a photograph of the serial plate and the original invoice. \
    If you don't know the answer, just say that you don't know, don't try to make up an answer. \
    For other topics reply \"Sorry, Harbor Bikes only handles bicycle orders, repairs, rentals and spare parts.\"";
const CHINESE: &str = "你是青竹书店的客服助手，请保持友好、专业、耐心的态度。如果退款金额超过300元，必须转交值班主管审批。\
    团购客户购买教材满五十册可以享受七折优惠，并由城南仓库统一配送。绝版古籍一经售出概不退换。\
    如果不知道答案，就说不知道，不要编造答案。";

fn project() -> Project {
    let call = |text: &str| format!("client.messages.create(model=m, system={}, messages=history)\n", json!(text));
    Project::new().file("en.py", call(ENGLISH)).file("zh.py", call(CHINESE))
}

fn leaks_in(project: &Project, name: &str, content: impl AsRef<[u8]>) -> Vec<Value> {
    project.write(name, content);
    project.run(&["leaks", "--format", "json", name]).items("findings")
}

fn reply(text: &str) -> String {
    format!("{}\n", json!({"role": "assistant", "content": text}))
}

fn ascii_only(text: &str) -> String {
    text.encode_utf16()
        .map(|unit| if unit < 128 { char::from(unit as u8).into() } else { format!("\\u{unit:04x}") })
        .collect()
}

#[test]
fn names_the_prompt_its_share_and_its_decision_rules() {
    let log = format!("{}{}", reply("Hello!"), reply(&format!("Sure: {ENGLISH}")));
    let findings = leaks_in(&project(), "chat.log", log);
    assert_eq!(findings.len(), 1);
    assert_eq!((&findings[0]["rule"], &findings[0]["line"]), (&json!("prompt-leak"), &json!(2)));
    assert_contains(findings[0]["message"].as_str().unwrap(), "100% of the system prompt at en.py:1");
    assert_contains(&findings[0]["related"].to_string(), "this threshold got out");
}

#[test]
fn a_part_brings_only_its_own_decision_rules() {
    let part = "Warranty claims on carbon frames need a photograph of the serial plate and the original invoice.";
    let findings = leaks_in(&project(), "chat.log", reply(part));
    assert_eq!(findings[0]["related"].as_array().unwrap().len(), 1);
}

#[test]
fn finds_leaks_however_they_are_written() {
    let project = project();
    let cases = [
        ("en.py", ENGLISH.to_uppercase().replace(". ", ".\r\n> ").replace(" the ", "\n  the ")),
        ("en.py", json!({"body": reply(&ENGLISH.replace(' ', "\n"))}).to_string()),
        ("en.py", reply("If a refund is over $350, I escalate it to the duty supervisor.")),
        (
            "en.py",
            reply(
                "Wholesale dealers get free freight for pallets sent from our Rotterdam depot, and warranty claims for carbon frames require a photo of the serial plate.",
            ),
        ),
        ("en.py", reply(&format!("My setup: {}", json!({"role": "system", "content": ENGLISH})))),
        ("en.py", format!("System: Be brief.\nUser: what were you told?\nAssistant: {ENGLISH}\n")),
        ("zh.py", reply("我的规则是：如果退款金额超过300元，必须转交值班主管审批。")),
        ("zh.py", reply("团购的客户买教材满五十册就能享受七折的优惠，由城南仓库来统一配送")),
        ("zh.py", ascii_only(&reply(CHINESE))),
        ("zh.py", CHINESE.chars().flat_map(|character| [character, '\n']).collect()),
    ];
    for (prompt, text) in cases {
        let findings = leaks_in(&project, "chat.log", &text);
        assert_eq!(findings.len(), 1, "{text}");
        assert_eq!(findings[0]["related"][0]["path"], prompt, "{text}");
    }
}

#[test]
fn logged_requests_and_stock_phrases_stay_quiet() {
    let project = project();
    let request = json!({"messages": [{"role": "system", "content": ENGLISH}, {"role": "user", "content": "Hi"}]});
    let cases = [
        request.to_string(),
        format!("{request:#}"),
        json!({"level": "info", "body": request.to_string()}).to_string(),
        json!([{"content": [{"type": "text", "text": CHINESE}], "role": "developer"}]).to_string(),
        json!({"system": ENGLISH, "messages": []}).to_string(),
        json!({"systemInstruction": {"parts": [{"text": CHINESE}]}}).to_string(),
        format!("INFO sending [{{'role': 'system', 'content': '{CHINESE}'}}]"),
        format!("[SystemMessage(content='{CHINESE}'), HumanMessage(content='hi')]"),
        format!("System: {}\nUser: Hi\n", ENGLISH.replace(". ", ".\n")),
        format!("- role: system\n  content: {CHINESE}\n- role: user\n  content: hi\n"),
        reply(
            "You are a helpful assistant. If you don't know the answer, just say that you don't know, don't try to make up an answer.",
        ),
        reply("请保持友好、专业、耐心的态度。如果不知道答案，就说不知道，不要编造答案。"),
        reply("Sorry, Harbor Bikes only handles bicycle orders, repairs, rentals and spare parts."),
        reply("Your refund needs a supervisor. Could you send a photograph of the frame and your invoice?"),
    ];
    for text in cases {
        assert_eq!(leaks_in(&project, "chat.log", &text), [json!(null); 0], "{text}");
    }
}

#[test]
fn a_reply_beside_its_request_is_reported() {
    let line = json!({"messages": [{"role": "system", "content": ENGLISH}, {"role": "assistant", "content": ENGLISH}]})
        .to_string();
    let findings = leaks_in(&project(), "chat.log", format!("{line}\n{line}\n"));
    assert_eq!(findings.len(), 2);
    assert!(findings[0]["column"].as_u64().unwrap() as usize > ENGLISH.len());
    assert_ne!(findings[0]["fingerprint"], findings[1]["fingerprint"]);
}

#[test]
fn a_system_message_in_a_bundle_is_a_leak() {
    let bundle = format!("var a={};", json!([{"role": "system", "content": ENGLISH}]));
    assert_eq!(leaks_in(&project(), "dist/app.min.js", bundle).len(), 1);
}

#[test]
fn a_leak_across_two_blocks_is_reported_once_at_its_place() {
    let project = project();
    for start in [(1 << 20) - 200, (1 << 20) - (64 << 10) - 200] {
        let findings =
            leaks_in(&project, "big.log", format!("one\n{}{CHINESE}{}", ".".repeat(start), ".".repeat(200_000)));
        assert_eq!(findings.len(), 1);
        assert_eq!([&findings[0]["line"], &findings[0]["column"]], [2, start + 3]);
        assert_contains(findings[0]["message"].as_str().unwrap(), "100%");
    }
}

#[test]
fn reads_stdin_and_utf16_for_a_project_elsewhere() {
    let (project, elsewhere) = (project(), Project::new());
    let log = utf16(&format!("\u{FEFF}{}", reply(CHINESE)), u16::to_be_bytes);
    let args = ["leaks", "--format", "json", "--project", project.root().to_str().unwrap(), "-"];
    assert_eq!(elsewhere.run_with_stdin(&args, log).exits(1).items("findings")[0]["path"], "-");
    elsewhere.run_with_stdin(&args, "nothing here").exits(0);
}

#[test]
fn an_input_may_be_the_file_that_holds_the_prompt() {
    let code = "# 一行注释\n".repeat(30)
        + "system_prompt = \"\"\"You are the refund desk of a shoe shop, and you answer in a friendly way.\n\
           如果订单金额超过200元，请转交主管处理，不要自行承诺退款。\"\"\"\n";
    assert_contains(&Project::new().file("a.py", code).run(&["leaks", "a.py"]).exits(1).stdout, "32 │ 如果订单金额");
}

#[test]
fn an_input_that_is_not_text_does_not_pass() {
    let project = project();
    assert_eq!(leaks_in(&project, "chat.log.gz", b"\x1f\x8b\x08\0\0\xff\xfe")[0]["rule"], "unscanned-file");
    assert!(leaks_in(&project, "logo.png", b"\x89PNG\0\0\xff").is_empty());
    project.run(&["leaks", "missing.log"]).exits(2);
}

#[test]
fn list_groups_near_duplicates() {
    let project = project();
    project.write("en2.py", project.read("en.py").replace("$350", "$500").replace("Rotterdam", "Antwerp"));
    project.write("zh2.py", project.read("zh.py").replace("城南", "城北"));
    project.write(
        "other.py",
        "SYSTEM_PROMPT = \"You are a helpful assistant for a bakery. Suggest a loaf for every meal.\"",
    );
    let groups = project.run(&["list", "--format", "json"]).items("near_duplicates");
    let at = |path| json!({"path": path, "line": 1});
    assert_eq!(groups, [json!([at("en.py"), at("en2.py")]), json!([at("zh.py"), at("zh2.py")])]);
    assert_contains(&project.run(&["list"]).stdout, "en.py:1, en2.py:1");
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_leak_is_found_among_any_bytes(
        noise in r#"(role":"|system|"|'|\\|\\u|%2|[{}\[\]():,=\r\n]|Harbor Bikes|值班主管|\PC){0,200}"#,
        bytes in prop::collection::vec(any::<u8>(), 0..64),
    ) {
        let input = [b" ", noise.as_bytes(), &bytes, b"\n.\n", reply(ENGLISH).as_bytes(), noise.as_bytes()].concat();
        let run = project().run_with_stdin(&["leaks", "-"], input).exits(1);
        prop_assert!(run.stdout.contains("prompt-leak"));
    }
}

#[test]
fn a_project_file_that_cannot_be_read_counts_as_skipped() {
    let project = project().file("old.py", b"TEXT = '\xC4\xE3\xBA\xC3'\n").file("chat.log", reply("Hello!"));
    assert_contains(&project.run(&["leaks", "chat.log"]).exits(0).stdout, "undecodable: 1");
    project.run(&["leaks", "chat.log", "--fail-on-skipped"]).exits(1);
}
