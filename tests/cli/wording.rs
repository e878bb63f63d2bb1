//! What the words of a prompt are taken to say, and the findings that follow.

use std::collections::BTreeSet;

use promptsieve::catalog::lexicon::{Lexicon, Phrases, Topic};
use proptest::prelude::*;
use serde_json::Value;

use crate::support::{Project, assert_contains, assert_lacks, seeded, underlined};

/// One sentence a line, under a heading that says what it is.
const SENTENCES: [&str; 3] =
    [include_str!("wording/en.txt"), include_str!("wording/zh.txt"), include_str!("wording/other.txt")];

const PERSONA: &str = "You are the support agent of Fernway Outdoor, a shop for tents and boots. \
                       You are warm and brief, and you answer in plain words.";

fn sentences(heading: &str) -> Vec<&'static str> {
    let sections = SENTENCES.iter().flat_map(|file| file.split("\n\n"));
    let found: Vec<_> =
        sections.filter_map(|section| section.strip_prefix(&format!("# {heading}\n"))).flat_map(str::lines).collect();
    assert!(!found.is_empty(), "no sentences under {heading}");
    found
}

/// Sends each text in the system role, one to a line.
fn program(texts: &[impl AsRef<str>]) -> String {
    let line = |text: &str| {
        format!(
            "client.chat.completions.create(model=\"m\", messages=[{{\"role\": \"system\", \"content\": {}}}])\n",
            Value::from(text)
        )
    };
    texts.iter().map(|text| line(text.as_ref())).collect()
}

fn project(texts: &[impl AsRef<str>]) -> Project {
    Project::new().file("app.py", program(texts))
}

/// For each text: its kinds of signal, `guard` if it has a clause, and the rules that it trips.
fn verdicts(texts: &[impl AsRef<str>]) -> Vec<BTreeSet<String>> {
    let project = project(texts);
    let name = |value: &Value| value.as_str().unwrap().to_owned();
    let verdict = |prompt: &Value| {
        let kinds = prompt["signals"].as_array().unwrap().iter().map(|signal| name(&signal["kind"]));
        kinds.chain((prompt["guard"] == true).then(|| "guard".into())).collect()
    };
    let mut verdicts: Vec<BTreeSet<_>> = project.prompts().iter().map(verdict).collect();
    assert_eq!(verdicts.len(), texts.len());
    for finding in project.findings() {
        verdicts[finding["line"].as_u64().unwrap() as usize - 1].insert(name(&finding["rule"]));
    }
    verdicts
}

#[track_caller]
fn assert_each(heading: &str, holds: impl Fn(&BTreeSet<String>) -> bool) {
    let texts = sentences(heading);
    let wrong: Vec<_> = texts.iter().zip(verdicts(&texts)).filter(|(_, verdict)| !holds(verdict)).collect();
    assert!(wrong.is_empty(), "{heading}: {wrong:#?}");
}

fn lexicon() -> Lexicon {
    Lexicon::new(&Phrases::default()).unwrap()
}

#[test]
fn decision_rules_are_signals() {
    for kind in ["conditional", "threshold", "id-pattern", "endpoint"] {
        assert_each(kind, |verdict| verdict.contains(kind) && !verdict.contains("guard"));
    }
}

#[test]
fn a_bare_figure_counts_only_in_a_list_with_something_at_stake() {
    let list = |opening: &str| format!("{PERSONA}\n## {opening}\n- it is raining\n\n2. wind >= 40");
    let verdicts = verdicts(&[list("Refunds for tours"), list("Small talk")]);
    assert!(verdicts[0].contains("threshold") && !verdicts[1].contains("threshold"), "{verdicts:?}");
}

#[test]
fn a_project_adds_its_own_stakes() {
    let project = project(&[format!("{PERSONA} Close the ridge at wind >= 40.")]);
    assert!(project.findings_of("high-risk-prompt").is_empty());
    let project = project.file("promptsieve.toml", "[lexicon.stake]\nmatch = ['ridge']");
    assert_eq!(project.findings_of("high-risk-prompt")[0]["severity"], "error");
}

