//! The readers of config, embedded code and prompt formats, with the place of every character.

use promptsieve::ir::{Data, DataValue};
use promptsieve::source::{Literal, Source};
use promptsieve::syntax::data::{self, Document, Format};
use promptsieve::syntax::{Language, embedded, formats};
use proptest::prelude::*;

use crate::support::{assert_contains, fuzzing};

fn parse(path: &str, text: &str) -> Document {
    data::parse(Format::of(path).unwrap(), &Source::new(path, text))
}

/// The value of the key `k`.
#[track_caller]
fn value(path: &str, text: &str) -> Literal {
    let document = parse(path, text);
    assert!(document.error.is_none(), "{:?} in {text}", document.error);
    document.roots[0].get("k").and_then(Data::literal).unwrap_or_else(|| panic!("no text in {text}")).clone()
}

/// How some words of a literal are written in its file.
fn written<'a>(file: &'a str, literal: &Literal, words: &str) -> &'a str {
    let start = literal.text().find(words).unwrap();
    &file[literal.source_span(start..start + words.len()).range()]
}

fn prompts(path: &str, text: &str) -> Vec<String> {
    let file = formats::read(&Source::new(path, text)).unwrap_or_default();
    file.prompts.iter().map(|pieces| pieces.iter().map(Literal::text).collect()).collect()
}

fn script(path: &str, text: &str) -> embedded::Script {
    embedded::extract(&Source::new(path, text)).unwrap().unwrap()
}

#[test]
fn a_name_gives_the_format() {
    for (path, format) in [
        ("a/B.YML", Some(Format::Yaml)),
        ("config.toml.example", Some(Format::Toml)),
        (".env", Some(Format::Env)),
        ("web/.env.production.local", Some(Format::Env)),
        (".env.sample", Some(Format::Env)),
        ("env.example", Some(Format::Env)),
        ("prod.env", Some(Format::Env)),
        ("bin/env", None),
        (".env.ts", None),
        ("json", None),
        ("page.template", None),
    ] {
        assert_eq!(Format::of(path), format, "{path}");
    }
}

#[test]
fn text_maps_to_where_it_is_written() {
    for (path, file, text, words, as_written) in [
        ("a.yaml", "k: >\n  退款 over\n  $200\n\n  end\n", "退款 over $200\nend\n", "over $200", "over\n  $200"),
        ("a.yaml", "k: |-\n\n  one\n    two\nz: 1", "\none\n  two", "two", "two"),
        ("a.yaml", "k: one\n  two # no\n", "one two", "two", "two"),
        ("a.yaml", "k: 'it''s\n  so'", "it's so", "it's", "it''s"),
        ("a.yaml", "k: \"a\\u9000\\\n  \\ b\\tc\"", "a退 b\tc", "退", "\\u9000"),
        ("a.json", r#"{"k": "a\n\ud83d\ude00 b"}"#, "a\n😀 b", "😀", r"\ud83d\ude00"),
        ("a.toml", "k = \"\"\"\none \\\n\n   two\\u0021\"\"\"", "one two!", "two!", "two\\u0021"),
        ("a.toml", "k = '''\nC:\\n it's'''", "C:\\n it's", "it's", "it's"),
        (".env", "export k=\"a\\nb \\d\nc\" # note", "a\nb \\d\nc", "\nb", "\\nb"),
        (".env", "k = a#b c # note", "a#b c", "c", "c"),
        ("a.properties", "! note\nk : a \\\n   b\\u9000\\=", "a b退=", "b退", "b\\u9000"),
    ] {
        let literal = value(path, file);
        assert_eq!(literal.text(), text);
        assert_eq!(written(file, &literal, words), as_written, "{file}");
    }
}

#[test]
fn comments_are_found_outside_strings_only() {
    for (path, file) in [
        ("a.yaml", "k: |\n  # text\nz: 1 # real\n"),
        ("a.jsonc", "{\"k\": \"// text\"} // real"),
        ("a.toml", "k = '''\n# text'''  # real\n"),
        (".env", "k='\n# text' # real\n"),
        ("a.properties", "k=\\\n# text\n# real\n"),
    ] {
        let comments = parse(path, file).comments;
        assert_eq!(comments.len(), 1, "{path}");
        assert!(file[comments[0].range()].ends_with("real"), "{path}");
    }
}

#[test]
fn yaml_merges_keys_and_keeps_repeats_and_documents() {
    let document = parse("a.yaml", "base: &b {x: 1, y: 2}\nk:\n  <<: *b\n  y: 3\n  y: 0x10\n---\nnext: [\n");
    let members = document.roots[0].get("k").unwrap().members();
    let shown: Vec<_> = members.iter().map(|member| (member.key.as_str(), member.data.location.text())).collect();
    assert_eq!(shown, [("y", "3"), ("y", "0x10"), ("x", "1")]);
    assert!(matches!(&members[1].data.value, DataValue::Number(number) if number.as_u64() == Some(16)));
    assert!(document.error.is_some());
}

#[test]
fn bombs_and_deep_nesting_are_refused() {
    let level = |n: usize| format!("a{}: &a{} [{}]\n", n + 1, n + 1, format!("*a{n},").repeat(9));
    let bomb = format!("a0: &a0 ha\n{}", (0..30).map(level).collect::<String>());
    assert_contains(&parse("a.yaml", &bomb).error.unwrap().message, "aliases expand");

    let chain: String = (0..200).map(|n| format!("a{}: &a{} [*a{n}]\n", n + 1, n + 1)).collect();
    assert_contains(&parse("a.yaml", &format!("a0: &a0 x\n{chain}")).error.unwrap().message, "nested");

    let brackets = "[".repeat(100_000);
    for (path, text) in [
        ("a.json", brackets.clone()),
        ("a.yaml", brackets.clone()),
        ("a.yaml", "- ".repeat(100_000)),
        ("a.toml", format!("k = {brackets}")),
        ("a.toml", format!("{}k = 1", "a.".repeat(100_000))),
    ] {
        assert!(parse(path, &text).error.is_some(), "{path}");
    }
}

#[test]
fn a_notebook_loses_its_magics_but_not_the_lines_of_a_prompt() {
    let file = r#"{"cells": [
      {"cell_type": "markdown", "source": ["prose"]},
      {"cell_type": "code", "source": "%%bash\nls"},
      {"cell_type": "code", "source": ["if a:\r\n", "  !pip install \\\n", " x\n", "P = \"\"\"\n", "! Be brief\n", "\"\"\""]}
    ]}"#;
    let script = script("a.ipynb", file);
    assert_eq!(script.code.text(), "if a:\n  pass\nP = \"\"\"\n! Be brief\n\"\"\"\n");
    assert_eq!(written(file, &script.code, "! Be brief\n"), "! Be brief\\n");
    assert_eq!((script.language, script.cells.len(), script.client), (Language::Python, 1, false));
    assert_contains(&embedded::extract(&Source::new("a.ipynb", "{\n<<<<")).unwrap_err(), "line 2");
}

