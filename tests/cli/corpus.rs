//! Runs each project under `test-corpus/` and compares the results with its `expect:` comments.
//! `test-corpus/README.md` gives the syntax. `CASE=text` runs the cases whose name contains `text`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rayon::prelude::*;
use regex::Regex;
use serde_json::Value;

use crate::support::{Project, Run, files_under, in_checkout};

static COMMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:#|//|/\*|<!--|\{\{!(?:--)?)\s*expect:((?:[ ,=a-z]|-[a-z])*)").unwrap());

/// A prompt, a part or a finding in the output.
struct Seen {
    path: String,
    line: usize,
    /// `prompt`, `part` or a rule.
    name: String,
    /// The risk or the severity.
    grade: String,
    detail: String,
}

impl Seen {
    fn new(place: &Value, name: &str, grade: &Value, detail: &Value) -> Seen {
        Seen {
            path: place["path"].as_str().unwrap().to_owned(),
            line: place["line"].as_u64().unwrap() as usize,
            name: name.to_owned(),
            grade: grade.as_str().unwrap_or_default().to_owned(),
            detail: detail.as_str().unwrap_or_default().chars().take(100).collect(),
        }
    }

    fn is(&self, item: &str) -> bool {
        match item.split_once('=') {
            Some((name, grade)) => self.name == name && self.grade == grade,
            None => self.name == item,
        }
    }
}

/// The items expected from a line of a file on.
type Expectations = BTreeMap<(String, usize), Vec<String>>;

struct Case {
    files: Vec<(String, Vec<u8>)>,
    expectations: Expectations,
}

impl Case {
    fn read(folder: &Path) -> Case {
        let mut case = Case { files: Vec::new(), expectations: Expectations::new() };
        for file in files_under(folder) {
            let path = name_within(folder, &file);
            let content = fs::read(&file).unwrap();
            let text = String::from_utf8_lossy(&content).into_owned();
            if let Some(path) = path.strip_suffix(".expect") {
                for line in text.lines().filter(|line| !line.trim().is_empty()) {
                    let (number, items) = line.split_once(':').expect("a sidecar line reads `LINE: items`");
                    case.expect(path, number.trim().parse().unwrap(), items);
                }
                continue;
            }
            for (index, line) in text.lines().enumerate() {
                if let Some(comment) = COMMENT.captures(line) {
                    case.expect(&path, index + 1, &comment[1]);
                }
            }
            case.files.push((path, content));
        }
        case
    }

    fn expect(&mut self, path: &str, line: usize, items: &str) {
        let items = items.split(',').map(str::trim).filter(|item| *item != "nothing").map(str::to_owned);
        self.expectations.entry((path.to_owned(), line)).or_default().extend(items);
    }

    fn project(&self, save: fn(&[u8]) -> Vec<u8>) -> Project {
        self.files.iter().fold(Project::new(), |project, (path, content)| project.file(path, save(content)))
    }

    fn problems(&self) -> Vec<String> {
        if self.expectations.is_empty() {
            return vec!["has no `expect:` comment".to_owned()];
        }
        let project = self.project(<[u8]>::to_vec);
        let runs = run_both(&project, &[]);
        if let Some(failed) = runs.iter().find(|run| !(0..=1).contains(&run.code)) {
            return vec![format!("exit code {}: {}", failed.code, failed.stderr)];
        }
        let mut problems = self.compare(seen_in(&runs));
        for (change, other_runs) in [
            ("--no-sieve", run_both(&project, &["--no-sieve"])),
            ("--threads 1", run_both(&project, &["--threads", "1"])),
            ("CRLF line ends", run_both(&self.project(with_crlf), &[])),
        ] {
            for (run, other) in runs.iter().zip(&other_runs).filter(|(run, other)| run != other) {
                let lines = run.stdout.lines().zip(other.stdout.lines()).find(|(before, after)| before != after);
                problems.push(format!("the output differs with {change}: {lines:?} {}", other.stderr));
            }
        }
        problems
    }