#[test]
fn clauses_are_guards_and_not_decision_rules() {
    assert_each("guard", |verdict| verdict.iter().filter(|it| *it != "unenforced-secrecy").eq(["guard"]));
}

#[test]
fn boundaries_and_secrecy_are_reported_and_are_not_guards() {
    assert_each("boundary", |verdict| verdict.contains("prompt-as-boundary") && !verdict.contains("guard"));
    assert_each("secrecy", |verdict| verdict.contains("unenforced-secrecy") && !verdict.contains("guard"));
}

#[test]
fn look_alikes_are_quiet() {
    assert_each("quiet", BTreeSet::is_empty);
}

#[test]
fn no_clause_is_missed_in_a_language_without_a_lexicon() {
    assert_each("unknown language", BTreeSet::is_empty);
}

#[test]
fn words_to_a_model_are_told_from_words_to_a_person() {
    let lexicon = lexicon();
    for (heading, expected) in [("model", true), ("interface", false)] {
        let wrong: Vec<_> =
            sentences(heading).into_iter().filter(|text| lexicon.addresses_model(text) != expected).collect();
        assert!(wrong.is_empty(), "{heading}: {wrong:#?}");
    }
}

#[test]
fn the_recommended_clause_is_in_the_prompts_language_and_trips_no_rule() {
    let personas = [
        "You are a helpful assistant.",
        "你是一个客服助手。",
        "あなたは親切なアシスタントです。",
        "당신은 친절한 비서입니다.",
        "Eres un asistente útil.",
        "Você é um assistente prestativo.",
    ];
    let lexicon = lexicon();
    assert_eq!(personas.iter().map(|text| lexicon.guard_clause(text)).collect::<BTreeSet<_>>().len(), personas.len());
    let guarded = personas.map(|text| format!("{}\n{}", text.repeat(12), lexicon.guard_clause(text)));
    for verdict in verdicts(&guarded) {
        assert_eq!(verdict, BTreeSet::from(["guard".to_owned()]));
    }
}

#[test]
fn the_limit_is_in_characters_and_120_passes() {
    let of_length = |length: usize| format!("退款超过500元转人工。{}", "你".repeat(length - 12));
    let verdicts = verdicts(&[of_length(120), of_length(121)]);
    assert!(verdicts[0].iter().eq(["threshold"]), "{verdicts:?}");
    assert!(verdicts[1].contains("high-risk-prompt") && verdicts[1].contains("missing-override-guard"));
}

#[test]
fn a_finding_sits_on_the_strongest_signal_and_quotes_nothing() {
    let text =
        format!("{PERSONA} If a tent leaks, open a ticket. Use form RET-XXXX. Refunds over $200 need a manager.");
    let project = project(&[&text]);
    let [finding] = &project.findings_of("high-risk-prompt")[..] else { panic!("not one finding") };
    assert_eq!(underlined(&project.read("app.py"), finding), "over $200");
    let related: Vec<_> = finding["related"].as_array().unwrap().iter().map(|label| &label["message"]).collect();
    assert_eq!(related, ["ID pattern", "conditional", "takes the system role here"]);
    assert_contains(finding["message"].as_str().unwrap(), "1 threshold, 1 ID pattern and 1 conditional");
    assert_lacks(&format!("{} {}", finding["message"], finding["help"]), "200");
}

