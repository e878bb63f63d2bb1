//! Each rule's page and metadata, from `rules/pages/`.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, nearest};
use crate::rules::Severity;

#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all(deserialize = "kebab-case"))]
pub struct Page {
    #[serde(skip_deserializing)]
    pub id: &'static str,
    pub summary: String,
    /// The highest severity that the rule gives.
    pub severity: Severity,
    /// From "0.1" to "10.0", for a security rule.
    pub security_severity: Option<String>,
    pub precision: String,
    #[serde(default)]
    pub tags: Vec<String>,
    /// Markdown, with headings from the second level down.
    #[serde(skip_deserializing)]
    pub body: String,
}

impl Page {
    /// The first paragraph, on one line.
    pub fn description(&self) -> String {
        self.body.lines().take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
    }

    /// The whole page as Markdown.
    pub fn markdown(&self) -> String {
        format!(
            "# {}\n\n{} Default severity: up to {}.\n\n{}\n",
            self.id,
            self.summary,
            self.severity.name(),
            self.body
        )
    }
}

static PAGES: LazyLock<Vec<Page>> = LazyLock::new(|| {
    let mut pages: Vec<Page> = super::files_in("pages").map(|(id, text)| parse(id, text)).collect();
    pages.sort_by_key(|page| page.id);
    pages
});

fn parse(id: &'static str, text: &str) -> Page {
    let text = text.replace("\r\n", "\n");
    let parts = text.strip_prefix("+++\n").and_then(|rest| rest.split_once("\n+++\n"));
    let (front_matter, body) = parts.unwrap_or_else(|| panic!("the page of {id} has no front matter"));
    let page: Page = toml::from_str(front_matter).unwrap_or_else(|error| panic!("the page of {id}: {error}"));
    Page { id, body: body.trim().to_owned(), ..page }
}

/// In order of id.
pub fn all() -> &'static [Page] {
    &PAGES
}

/// The error suggests the nearest rule.
pub fn named(id: &str) -> Result<&'static Page> {
    all().iter().find(|page| page.id == id).ok_or_else(|| {
        Error(match nearest(id, all().iter().map(|page| page.id)) {
            Some(near) => format!("unknown rule `{id}`; did you mean `{near}`?"),
            None => format!("unknown rule `{id}`; `promptsieve rules` lists them"),
        })
    })
}
