//! One small representation for every language and config format.

mod data;

pub use data::{Data, DataValue, Member};
