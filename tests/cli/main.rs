//! Tests of the built binary. They share one executable, to keep link time down.

mod corpus;
mod injection;
mod leaks;
mod masking;
mod readers;
mod secrets;
mod support;
mod vet;
