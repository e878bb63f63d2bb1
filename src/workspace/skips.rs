//! What is left out unless it is named. `docs/configuration.md` lists the same.

use super::SkipReason;
use crate::source::paths;

const DEPENDENCY_FOLDERS: &[&str] = &[
    "node_modules",
    "bower_components",
    "vendor",
    "third_party",
    "site-packages",
    ".venv",
    "venv",
    "__pycache__",
    ".tox",
    ".nox",
    ".eggs",
    ".mypy_cache",
    ".pytest_cache",
    ".ruff_cache",
    ".ipynb_checkpoints",
    ".next",
    "_next",
    ".nuxt",
    ".output",
    ".svelte-kit",
    ".turbo",
    ".vercel",
    ".yarn",
    ".gradle",
    ".terraform",
    "cdk.out",
];
/// Under `src`, these are the project's own packages.
const BUILD_FOLDERS: &[&str] = &["build", "dist", "out", "target", "obj", "coverage"];
const TEST_FOLDERS: &[&str] =
    &["test", "tests", "__tests__", "__mocks__", "fixtures", "__fixtures__", "testdata", "e2e"];
const LOCK_FILES: &[&str] = &["package-lock.json", "pnpm-lock.yaml", "npm-shrinkwrap.json", "packages.lock.json"];
const UNSUPPORTED_LANGUAGES: &[&str] = &[
    "rb", "php", "kt", "kts", "swift", "scala", "dart", "c", "cc", "cpp", "m", "mm", "ex", "exs", "lua", "pl", "r",
    "jl", "clj", "hs", "fs", "vb", "groovy", "zig", "sh", "ps1",
];

pub fn of_folder(path: &str, include_tests: bool) -> Option<SkipReason> {
    let name = paths::name_of(path).to_ascii_lowercase();
    let under_sources = path.split('/').any(|folder| folder == "src");
    if DEPENDENCY_FOLDERS.contains(&&*name) || (BUILD_FOLDERS.contains(&&*name) && !under_sources) {
        return Some(SkipReason::Dependency);
    }
    let is_test =
        TEST_FOLDERS.contains(&&*name) || [".tests", ".test", ".unittests"].iter().any(|end| name.ends_with(end));
    (is_test && !include_tests).then_some(SkipReason::Test)
}

pub fn of_file(path: &str, include_tests: bool) -> Option<SkipReason> {
    let (stem, extension) = (paths::stem_of(path), paths::extension_of(path));
    let lower = stem.to_ascii_lowercase();
    if lower.ends_with(".min") {
        return Some(SkipReason::Minified);
    }
    if LOCK_FILES.contains(&paths::name_of(path)) {
        return Some(SkipReason::LockFile);
    }
    let is_test = match extension.as_str() {
        "py" => lower.starts_with("test_") || lower.ends_with("_test") || lower == "conftest" || lower == "tests",
        "go" | "rs" => lower.ends_with("_test") || lower == "tests" || lower.ends_with("_tests"),
        "java" | "cs" => stem.ends_with("Test") || stem.ends_with("Tests"),
        _ => {
            [".test", ".vitest"].iter().any(|end| lower.ends_with(end))
                || lower.ends_with(".spec") && !matches!(&*extension, "json" | "yaml" | "yml" | "md")
        }
    };
    (is_test && !include_tests).then_some(SkipReason::Test)
}

pub fn is_unsupported_language(path: &str) -> bool {
    UNSUPPORTED_LANGUAGES.contains(&paths::extension_of(path).as_str())
}

/// Long lines alone are no sign, since prompts have them. Long lines that are dense with code are.
pub fn is_minified(text: &str) -> bool {
    let count = |wanted: fn(&u8) -> bool| text.bytes().filter(wanted).count();
    text.len() > 8 << 10
        && memchr::memchr_iter(b'\n', text.as_bytes()).count() < text.len() / 400
        && count(|byte| matches!(byte, b'(' | b'{' | b';' | b'=')) > text.len() / 25
        && count(|byte| *byte == b' ') < text.len() / 12
}