#[test]
fn pages_and_components_give_their_scripts() {
    let file = "<!-- <script>no</script> --><script type=application/json>{}</script>\
                <SCRIPT setup lang='ts' generic=\"T extends A<B>\">a < b</SCRIPT ><script src=x />";
    let page = script("a.vue", file);
    assert_eq!((page.code.text(), page.language, page.client), ("a < b\n", Language::TypeScript, true));

    let astro = script("a.astro", "---\nconst a = 1\n---\n<p>hi</p>");
    assert_eq!((astro.code.text(), astro.client), ("const a = 1\n\n", false));

    let razor =
        script("My-Chat.razor", "@* @code { no } *@\n@code {\n string a = @\"}\"\"\"; // }\n char b = '}';\n}\n<p>");
    assert_eq!(razor.code.text(), "partial class My_Chat {\n string a = @\"}\"\"\"; // }\n char b = '}';\n\n}\n");
}

#[test]
fn each_format_gives_its_system_text() {
    for (path, file, expected) in [
        ("a.prompty", "---\nname: a\n---\nFirst{# no #}.\nuser:\nhi\n # System[a=b]:\nThen.\n", &["First.\nThen."][..]),
        ("a.prompty", "system:\nRules:\nOne.\n{{item.role}}:\n{{item.content}}", &["Rules:\nOne."]),
        ("a.prompt", "# c\n---\n---\nhi {{~role 'system'~}} A {{x}}{{! no }}\n{{history}} B", &["A {{x}}"]),
        ("a.prompt", "---\nmodel: m\n---\nUnmarked.", &[]),
        ("a.prompt.yml", "messages: [{role: System, content: A}]\nevaluators: [llm: {systemPrompt: B}]", &["A", "B"]),
        ("a.prompt.toml", "system = 'A'", &["A"]),
        ("promptfooconfig.yaml", "prompts:\n- plain\n- '[{\"role\": \"system\", \"content\": \"A\"}]'", &["A"]),
        ("config/agents.yaml", "a: {goal: G, role: R, backstory: B, system_template: T}", &["R\nB\nG"]),
        ("agents/a.jsonc", "{\"role\": \"R\", // c\n\"goal\": \"G\"}", &["R\nG"]),
        ("a.yaml", "template: |\n  <message role='system'> A </message><message role=\"user\">B</message>", &["A"]),
        (
            "Modelfile",
            "FROM x\nsystem \"\"\"\nA \"b\"\n# c\n\"\"\"\nMESSAGE user U\nMESSAGE system B",
            &["A \"b\"\n# c", "B"],
        ),
        ("Modelfile.x", "TEMPLATE \"<|im_start|>system\n{{ .System }}<|im_end|>\nSYSTEM no\"", &[]),
        ("chat.json", "[\n{\"role\": \"system\", \"content\": \"A\"},\n{% for a in b %}{{ a }}{% endfor %}]", &["A"]),
        ("deploy.yaml", "template:\n  spec: {}\n", &[]),
    ] {
        assert_eq!(prompts(path, file), expected, "{path}");
    }
}