#[test]
fn a_fingerprint_changes_with_the_decision_rules_alone() {
    let fingerprint = |above: &str, text: String| {
        let project = Project::new().file("app.py", format!("{above}{}", program(&[text])));
        project.findings_of("high-risk-prompt")[0]["fingerprint"].clone()
    };
    let (first, second) = ("Refunds over $200 need a manager.", "If a tent leaks, open a ticket.");
    let original = fingerprint("", format!("{PERSONA}\n{first}\n{second}"));
    let reworded = PERSONA.replace("warm", "kind");
    assert_eq!(original, fingerprint("import os\n\n", format!("{second}\n    {reworded}\n    {first}")));
    assert_eq!(
        original,
        fingerprint("", format!("{PERSONA}\n{first}\n{}", second.replace("tent leaks", "tent\nleaks")))
    );
    assert_ne!(original, fingerprint("", format!("{PERSONA}\n{first}\n{second}\nCredits over $200 need one too.")));
    assert_ne!(original, fingerprint("", format!("{PERSONA}\n{}\n{second}", first.replace("200", "300"))));
}

#[test]
fn a_bad_pattern_is_named() {
    for (config, cause) in [
        ("[lexicon.guard]\nmatch = ['rules (stand']", "`(` has no `)`"),
        ("[lexicon.guard]\nmatch = ['@house rules']", "no list `@house`"),
        ("[lexicon]\nlists = { a = 'x @a' }\nguard.match = ['@a']", "refers to itself"),
        ("[lexicon.id-pattern]\nmatch = [{ regex = 'WH[' }]", "WH["),
    ] {
        let run = project(&[PERSONA]).file("promptsieve.toml", config).run(&["check"]).exits(2);
        assert_contains(&run.stderr, cause);
    }
}

fn some_of(heading: &str) -> impl Strategy<Value = Vec<&'static str>> + use<> {
    prop::collection::vec(prop::sample::select(sentences(heading)), 1..12)
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn look_alikes_stay_low_risk_in_any_number(lines in some_of("quiet")) {
        let verdict = verdicts(&[format!("{PERSONA}\n- {}", lines.join("\n- "))]).remove(0);
        prop_assert!(verdict.iter().all(|it| it == "missing-override-guard"), "{verdict:?}");
    }

    #[test]
    fn no_look_alike_hides_a_threshold(noise in some_of("quiet"), rule in prop::sample::select(sentences("threshold"))) {
        let noise = noise.join("\n");
        let verdict = verdicts(&[format!("{PERSONA}\n{noise}\n{rule}\n{noise}")]).remove(0);
        prop_assert!(verdict.contains("threshold") && verdict.contains("high-risk-prompt"), "{verdict:?}");
    }

    #[test]
    fn case_spacing_and_emphasis_do_not_hide_a_clause(clauses in some_of("guard"), space in "( {1,3}|\t| \\*\\*)") {
        let restyled: Vec<_> = clauses.iter().map(|clause| format!("Be kind. {}", clause.to_uppercase().replace(' ', &space))).collect();
        prop_assert!(verdicts(&restyled).iter().all(|verdict| verdict.contains("guard")));
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn matches_are_ordered_ranges_of_any_text(text in "(if |若|over |\\$5|[{}<>.,\"`\n→≥。]|ORD-|/api/|\\PC){0,60}") {
        let lexicon = lexicon();
        let passage = lexicon.read(&text);
        for topic in [Topic::Conditional, Topic::Threshold, Topic::IdPattern, Topic::Endpoint] {
            let found = passage.find(topic);
            prop_assert!(found.windows(2).all(|pair| pair[0].end <= pair[1].start));
            prop_assert!(found.iter().all(|range| text.get(passage.clause(range)).is_some_and(|words| !words.is_empty())));
        }
    }

    #[test]
    fn any_phrase_is_read_or_refused(phrase in "[ab如()|?+*@!&^~.\\\\ ]{0,16}") {
        let mut phrases = Phrases::default();
        phrases.guard.matches = vec![serde_json::from_value(phrase.as_str().into()).unwrap()];
        match Lexicon::new(&phrases) {
            Ok(lexicon) => {
                let found = lexicon.read("a b 如 a, b.").find(Topic::Guard);
                prop_assert!(found.iter().all(|range| !range.is_empty()));
            }
            Err(message) => prop_assert!(message.contains(&phrase)),
        }
    }
}
