//! Names that say that a value is a credential.

use std::collections::BTreeSet;

use compact_str::CompactString;
use serde::Deserialize;

use super::DATA;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Names {
    passwords: Vec<String>,
    keys: Vec<String>,
    vague: Vec<String>,
    harmless: Vec<String>,
    endings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Named {
    Password,
    Key,
    Vague,
}

impl Names {
    /// The last word of every name.
    pub fn last_words(&self) -> BTreeSet<&str> {
        let names = self.passwords.iter().chain(&self.keys).chain(&self.vague);
        names.filter_map(|name| name.rsplit(' ').next()).collect()
    }

    /// What a name, given as its words, says of its value.
    pub fn judge(&self, mut words: &[CompactString]) -> Option<Named> {
        while let [rest @ .., last] = words
            && (has(&self.endings, last) || last.parse::<u8>().is_ok())
        {
            words = rest;
        }
        let last = words.last()?.as_str();
        let (is_unspaced, pair) = (!last.is_ascii(), words[words.len().saturating_sub(2)..].join(" "));
        let ends_with =
            |name: &String| if is_unspaced { last.ends_with(name.as_str()) } else { name == last || *name == pair };
        let lists = [(&self.passwords, Named::Password), (&self.keys, Named::Key), (&self.vague, Named::Vague)];
        lists.into_iter().find(|(names, _)| names.iter().any(ends_with)).map(|(_, named)| named)
    }

    pub fn is_harmless(&self, words: &[CompactString]) -> bool {
        words.iter().any(|word| has(&self.harmless, word))
    }
}

fn has(list: &[String], word: &str) -> bool {
    list.iter().any(|listed| listed == word)
}

/// Whether a variable, field or setting of this name holds a credential.
pub fn is_secret_name(name: &str) -> bool {
    let names = &DATA.names;
    let words = words_of(name);
    // A bare `token` is as often a piece of text, and `PWD` is the working directory.
    let is_vague = matches!(&words[..], [only] if has(&names.vague, only) && (name == "PWD" || only == name));
    !is_vague && !names.is_harmless(&words) && matches!(names.judge(&words), Some(Named::Password | Named::Key))
}

/// The words of `snake_case`, `camelCase` or prose, in lower case.
pub fn words_of(name: &str) -> Vec<CompactString> {
    let (mut words, mut previous) = (Vec::<CompactString>::new(), ' ');
    for (at, character) in name.char_indices() {
        let previous = std::mem::replace(&mut previous, character);
        let lower_follows = || name.as_bytes().get(at + 1).is_some_and(u8::is_ascii_lowercase);
        let begins_word = (character.is_ascii_uppercase() && (!previous.is_ascii_uppercase() || lower_follows()))
            || character.is_ascii() != previous.is_ascii()
            || !previous.is_alphanumeric();
        if character.is_alphanumeric() {
            words.extend(begins_word.then(CompactString::default));
            words.last_mut().into_iter().for_each(|word| word.push(character.to_ascii_lowercase()));
        }
    }
    words
}
