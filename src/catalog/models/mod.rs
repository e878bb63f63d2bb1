//! What SDKs and libraries do, from `rules/sdks/`.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct Model {}
