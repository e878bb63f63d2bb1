//! Checks against JSON Schema: the wording, the places, and schemas that cannot be used.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{Project, assert_contains, assert_lacks, seeded, underlined};

const CONFIG: &str = "[[schemas]]\nfiles = ['a.*']\nschema = 'schema.json'\n";

fn governed(schema: &Value, file: &str) -> Project {
    Project::new().file("promptsieve.toml", CONFIG).file("schema.json", schema.to_string()).file("a.yaml", file)
}

/// Each finding of a one-line file, as its underlined text and its message.
fn violations(schema: &Value, file: &str) -> Vec<String> {
    let findings = governed(schema, file).findings_of("invalid-prompt-config");
    let shown = |finding: &Value| format!("{} | {}", underlined(file, finding), finding["message"].as_str().unwrap());
    findings.iter().map(shown).collect()
}

#[test]
fn a_mistake_is_named_and_underlined() {
    let schema = json!({
        "required": ["model"],
        "properties": {
            "model": {"type": "string", "enum": ["small", "large"]},
            "温度": {"maximum": 2},
            "a/b": {"items": {"type": "integer"}},
        },
    });
    for (file, expected) in [
        ("{model: 3}", "3 | `model` must be a string, not a number"),
        ("{model: smal}", "smal | `model` must be `small` or `large`; did you mean `small`?"),
        ("{modle: small}", "modle | Unknown key `modle`; did you mean `model`?"),
        ("{other: 1}", "other | The top level lacks the required key `model`"),
        ("{model: small, 温度: 9}", "9 | `温度` must be at most 2"),
        ("{model: small, a/b: [1, x]}", "x | `a/b[1]` must be an integer, not a string"),
        ("{model: small, \"model\": large}", "\"model\" | Duplicate key `model`"),
    ] {
        assert_eq!(violations(&schema, file), [expected]);
    }
}

#[test]
fn one_mistake_under_alternatives_gives_one_finding() {
    let tool = |kind: &str, key: &str| {
        json!({
            "type": "object",
            "required": ["kind", key],
            "properties": {"kind": {"const": kind}, key: {"type": "string"}},
            "additionalProperties": false,
        })
    };
    let schema = json!({"items": {"oneOf": [{"type": "string"}, tool("http", "url"), tool("shell", "command")]}});
    for (file, expected) in [
        ("[{kind: shell, command: 1}]", "1 | `[0].command` must be a string, not a number"),
        ("[{kind: shell, comand: a}]", "comand | Unknown key `[0].comand`; did you mean `command`?"),
        ("[{kind: shel, command: a}]", "shel | `[0].kind` must be `shell` or `http`; did you mean `shell`?"),
        ("[{kind: shell}]", "kind | `[0]` lacks the required key `command`"),
        ("[{url: a}]", "url | `[0]` lacks the required key `kind`"),
        ("[7]", "7 | `[0]` must be a string or an object, not a number"),
    ] {
        assert_eq!(violations(&schema, file), [expected]);
    }
}

#[test]
fn every_draft_is_understood() {
    for draft in
        ["draft-04/schema#", "draft-06/schema#", "draft-07/schema#", "draft/2019-09/schema", "draft/2020-12/schema"]
    {
        let scheme = if draft.ends_with('#') { "http" } else { "https" };
        let bound = if draft.contains("04") {
            json!({"maximum": 1, "exclusiveMaximum": true})
        } else {
            json!({"exclusiveMaximum": 1})
        };
        let schema = json!({"$schema": format!("{scheme}://json-schema.org/{draft}"), "properties": {"n": bound}});
        assert_eq!(violations(&schema, "n: 1"), ["1 | `n` must be less than 1"], "{draft}");
    }
}

#[test]
fn a_value_that_is_fetched_at_run_time_passes() {
    let schema = json!({
        "properties": {"n": {"anyOf": [{"type": "string"}, {"minimum": 5}]}, "list": {"uniqueItems": true}},
        "if": {"properties": {"tier": {"const": "gold"}}},
        "else": {"required": ["reason"]},
    });
    assert_eq!(violations(&schema, "{n: !env N, tier: !env T, list: [!env A, !env B]}"), [""; 0]);
    assert_eq!(violations(&schema, "{n: !env N, tier: free}").len(), 1);
}

