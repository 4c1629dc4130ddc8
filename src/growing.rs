//! Lets a struct with public fields gain more.

/// The type of a field that hosts leave to `..Default::default()`, which `#[non_exhaustive]` would not allow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Growing(());
