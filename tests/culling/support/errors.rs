//! Checks of calls that must fail.

use cullis::ErrorKind;

#[track_caller]
pub fn refused<T: std::fmt::Debug>(result: cullis::Result<T>, kind: ErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}
