//! What names, keys and roles mean in any SDK, from `rules/names.toml`.

mod mentions;

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use serde::Deserialize;

use crate::source::words::{self, Word};

pub use mentions::{Mention, Quoted};

/// Names that are equal but for letter case and separators count as the same.
#[derive(Debug, Deserialize)]
#[serde(from = "Vec<String>")]
pub struct NameSet(Vec<Word>);

impl From<Vec<String>> for NameSet {
    fn from(names: Vec<String>) -> NameSet {
        NameSet(names.iter().map(|name| Word::of(name)).collect())
    }
}

impl NameSet {
    pub fn has(&self, name: &str) -> bool {
        self.0.contains(&Word::of(name))
    }

    /// Whether one of the words that the name is made of is in the set.
    pub fn in_name(&self, name: &str) -> bool {
        words::pieces(name).any(|word| self.has(word))
    }

    pub fn words(&self) -> &[Word] {
        &self.0
    }
}

/// Each field is described in `rules/names.toml`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Names {
    system_words: Vec<String>,
    system_roles: NameSet,
    pub user_roles: NameSet,
    role_words: NameSet,
    pub unwrapping_names: NameSet,
    pub enum_words: NameSet,
    pub held_value_keys: NameSet,
    pub size_keys: NameSet,
    pub role_keys: NameSet,
    pub content_keys: NameSet,
    pub conversation_names: NameSet,
    pub label_keys: NameSet,
    pub default_keys: NameSet,
    turn_marks: Vec<String>,
    pub notice_keys: NameSet,
    pub notice_words: NameSet,
    pub model_words: NameSet,
    pub request_keys: NameSet,
    pub model_keys: NameSet,
    pub prompt_words: NameSet,
    pub template_words: NameSet,
    pub config_words: NameSet,
    pub text_types: NameSet,
    text_words: NameSet,
    other_systems: NameSet,
    not_text_words: NameSet,
    stand_in_words: NameSet,
    pub selector_words: NameSet,
    pub sample_words: Vec<String>,
    pub prompt_folder: String,
    report_words: NameSet,
    doc_folders: NameSet,
    pub fixed_types: NameSet,
    pub constraints: NameSet,
    pub context_parameters: NameSet,
    pub request_objects: NameSet,
    pub server_fields: NameSet,
    pub operator_words: NameSet,
    pub markup_keys: NameSet,
    pub other_roles: NameSet,
    pub prefix_tests: NameSet,
    pub interpreters: NameSet,
    pub evaluation_keys: NameSet,
    pub tool_keys: NameSet,
    pub description_keys: NameSet,
    pub schema_keys: NameSet,
    pub agent_words: NameSet,
    pub safeguard_keys: NameSet,
    pub off_values: NameSet,
    pub escape_words: NameSet,
    pub filtering_calls: NameSet,
    pub membership_methods: NameSet,
    pub numbering_calls: NameSet,
    pub matching_calls: NameSet,
    pub open_patterns: Vec<String>,
    pub replacing_calls: NameSet,
    pub graph_words: NameSet,
    pub id_words: NameSet,
    pub check_words: NameSet,
    pub message_words: NameSet,
    pub fence_marks: Vec<String>,
    pub shell_flags: Vec<String>,
}

pub static NAMES: LazyLock<Names> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../rules/names.toml")).expect("the built-in names are checked by every test")
});

static SYSTEM_WORDS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let spellings = NAMES.system_words.iter().flat_map(|word| {
        let (first, rest) = word.split_at(1);
        [word.clone(), word.to_uppercase(), first.to_uppercase() + rest]
    });
    let mut builder = AhoCorasick::builder();
    builder.match_kind(aho_corasick::MatchKind::LeftmostFirst).build(spellings).expect("a few short words")
});

impl Names {
    fn is_system_word(&self, word: &str) -> bool {
        self.system_words.iter().any(|system| system == word)
    }

