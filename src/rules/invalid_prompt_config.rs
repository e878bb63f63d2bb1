use super::{Facts, Finding};
use crate::error::Result;

pub fn check(_facts: &Facts) -> Result<Vec<Finding>> {
    Ok(Vec::new())
}
