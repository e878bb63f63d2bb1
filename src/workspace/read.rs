//! Bytes to text, within the size limit.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::SkipReason;

pub const MAX_FILE_MEGABYTES: u64 = 16;

/// Why a file cannot be analysed.
#[derive(Clone, Debug)]
pub struct Problem {
    pub reason: SkipReason,
    /// A clause that completes "because".
    pub cause: String,
}

impl Problem {
    pub fn unparsable(cause: String) -> Problem {
        Problem { reason: SkipReason::Unparsable, cause }
    }

    pub fn unreadable(cause: String) -> Problem {
        Problem { reason: SkipReason::Unreadable, cause }
    }
}

pub fn cause_of(error: &io::Error) -> String {
    format!("it cannot be read ({})", error.kind())
}

pub fn check_size(bytes: u64) -> Result<(), Problem> {
    if bytes <= MAX_FILE_MEGABYTES << 20 {
        return Ok(());
    }
    Err(Problem { reason: SkipReason::TooLarge, cause: format!("it is larger than {MAX_FILE_MEGABYTES} MB") })
}

/// The caller has seen that the path is a regular file.
pub fn bytes(path: &Path) -> Result<Vec<u8>, Problem> {
    let unreadable = |error: io::Error| Problem::unreadable(cause_of(&error));
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    check_size(size)?;
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(size).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

/// The text as far as it can be told, and the problem if that is not all of it.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, Option<Problem>) {
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    let cause = if malformed {
        format!("it is not valid {}, and may be in a legacy encoding such as GBK or Latin-1", encoding.name())
    } else if memchr::memchr_iter(0, &text.as_bytes()[..text.len().min(1024)]).count() > 2 {
        "it holds NUL bytes, as binary files and UTF-16 with no byte order mark do".to_owned()
    } else {
        return (text, None);
    };
    (text, Some(Problem { reason: SkipReason::Undecodable, cause }))
}
