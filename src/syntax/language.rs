use crate::source::paths;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    Python,
    JavaScript,
    TypeScript,
    Tsx,
    Rust,
    Go,
    Java,
    CSharp,
}

/// Languages whose files can import one another. TypeScript counts as JavaScript.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    Python,
    JavaScript,
    Rust,
    Go,
    Java,
    CSharp,
}

/// Where a name may be defined, other than in the file itself, without being imported.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SharedNames {
    Nowhere,
    Folder,
    /// Classes, anywhere in the project.
    Classes,
}

impl Language {
    pub fn of(path: &str) -> Option<Language> {
        Some(match paths::extension_of(path).as_str() {
            "py" | "pyw" => Language::Python,
            "js" | "jsx" | "mjs" | "cjs" => Language::JavaScript,
            "ts" | "mts" | "cts" => Language::TypeScript,
            "tsx" => Language::Tsx,
            "rs" => Language::Rust,
            "go" => Language::Go,
            "java" => Language::Java,
            "cs" | "csx" => Language::CSharp,
            _ => return None,
        })
    }

    pub fn family(self) -> Family {
        match self {
            Language::Python => Family::Python,
            Language::JavaScript | Language::TypeScript | Language::Tsx => Family::JavaScript,
            Language::Rust => Family::Rust,
            Language::Go => Family::Go,
            Language::Java => Family::Java,
            Language::CSharp => Family::CSharp,
        }
    }

    pub fn runs_in_browser(self) -> bool {
        matches!(self, Language::JavaScript | Language::TypeScript | Language::Tsx)
    }

    /// Whether a call must pass every parameter that has no default.
    pub fn checks_arity(self) -> bool {
        !self.runs_in_browser()
    }

    /// Whether the code may pass on names that it does not spell out, as `export *` does.
    pub fn may_have_wildcard(self, code: &str) -> bool {
        let mut before_stars =
            memchr::memchr_iter(b'*', code.as_bytes()).map(|at| code.as_bytes()[..at].trim_ascii_end());
        match self {
            Language::Python => before_stars.any(|before| before.ends_with(b"import")),
            Language::JavaScript | Language::TypeScript | Language::Tsx => {
                before_stars.any(|before| before.ends_with(b"export"))
            }
            Language::Rust => before_stars.any(|before| matches!(before, [.., b':' | b',' | b'{'])),
            Language::Go | Language::Java | Language::CSharp => false,
        }
    }

    /// The keyword that stands just before the name of every function that is defined.
    pub fn definition_keyword(self) -> Option<&'static str> {
        match self {
            Language::Python => Some("def"),
            Language::Rust => Some("fn"),
            _ => None,
        }
    }

    /// The keywords after which base classes are named, and the text before which they all are.
    pub fn base_clause(self) -> (&'static [&'static str], &'static str) {
        match self {
            Language::Python => (&["class"], ":\n"),
            Language::Rust => (&["impl"], "{"),
            Language::Go => (&["struct", "interface"], "\n}"),
            Language::CSharp => (&["class", "struct", "record", "interface"], "{"),
            _ => (&["extends", "implements"], "{"),
        }
    }

    /// Whether that clause holds the name of the class itself, and only classes are called with a capital.
    pub fn marks_class_names(self) -> bool {
        self == Language::Python
    }

    /// Whether a name from another file is used bare only after an import has spelt it out.
    pub fn lists_imports(self) -> bool {
        self == Language::Python
    }

    /// Whether a loop over a table is given its keys.
    pub fn loops_over_keys(self) -> bool {
        self == Language::Python
    }

    /// Whether a path may start with the name of a package that nothing imports.
    pub fn has_bare_modules(self) -> bool {
        self == Language::Rust
    }

    /// Whether code may write to the variable or field whose name ends where `rest` starts.
    pub fn may_write(self, before: &str, rest: &str) -> bool {
        match self {
            Language::Python => super::code::python_writes(before, rest),
            Language::Rust => !super::code::RUST_METHODS.only_reads(rest),
            Language::JavaScript | Language::TypeScript | Language::Tsx => {
                !super::code::JAVASCRIPT_METHODS.only_reads(rest)
            }
            Language::Go | Language::Java | Language::CSharp => true,
        }
    }

    /// Whether a method names the members of its class with no `this`.
    pub fn has_implicit_this(self) -> bool {
        matches!(self, Language::Java | Language::CSharp)
    }

    /// Whether the methods of one class may be spread over the files of a folder.
    pub fn splits_classes(self) -> bool {
        matches!(self, Language::Go | Language::Rust | Language::CSharp)
    }

    /// The field that a method reads, by convention, if the method is generated or inherited.
    pub fn field_read_by(self, method: &str) -> Option<String> {
        (self == Language::Java).then(|| accessed_field(method, "get").unwrap_or_else(|| method.to_owned()))
    }

    pub fn shared_names(self) -> SharedNames {
        match self {
            Language::Go => SharedNames::Folder,
            Language::Java | Language::CSharp => SharedNames::Classes,
            _ => SharedNames::Nowhere,
        }
    }

    /// What stands between a module and a module inside it, where one can be reached through the other.
    pub fn submodule_separator(self) -> Option<&'static str> {
        match self {
            Language::Python => Some("."),
            Language::Rust => Some("::"),
            _ => None,
        }
    }
}

/// The field that a bean accessor such as `setRole` stands for.
pub(super) fn accessed_field(method: &str, prefix: &str) -> Option<String> {
    let name = method.strip_prefix(prefix).filter(|name| name.starts_with(|c: char| c.is_ascii_uppercase()))?;
    Some(name[..1].to_ascii_lowercase() + &name[1..])
}
