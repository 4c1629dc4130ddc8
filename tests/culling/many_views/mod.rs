//! Many views in a call, and many cameras in a view.

mod support;

mod calls;
mod clipping;
mod errors;
mod eyes;
mod steady;
