//! What each language's own syntax does to the text of a prompt.

use crate::samples::sending;
use crate::support::Project;

/// The longest form of each prompt. The sieve must not change them.
fn texts(path: &str, code: &str) -> Vec<String> {
    let project = Project::new().file(path, code);
    let prompts = project.prompts();
    assert_eq!(prompts, project.run(&["list", "--format", "json", "--no-sieve"]).items("prompts"), "{code}");
    prompts.iter().map(|prompt| prompt["text"].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
fn assert_sends(path: &str, statements: &str, expected: &str) {
    let code = match path {
        "a.py" => format!("{statements}\n{}", sending("text")),
        "a.js" => format!("function f(x) {{ {statements}\nclient.responses.create({{ instructions: text }}); }}"),
        "a.rs" => format!("fn f() {{ {statements}\nclient.agent(\"m\").preamble(&text).build(); }}"),
        "a.go" => format!("package a\nfunc f() {{ {statements}\nopenai.SystemMessage(text.String()) }}"),
        "A.cs" => format!("class A {{ void F() {{ {statements}\nchat.AddSystemMessage(text.ToString()); }} }}"),
        _ => format!("class A {{ void f() {{ {statements}\nsend(new SystemMessage(text.toString())); }} }}"),
    };
    assert_eq!(texts(path, &code), [expected], "{code}");
}

#[test]
fn a_builder_keeps_its_line_breaks_and_numbers() {
    let lines = "You are a clerk\n\nRefund up to 200\n";
    let start = r#"var text = new StringBuilder(); text.AppendLine("You are a clerk")"#;
    assert_sends("A.cs", &format!(r#"{start}.AppendLine().Append("Refund up to ").AppendLine(200);"#), lines);
    let go = r#"var text strings.Builder; fmt.Fprint(&text, "You are a clerk", "\n\n"); fmt.Fprintln(&text, "Refund up to", 200)"#;
    assert_sends("a.go", go, lines);
    let rust =
        r#"let mut text = String::new(); writeln!(text, "You are a clerk\n"); writeln!(text, "Refund up to {}", 200);"#;
    assert_sends("a.rs", rust, lines);
    let java = r#"var text = new StringBuilder("You are a clerk."); text.append("\sRefund up to ").append(200);"#;
    assert_sends("A.java", java, "You are a clerk. Refund up to 200");
}

#[test]
fn escapes_and_doubled_braces_are_read() {
    assert_sends("a.rs", r#"let text = "You are a clerk \u{26A0}\u{FE0F}";"#, "You are a clerk \u{26A0}\u{FE0F}");
    assert_sends("a.js", r#"const text = "You are a clerk \u{FE0F}";"#, "You are a clerk \u{FE0F}");
    assert_sends(
        "a.rs",
        r#"let key = "reply"; let text = format!("You answer as {{{key}}}");"#,
        "You answer as {reply}",
    );
}

#[test]
fn no_way_through_a_loop_or_a_match_loses_text() {
    let (short, long) = ("You are a clerk.", "You are a clerk. Be brief.");
    let python = [
        format!(
            "text = '{short}'\nfor x in xs:\n    if x:\n        text += ' Be brief.'\n        continue\n    log(x)"
        ),
        format!("for x in xs:\n    text = '{long}'\n    break\nelse:\n    text = '{short}'"),
        format!("for x in xs:\n    text = '{long}'\n    break\nelse:\n    raise Missing"),
        format!("text = '{long}'\nmatch x:\n    case Mode.A:\n        text = '{short}'"),
    ];
    python.iter().for_each(|statements| assert_sends("a.py", statements, long));
    assert_sends("a.py", &format!("text = '{long}'\nmatch x:\n    case _:\n        text = '{short}'"), short);
    assert_sends("a.js", &format!("if (x) {{ var text = '{long}'; }} else {{ var text = '{short}'; }}"), long);
    assert_sends("a.js", &format!("const [, text] = ['{long}', '{short}'];"), short);
}

#[test]
fn a_handler_sees_what_its_body_wrote() {
    let code = format!(
        "def f():\n    try:\n        text = 'You are a clerk.'\n        return first(text)\n    except Down:\n        {}",
        sending("text")
    );
    assert_eq!(texts("a.py", &code), ["You are a clerk."]);
}

#[test]
fn a_half_typed_match_is_only_a_syntax_error() {
    for stray in ["cas", "...", "你好"] {
        let code = format!("system_prompt = 'You are a clerk.'\nmatch x:\n    case 1:\n        pass\n    {stray}\n");
        assert_eq!(texts("a.py", &code), ["You are a clerk."]);
    }
}

#[test]
fn csharp_makes_objects_in_several_ways() {
    let statements = [
        "var agent = new ChatCompletionAgent\n{\n    Instructions = \"You are a clerk.\"\n};",
        "ChatCompletionAgent agent = new() { Instructions = \"You are a clerk.\" };",
        "ChatHistory history = new(\"You are a clerk.\");",
    ];
    for code in statements {
        assert_eq!(
            texts("A.cs", &format!("using Microsoft.SemanticKernel;\n{code}\n")),
            ["You are a clerk."],
            "{code}"
        );
    }
}

#[test]
fn comments_may_follow_an_embed_directive() {
    let code =
        "package a\n//go:embed brief.txt\n//nolint:all\n\nvar text string\nfunc f() { openai.SystemMessage(text) }\n";
    assert_eq!(
        Project::new().file("a.go", code).file("brief.txt", "You are a clerk.").prompts()[0]["path"],
        "brief.txt"
    );
}

#[test]
fn the_tags_of_a_chat_template_do_not_garble_it() {
    let system =
        "- role: system\n  content: |\n    You are {{name}}.\n    {% if 会员 %}\n    Be kind.\n    {% endif %}\n";
    let chat = format!("{system}{{% for m in history %}}\n- role: user\n  content: hi\n{{% endfor %}}\n");
    assert_eq!(texts("chat.yaml", &chat), ["You are {{name}}.\n{% if 会员 %}\nBe kind.\n{% endif %}\n"]);
}

#[test]
fn each_language_has_its_own_escapes() {
    let expected = "You are a clerk \u{2022} 你";
    assert_sends("a.py", r"text = 'You are a clerk \N{BULLET} \u4f60'", expected);
    assert_sends("a.py", r"text = f'You are a clerk \N{BULLET} \u4f60'", expected);
    assert_sends("a.py", r"text = r'You are a clerk \N{BULLET}'", r"You are a clerk \N{BULLET}");
    let go = r#"var text strings.Builder; text.WriteString("You are a clerk \xe2\x80\xa2 \344\275\240")"#;
    assert_sends("a.go", go, expected);
    assert_sends("A.cs", r#"var text = "You are a clerk\x20\x2022 \x4f60";"#, expected);
}

#[test]
fn an_item_can_be_put_first() {
    let (first, second, expected) = ("You are a clerk.", "Be brief.", "You are a clerk. Be brief.");
    assert_sends("a.py", &format!("xs = ['{second}']\nxs.insert(0, '{first}')\ntext = ' '.join(xs)"), expected);
    assert_sends(
        "a.js",
        &format!("const xs = ['{second}']; xs.unshift('{first}'); const text = xs.join(' ');"),
        expected,
    );
    assert_sends(
        "a.rs",
        &format!(r#"let mut text = String::from("{second}"); text.insert_str(0, "{first} ");"#),
        expected,
    );
    assert_sends(
        "A.cs",
        &format!(r#"var text = new StringBuilder("{second}"); text.Insert(0, "{first} ");"#),
        expected,
    );
}

#[test]
fn a_separator_follows_the_last_item_of_no_branch() {
    for (one, other) in [("Be very brief.", "Be calm."), ("Be calm.", "Be very brief.")] {
        let lists =
            format!("xs = ['You are a clerk.']\nif x:\n    xs.append('{one}')\nelse:\n    xs.append('{other}')");
        assert_sends("a.py", &format!("{lists}\ntext = ' | '.join(xs)"), "You are a clerk. | Be very brief.");
    }
}

#[test]
fn a_long_list_that_is_returned_early_keeps_its_separators() {
    let long = "You are a clerk.".repeat(20);
    let build = format!("def build(x):\n xs = ['{long}']\n if x:\n  return xs\n xs.append('Be brief.')\n return xs");
    assert_sends("a.py", &format!("{build}\ntext = '|'.join(build(y))"), &format!("{long}|Be brief."));
}

#[test]
fn what_methods_add_to_a_field_follows_what_it_starts_with() {
    let ways = [
        ("['You are a clerk.']", ["self.x.append('Be brief.')", "self.x.append('Be calm.')"], "' '.join(self.x)"),
        ("'You are a clerk.'", ["self.x += ' Be brief.'", "self.x += ' Be calm.'"], "self.x"),
    ];
    for (start, [first, second], text) in ways {
        for between in ["", " def g(self):\n", "  if y:\n "] {
            let methods =
                format!(" def f(self):\n  {first}\n{between}  {second}\n def ask(self):\n  {}", sending(text));
            let code = format!("class A:\n def __init__(self):\n  self.x = {start}\n{methods}");
            assert_eq!(texts("a.py", &code), ["You are a clerk. Be brief. Be calm."], "{code}");
        }
    }
}
