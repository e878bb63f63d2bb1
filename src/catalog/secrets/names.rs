//! Names that say that a value is a credential.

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
    pub fn last_words(&self) -> Vec<&str> {
        let names = self.passwords.iter().chain(&self.keys).chain(&self.vague);
        names.filter_map(|name| name.rsplit(' ').next()).collect()
    }

    /// What a name, given as its words, says of its value.
    pub fn judge(&self, mut words: &[String]) -> Option<Named> {
        while let [rest @ .., last] = words
            && (self.endings.contains(last) || last.parse::<u8>().is_ok())
        {
            words = rest;
        }
        let is_unspaced = words.last().is_some_and(|last| !last.is_ascii());
        let ends_with = |name: &String| match words {
            [.., last] if is_unspaced => last.ends_with(name),
            [.., last] if last == name => true,
            [.., first, last] => name.strip_suffix(last).and_then(|rest| rest.strip_suffix(' ')) == Some(first),
            _ => false,
        };
        let lists = [(&self.passwords, Named::Password), (&self.keys, Named::Key), (&self.vague, Named::Vague)];
        lists.into_iter().find(|(names, _)| names.iter().any(ends_with)).map(|(_, named)| named)
    }

    pub fn is_harmless(&self, words: &[String]) -> bool {
        words.iter().any(|word| self.harmless.contains(word))
    }
}

/// Whether a variable, field or setting of this name holds a credential.
pub fn is_secret_name(name: &str) -> bool {
    let names = &DATA.names;
    let words = words_of(name);
    // A bare `token` is as often a piece of text, and `PWD` is the working directory.
    let is_vague = matches!(&words[..], [only] if names.vague.contains(only) && (name == "PWD" || name == only));
    !is_vague && !names.is_harmless(&words) && matches!(names.judge(&words), Some(Named::Password | Named::Key))
}

/// The words of `snake_case`, `camelCase` or prose, in lower case.
pub fn words_of(name: &str) -> Vec<String> {
    let characters: Vec<char> = name.chars().collect();
    let mut words = vec![String::new()];
    for (index, &character) in characters.iter().enumerate() {
        let previous = index.checked_sub(1).map_or(' ', |index| characters[index]);
        let lower_follows = characters.get(index + 1).is_some_and(char::is_ascii_lowercase);
        let begins_word = (character.is_ascii_uppercase() && (!previous.is_ascii_uppercase() || lower_follows))
            || character.is_ascii() != previous.is_ascii()
            || !previous.is_alphanumeric();
        if begins_word {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| character.is_alphanumeric()) {
            word.push(character.to_ascii_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}