    /// Whether a name stands for the system role. Unless it is a member, as in `Role.System`, the
    /// bare word must be in capitals.
    pub fn is_role_constant(&self, name: &str, is_member: bool) -> bool {
        self.is_system_role(name) && (is_member || !self.system_roles.has(name) || name == name.to_uppercase())
    }

    pub fn is_system_role(&self, name: &str) -> bool {
        self.is_role_among(name, &self.system_roles)
    }

    pub fn is_role_among(&self, name: &str, roles: &NameSet) -> bool {
        name.len() <= 80
            && !name.contains(' ')
            && roles.in_name(name)
            && (words::pieces(name).count() == 1 || self.role_words.in_name(name))
    }

    /// Whether a name says that it holds a system prompt.
    pub fn says_system_prompt(&self, name: &str) -> bool {
        if !SYSTEM_WORDS.is_match(name) || name.contains(' ') {
            return false;
        }
        let words = words::split(name);
        let word = |index: Option<usize>| index.and_then(|index| words.get(index)).map_or("", String::as_str);
        let says_so = |(index, own): (usize, &String)| {
            let (before, after) = (word(index.checked_sub(1)), word(Some(index + 1)));
            if !self.is_system_word(own) {
                let mut endings = self.system_words.iter().filter_map(|system| own.strip_prefix(system.as_str()));
                return endings.any(|ending| self.text_words.has(ending));
            }
            let is_constant = after.is_empty() && name.ends_with("SYSTEM");
            let near_prompt = words.iter().any(|word| self.prompt_words.has(word));
            let ends_name = self.text_words.has(after) && words.len() <= index + 3;
            !self.other_systems.has(before) && (ends_name || near_prompt || is_constant)
        };
        words.iter().enumerate().any(says_so)
            && !self.not_text_words.has(word(words.len().checked_sub(1)))
            && !words.iter().any(|word| self.stand_in_words.has(word))
    }

    /// The same for the name of a file or folder, where `BILLING_SYSTEM` is a document and no constant.
    pub fn titles_system_prompt(&self, name: &str) -> bool {
        self.says_system_prompt(name)
            && words::split(name).split_last().is_some_and(|(last, before)| {
                let is_subject = self.is_system_word(last) && !before.is_empty() && !self.prompt_words.in_name(name);
                !is_subject && !self.report_words.has(last)
            })
    }

    /// The same for a text such as `--system-prompt` or `System prompt`.
    pub fn labels_system_prompt(&self, text: &str) -> bool {
        let is_spaced_label = || {
            let rest = SYSTEM_WORDS.find(text).filter(|found| found.start() == 0).map(|found| &text[found.end()..]);
            rest.is_some_and(|rest| self.continues_label(rest) && rest.split_whitespace().count() == 1)
        };
        text.len() <= 80 && (self.says_system_prompt(text) || is_spaced_label())
    }

    fn continues_label(&self, rest: &str) -> bool {
        rest.strip_prefix(' ').is_some_and(|rest| self.text_words.has(&rest[words::identifier_at(rest, 0)]))
    }

    /// Whether a text opens with a system turn in a model's raw chat format, and does not just quote one.
    pub fn has_system_turn(&self, text: &str) -> bool {
        let text = text.trim_start();
        text.starts_with(['<', '['])
            && SYSTEM_WORDS.find(text).is_some_and(|found| self.ends_in_turn_mark(&text[..found.start()]))
    }

    fn ends_in_turn_mark(&self, text: &str) -> bool {
        self.turn_marks.iter().any(|mark| text.ends_with(mark))
    }

    pub fn is_in_docs(&self, path: &str) -> bool {
        path.rsplit('/').skip(1).any(|folder| self.doc_folders.has(folder))
    }

    /// Whether a key is just the word for the system role.
    pub fn is_system_key(&self, key: &str) -> bool {
        key.eq_ignore_ascii_case(&self.system_words[0])
    }
}
