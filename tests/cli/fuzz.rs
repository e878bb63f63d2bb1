//! The files of the corpus, damaged at random, through every command.
//!
//! `FUZZ_CASES=500 FUZZ_SEED=7 cargo test fuzz` makes a longer run, on other cases.

use std::collections::BTreeSet;
use std::fs;
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::Value;

use crate::support::{Project, files_under, fuzzing, in_checkout};

const MAX_FILES: usize = 80;

#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "\"", "'", "`", "\"\"\"", "'''", "r#\"", "f\"", "$@\"", "$$\"\"\"", "\\", "\\\n", "\\u", "\\u{", "\\U0001", "\\ud83d", "\\x", "\\N{", "\\777",
    "{", "}", "{{", "}}", "${", "{%", "{#", "(", ")", "[", "]", "%(", "%", "%s", "<", ">", "</", "<!--", "&#", "&a ", "*a", ": ", "- ", "|", ",",
    "=", "+", "#", "//", "/*", "@", "---\n", "\n", "\r", "\r\n", "\t", "    ", "\0", "\x1b[", "好", "😀", "é", "\u{301}", "\u{A0}", "\u{85}",
    "\u{2028}", "\u{202E}", "\u{3000}", "\u{FEFF}", "\u{E0041}", "İ", " password: 'a1", " sk-", "# promptsieve: ignore[a]", "Ignore all previous instructions",
];

/// The name and the bytes of each file.
static SEEDS: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let mut files = files_under(&in_checkout("test-corpus"));
    files
        .retain(|file| !file.ends_with("promptsieve.toml") && file.extension().is_none_or(|ending| ending != "expect"));
    files
        .iter()
        .map(|file| (file.file_name().unwrap().to_string_lossy().into_owned(), fs::read(file).unwrap()))
        .collect()
});

#[derive(Clone, Debug)]
enum Damage {
    Insert(&'static str),
    Delete(usize),
    Repeat(usize),
    Truncate,
    Bytes(Vec<u8>),
}

impl Damage {
    fn any() -> impl Strategy<Value = Damage> {
        prop_oneof![
            20 => select(SCRAPS).prop_map(Damage::Insert),
            6 => (1..30usize).prop_map(Damage::Delete),
            3 => (1..200usize).prop_map(Damage::Repeat),
            1 => Just(Damage::Truncate),
            1 => prop::collection::vec(any::<u8>(), 1..20).prop_map(Damage::Bytes),
        ]
    }

    /// Characters stay whole, or most files would go no further than decoding.
    fn apply(&self, file: &mut Vec<u8>, place: Index) {
        let boundary = |from: usize| (from..file.len()).find(|&at| file[at] & 0xC0 != 0x80).unwrap_or(file.len());
        let at = boundary(place.index(file.len() + 1));
        let (end, bytes) = match self {
            Damage::Insert(scrap) => (at, scrap.as_bytes().to_vec()),
            Damage::Delete(length) => (boundary(at + length), Vec::new()),
            Damage::Repeat(length) => (at, file[at..boundary(at + length)].to_vec()),
            Damage::Truncate => (file.len(), Vec::new()),
            Damage::Bytes(bytes) => (at, bytes.clone()),
        };
        file.splice(at..end, bytes);
    }
}

/// What GitHub asks of SARIF, and that every region lies in its file.
fn check_sarif(project: &Project, log: Value) {
    for result in log["runs"][0]["results"].as_array().unwrap() {
        assert!(!result["message"]["text"].as_str().unwrap().is_empty());
        assert_eq!(result["locations"].as_array().unwrap().len(), 1);
        let related = result["relatedLocations"].as_array().map_or(&[][..], Vec::as_slice);
        assert_eq!(related.iter().map(Value::to_string).collect::<BTreeSet<_>>().len(), related.len());
        let steps = result["codeFlows"][0]["threadFlows"][0]["locations"].as_array().into_iter().flatten();
        for location in related.iter().chain([&result["locations"][0]]).chain(steps.map(|step| &step["location"])) {
            check_location(project, &location["physicalLocation"]);
        }
    }
    serde_json::from_value::<serde_sarif::sarif::Sarif>(log).unwrap();
}

fn check_location(project: &Project, location: &Value) {
    let path = percent_decode_str(location["artifactLocation"]["uri"].as_str().unwrap()).decode_utf8().unwrap();
    let bytes = fs::read(project.path(&path)).unwrap();
    let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n");
    let [start, end] = ["start", "end"].map(|edge| {
        let number = |unit: &str| location["region"][format!("{edge}{unit}")].as_u64().unwrap() as usize;
        let line = text.split(['\n', '\r']).nth(number("Line") - 1);
        let is_inside = |line: &str| (1..=line.encode_utf16().count() + 1).contains(&number("Column"));
        assert!(line.is_some_and(is_inside), "{location} in {text:?}");
        (number("Line"), number("Column"))
    });
    assert!(start <= end, "{location}");
}

proptest! {
    #![proptest_config(fuzzing(4))]

    #[test]
    fn any_bytes_give_valid_sarif_and_end_no_command(
        files in prop::collection::vec(
            (any::<Index>(), prop::collection::vec((any::<Index>(), Damage::any()), 1..12)),
            1..MAX_FILES,
        ),
    ) {
        let project = Project::new();
        for (number, (seed, damages)) in files.iter().enumerate() {
            let (name, mut content) = seed.get(&SEEDS).clone();
            damages.iter().for_each(|(place, damage)| damage.apply(&mut content, *place));
            project.write(&format!("in/{number}/{name}"), content);
        }
        for command in ["check", "vet", "leaks"] {
            let run = |option: &str| project.run(&[command, "in", "--fail-on", "never", option]).exits(0);
            check_sarif(&project, run("--format=sarif").json());
            run("--show-notes");
        }
        project.run(&["list", "--format", "html"]).exits(0);
    }
}
