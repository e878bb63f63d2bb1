use sha2::{Digest, Sha256};

/// The first `digits` of the SHA-256, which has 64, in hexadecimal.
pub fn sha256(bytes: impl AsRef<[u8]>, digits: usize) -> String {
    Sha256::digest(bytes)[..digits / 2].iter().map(|byte| format!("{byte:02x}")).collect()
}
