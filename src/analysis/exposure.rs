//! Whether a prompt ships to a browser, and whether anything checks output against it.

use super::project::Project;
use super::render::Written;
use crate::source::Location;

impl<'a> Project<'a> {
    pub fn ships_to_browser(&self, literals: &[Written<'a>], main: &Location) -> Option<Location> {
        literals.iter().any(|literal| literal.node.code.module.client).then(|| main.clone())
    }

    pub fn is_compared(&self, _literals: &[Written<'a>]) -> bool {
        false
    }
}
