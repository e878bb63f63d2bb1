//! Runs a scan for a command.

use std::sync::{Mutex, PoisonError};

use super::Console;
use super::options::working_folder;
use crate::config::FailOn;
use crate::error::Result;
use crate::report::View;
use crate::scan::Scan;
use crate::selection;
use crate::workspace::{Request, Workspace};

/// Runs [`crate::scan::check`] or [`crate::scan::inventory`], and keeps the findings that the config selects.
pub fn run(request: &Request, job: fn(&Workspace) -> Result<Scan>, console: &Console) -> Result<Scan> {
    // Freeing the parsed files would hold up the report, so it waits for another scan, which seldom comes.
    static LAST: Mutex<Option<Workspace>> = Mutex::new(None);
    let mut scan = console.with_progress(&request.progress, || {
        let keep = |workspace| *LAST.lock().unwrap_or_else(PoisonError::into_inner) = workspace;
        keep(None);
        let workspace = Workspace::open(request.clone())?;
        let scan = job(&workspace);
        keep(Some(workspace));
        scan
    })?;
    selection::apply(&mut scan, &request.root, &request.config)?;
    Ok(scan)
}

pub fn strictest_fail_on(requests: &[Request]) -> FailOn {
    requests.iter().map(|request| request.config.fail_on).min().unwrap_or_default()
}

/// The view of a scan from the working directory.
pub fn view(request: &Request, scan: &Scan) -> Result<View> {
    Ok(View::new(&request.root, &working_folder()?, scan))
}
