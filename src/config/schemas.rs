use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct SchemaEntry {
    /// Globs of the files to check.
    pub files: Vec<String>,
    /// The path of the schema.
    pub schema: String,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct ContextConfig {
    /// The path of the schema.
    pub schema: String,
    /// Globs of the files that hold a context object.
    #[serde(default)]
    pub files: Vec<String>,
    /// The most bytes that a context object may take as compact JSON.
    pub max_bytes: Option<usize>,
}
