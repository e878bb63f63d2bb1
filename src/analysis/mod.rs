//! Names, imports, bounded evaluation and function summaries. Knows no language and no SDK.
