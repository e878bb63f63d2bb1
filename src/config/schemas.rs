use schemars::JsonSchema;
use serde::Deserialize;

use super::FilePattern;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct SchemaEntry {
    /// The files to check, as `.gitignore` patterns.
    pub files: Vec<FilePattern>,
    /// The path of the schema.
    pub schema: String,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct ContextConfig {
    /// The path of the schema.
    pub schema: String,
    /// The files that hold a context object, as `.gitignore` patterns.
    #[serde(default)]
    pub files: Vec<FilePattern>,
    /// The most bytes that a context object may take as compact JSON.
    pub max_bytes: Option<usize>,
    /// Calls that are handed a context object: the callee, then the argument's position or keyword,
    /// as in `send_context(0)` or `client.ask(context)`.
    #[serde(default)]
    pub calls: Vec<String>,
}
