//! Many views in a call, and many cameras in a view.

mod support;

mod bundles;
mod calls;
mod clipping;
mod costs;
mod errors;
mod eyes;
mod steady;