    fn compare(&self, seen: Vec<Seen>) -> Vec<String> {
        let lists_prompts = self.expectations.values().flatten().any(|item| name_of(item) == "prompt");
        let mut missing = self.expectations.clone();
        let mut problems = Vec::new();
        for seen in seen {
            let region = self.expectations.range((seen.path.clone(), 0)..=(seen.path.clone(), seen.line)).next_back();
            let named_here = region.is_some_and(|(_, items)| items.iter().any(|item| name_of(item) == seen.name));
            if let Some(items) = region.and_then(|(start, _)| missing.get_mut(start)) {
                // An item with a grade is used up first, which leaves a plain one for any other grade.
                let matching = (0..items.len()).filter(|&index| seen.is(&items[index]));
                if let Some(index) = matching.max_by_key(|&index| items[index].len()) {
                    items.remove(index);
                    continue;
                }
            }
            let must_be_expected = match seen.name.as_str() {
                "prompt" => lists_prompts,
                "part" => false,
                _ => seen.grade != "note",
            };
            if must_be_expected || named_here {
                let Seen { path, line, name, grade, detail } = seen;
                problems.push(format!("{path}:{line}: unexpected {name}={grade} {detail:?}"));
            }
        }
        for ((path, line), items) in missing {
            let items = items.iter().filter(|item| !item.starts_with("no "));
            problems.extend(items.map(|item| format!("{path}:{line}: missing {item}")));
        }
        problems
    }
}

fn name_of(item: &str) -> &str {
    item.trim_start_matches("no ").split('=').next().unwrap()
}

fn run_both(project: &Project, options: &[&str]) -> [Run; 2] {
    ["list", "check"].map(|command| project.run(&[&[command, "--format", "json"], options].concat()))
}

fn seen_in([list, check]: &[Run; 2]) -> Vec<Seen> {
    let mut seen = Vec::new();
    let mut parts = BTreeMap::new();
    for prompt in list.items("prompts") {
        seen.push(Seen::new(&prompt, "prompt", &prompt["risk"], &prompt["text"]));
        for part in prompt["parts"].as_array().unwrap() {
            if ["path", "line", "end_line"].iter().any(|key| part[key] != prompt[key]) {
                parts.insert(part.to_string(), Seen::new(part, "part", &Value::Null, &Value::Null));
            }
        }
    }
    seen.extend(parts.into_values());
    for finding in check.items("findings") {
        seen.push(Seen::new(&finding, finding["rule"].as_str().unwrap(), &finding["severity"], &finding["message"]));
    }
    seen
}

fn with_crlf(content: &[u8]) -> Vec<u8> {
    match str::from_utf8(content) {
        Ok(text) if !text.contains(['\r', '\0']) => text.replace('\n', "\r\n").into_bytes(),
        _ => content.to_vec(),
    }
}

fn folders_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().filter(|path| path.is_dir())
}

fn name_within(folder: &Path, path: &Path) -> String {
    path.strip_prefix(folder).unwrap().to_str().unwrap().replace('\\', "/")
}

#[test]
fn every_case_gives_what_it_expects() {
    let corpus = in_checkout("test-corpus");
    let wanted = std::env::var("CASE").unwrap_or_default();
    let cases = folders_in(&corpus).flat_map(|group| folders_in(&group));
    let cases: Vec<PathBuf> = cases.filter(|case| name_within(&corpus, case).contains(&wanted)).collect();
    assert!(!cases.is_empty(), "no case matches {wanted:?}");

    let report = |case: &PathBuf| {
        let name = name_within(&corpus, case);
        Case::read(case).problems().into_iter().map(move |problem| format!("{name}: {problem}"))
    };
    let problems: Vec<String> = cases.par_iter().flat_map_iter(report).collect();
    assert!(problems.is_empty(), "{} problems in {} cases:\n{}", problems.len(), cases.len(), problems.join("\n"));
}
