use crate::source::Location;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }
}

/// A place, and a few words on what it shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub location: Location,
    pub message: String,
}

impl Label {
    pub fn new(location: Location, message: impl Into<String>) -> Label {
        Label { location, message: message.into() }
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    /// Quotes no prompt text.
    pub message: String,
    pub help: String,
    /// The offending words.
    pub primary: Label,
    pub related: Vec<Label>,
    /// From source to sink.
    pub trace: Vec<Label>,
    /// A comment at any of these suppresses the finding, and naming any of their files shows it.
    pub places: Vec<Location>,
    /// What the finding is about, free of positions. A change to it makes a new finding. Never shown.
    /// Where a finding objects to several things, each has a line, so that a baseline allows for fewer.
    pub identity: String,
    /// A hash of the rule, path and identity, set once all findings are known.
    pub fingerprint: String,
}

impl Finding {
    /// A finding whose only place, and whose identity, is the text that it underlines.
    pub fn new(
        rule: &'static str,
        severity: Severity,
        primary: Label,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Finding {
        Finding {
            rule,
            severity,
            message: message.into(),
            help: help.into(),
            related: Vec::new(),
            trace: Vec::new(),
            places: vec![primary.location.clone()],
            identity: primary.location.text().to_owned(),
            fingerprint: String::new(),
            primary,
        }
    }

    /// Whether both are flows of one rule to one place. One of them is enough to report.
    pub fn ends_like(&self, other: &Finding) -> bool {
        !self.trace.is_empty() && (self.rule, &self.primary.location) == (other.rule, &other.primary.location)
    }

    /// The offending words, then the steps of the trace.
    pub fn locations(&self) -> impl Iterator<Item = &Location> {
        std::iter::once(&self.primary).chain(&self.trace).map(|label| &label.location)
    }
}