#[test]
fn a_broken_schema_stops_the_run_with_its_cause() {
    let doubling: serde_json::Map<String, Value> = (0..60)
        .map(|n| (format!("d{n}"), json!({"allOf": vec![json!({"$ref": format!("#/$defs/d{}", n + 1)}); 2]})))
        .chain([("d60".to_owned(), json!({}))])
        .collect();
    for (schema, cause) in [
        ("{".to_owned(), "does not parse on line 1"),
        (String::new(), "is empty"),
        (json!({"type": "strng"}).to_string(), "is not a valid JSON Schema"),
        (json!({"pattern": "("}).to_string(), "is not a valid JSON Schema"),
        (json!({"$ref": "#/nowhere"}).to_string(), "is not a valid JSON Schema"),
        (json!({"$ref": "https://schemas.example/a.json"}).to_string(), "never fetched"),
        (json!({"$ref": "../outside.json"}).to_string(), "outside the project"),
        (json!({"$ref": "..%2Foutside.json"}).to_string(), "outside the project"),
        (json!({"$ref": "gone.json"}).to_string(), "gone.json, which cannot be read"),
        (json!({"$ref": "#/$defs/d0", "$defs": doubling}).to_string(), "expands too far"),
    ] {
        let project = governed(&json!({}), "a: 1").file("schema.json", schema).file("../outside.json", "{}");
        let run = project.run(&[]).exits(2);
        assert_contains(&run.stderr, "the schema schema.json ");
        assert_contains(&run.stderr, cause);
    }
    for (path, cause) in
        [("gone.json", "cannot be read"), ("../a.json", "outside"), ("https://schemas.example/a", "remote")]
    {
        let project = Project::new().file("promptsieve.toml", format!("[context]\nschema = '{path}'"));
        assert_contains(&project.run(&[]).exits(2).stderr, cause);
    }
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_project_is_not_followed() {
    let project = governed(&json!({"$ref": "link.json"}), "a: 1").file("../outside.json", "{}");
    std::os::unix::fs::symlink("../outside.json", project.path("link.json")).unwrap();
    assert_contains(&project.run(&[]).exits(2).stderr, "outside the project");
}

#[test]
fn runaway_patterns_cycles_and_alias_bombs_end() {
    let pattern = json!({"properties": {"a": {"pattern": "^(a|aa|(?=a)a)+\\1$"}}});
    assert_contains(&violations(&pattern, &format!("a: {}!", "a".repeat(80)))[0], "backtracks too much");

    assert_eq!(violations(&json!({"allOf": [{"$ref": "#"}], "required": ["b"]}), "a: 1").len(), 1);

    let again = json!({"items": {"$ref": "#"}});
    let nested = format!("{}{}", "[".repeat(60), "]".repeat(60));
    assert_contains(&violations(&json!({"allOf": [again, again]}), &nested)[0], "expand too far");

    let level = |n: usize| format!("a{}: &a{} [{}]\n", n + 1, n + 1, format!("*a{n},").repeat(9));
    let bomb = format!("a0: &a0 ha\n{}", (0..30).map(level).collect::<String>());
    assert_contains(&Project::new().file("a.prompt.yaml", bomb).run(&[]).exits(1).stdout, "aliases expand");
}

#[test]
fn a_large_schema_over_a_large_value_gives_its_first_mistake() {
    let names = |count: usize| (0..count).map(|number| format!("k{number}")).collect::<Vec<_>>();
    let messages = |schema: Value, file: Value| -> Vec<Value> {
        let run = governed(&schema, &file.to_string()).run_capped(&["--format", "json"]);
        run.items("findings").iter().map(|finding| finding["message"].clone()).collect()
    };
    let required = json!({"items": {"required": names(3_000)}});
    assert_eq!(messages(required, json!(vec![json!({}); 10_000])), ["`[0]` lacks the required key `k0`"]);
    let choices = json!({"items": {"enum": names(10_000)}});
    assert_eq!(messages(choices.clone(), json!(vec!["other"; 10_000])).len(), 1);
    assert!(messages(choices, json!(names(10_000))).is_empty());
}

#[test]
fn a_finding_shows_no_secret() {
    let key = format!("sk-proj-{}", "Fake0Test1Key2".repeat(3));
    let project = governed(&json!({"properties": {"a": {"enum": [1]}}}), &format!("a: {key}"));
    for format in ["text", "json", "sarif"] {
        assert_lacks(&project.run(&["--format", format]).exits(1).stdout, &key);
    }
}

fn any_value() -> impl Strategy<Value = Value> {
    let word =
        prop::sample::select(&["role", "system", "messages", "model", "temperature", "type", "tests", "goal"][..]);
    let leaf = prop_oneof![Just(Value::Null), (-3..3).prop_map(Value::from), word.clone().prop_map(Value::from)];
    leaf.prop_recursive(4, 24, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            prop::collection::vec((word.clone(), inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn layout_changes_no_violation(value in any_value()) {
        use promptsieve::syntax::formats::{Kind::*, settings};
        let messages = |path: &str, text: String| {
            let root = settings(&promptsieve::source::Source::new(path, text)).roots.remove(0);
            let kinds = [Prompty, Dotprompt, GitHubModels, Promptfoo, CrewAgents, CrewTasks, CrewAgent, Crew, SemanticKernel, General];
            let violations = kinds.into_iter().flat_map(|kind| promptsieve::schema::check_format(kind, &root));
            violations.inspect(|one| assert!(!one.location.text().is_empty())).map(|one| one.message).collect::<Vec<_>>()
        };
        prop_assert_eq!(messages("a.json", format!("{value:#}")), messages("a.yaml", value.to_string()));
    }
}