const PATHS: &[&str] = &[
    "a.yaml",
    "a.json",
    "a.json5",
    "a.toml",
    ".env",
    "a.properties",
    "a.ipynb",
    "a.vue",
    "a.astro",
    "a.razor",
    "a.prompty",
    "a.prompt",
    "Modelfile",
    "skprompt.txt",
    "promptfooconfig.yaml",
];

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "k", ": ", "=", " ", "\t", "\n", "\n  ", "- ", "\"", "'", "\"\"\"", "'''", "`", "\\", "\\u", "\\ud83d", "\\x", "00e9",
    "退", "😀", "\u{A0}", "\u{85}", "\u{FEFF}", "[", "]", "{", "}", "{{", "}}", ",", "#", "//", "/*", "|", ">", "|2", "? ", "&a ", "*a",
    "<<: ", "!t ", "---\n", "1", ".", "<", "/", "<script", "</script>", "<!--", "<message role=system>", "@code {", "@*", "@",
    "{#", "#}", "{{!", "{{role \"system\"}}", "system:\n", "SYSTEM ", "TEMPLATE ", "<<SYS>>", "<</SYS>>", "prompts: ", "%%",
    "{\"cells\": [{\"cell_type\": \"code\", \"source\": \"", "\"}]}", "\\n", "!", "role", "{%", "%}", "for ", "raw", "#each ", "{{/", "$",
];

/// Slicing panics if a span is out of range or splits a character.
fn check_literal(file: &str, literal: &Literal) {
    for (at, character) in literal.text().char_indices() {
        let written = &file[literal.source_span(at..at + character.len_utf8()).range()];
        assert!(character != '退' || written.trim_start_matches('\\') == "退", "{written:?} in {file:?}");
    }
}

fn check_data(file: &str, data: &Data) {
    assert!(file.get(data.location.span.range()).is_some(), "{file:?}");
    data.literal().into_iter().for_each(|literal| check_literal(file, literal));
    data.children().for_each(|data| check_data(file, data));
}

proptest! {
    #![proptest_config(fuzzing(1500))]

    #[test]
    fn any_text_is_read_with_true_spans(fragments in prop::collection::vec(prop::sample::select(FRAGMENTS), 0..14)) {
        let bare = fragments.concat();
        let declared = format!("---\ninputs: [a]\ninput: {{schema: {{a: b}}}}\n---\n{bare}");
        for file in [declared, format!("k: {bare}"), format!("k = \"{bare}\""), format!("[\"{bare}\"]"), bare] {
            for path in PATHS {
                let source = Source::new(*path, file.as_str());
                let document = formats::settings(&source);
                // Past a bad escape, TOML's parser guesses at the text, and the rest of it maps as a whole.
                if document.error.is_none() || *path != "a.toml" {
                    document.roots.iter().for_each(|root| check_data(&file, root));
                }
                let spans = document.comments.iter().chain(document.error.as_ref().map(|error| &error.span));
                spans.for_each(|span| assert!(file.get(span.range()).is_some(), "{file:?}"));
                for (kind, root) in formats::Kind::of(&source).iter().zip(&document.roots) {
                    let inputs = formats::Inputs::of(*kind, root);
                    inputs.iter().flat_map(formats::Inputs::undeclared).for_each(|(name, span)| assert_eq!(name, &file[span.range()]));
                }
                let pieces = formats::read(&source).unwrap_or_default().prompts.into_iter().flatten();
                let code = embedded::extract(&source).ok().flatten().map(|script| script.code);
                pieces.chain(code).for_each(|literal| check_literal(&file, &literal));
            }
        }
    }

    #[test]
    fn a_quoted_string_reads_back_in_every_format(text in "[a 退😀\"'\\\\\n\t#:]{0,20}") {
        let quoted = serde_json::to_string(&text).unwrap();
        for (path, file) in [
            ("a.json", format!("{{\"k\": {quoted}}}")),
            ("a.yaml", format!("k: {quoted}")),
            ("a.toml", format!("k = {quoted}")),
            (".env", format!("k={quoted}")),
        ] {
            let literal = value(path, &file);
            prop_assert_eq!(literal.text(), &text);
            check_literal(&file, &literal);
        }
    }
}
