//! Why a build stopped. An `Error` allocates its message, so none is made until the build's memory is free again.

use crate::{Error, error::error};
use std::collections::TryReserveError;

#[derive(Debug)]
pub(super) enum Failure {
    OutOfMemory,
    Cancelled,
    /// The host's job system did not run each of `count` jobs exactly once.
    JobSkipped {
        index: usize,
        count: usize,
    },
    JobRepeated {
        count: usize,
    },
    JobBeyond {
        count: usize,
    },
}

pub(super) type Result<T> = std::result::Result<T, Failure>;

impl From<TryReserveError> for Failure {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::OutOfMemory => error!(OutOfMemory, "out of CPU memory"),
            Failure::Cancelled => error!(Cancelled, "the progress callback cancelled the build"),
            Failure::JobSkipped { index, count } => {
                error!(InvalidArgument, "parallel_for skipped job {index} of {count}; it must run each exactly once")
            }
            Failure::JobRepeated { count } => {
                error!(InvalidArgument, "parallel_for repeated one of {count} jobs; it must run each exactly once")
            }
            Failure::JobBeyond { count } => {
                error!(InvalidArgument, "parallel_for gave a job an index that is not below the count, {count}")
            }
        }
    }
}
