//! What only the Direct3D 12 backend has. The other tests run on it through `CULLIS_TEST_BACKENDS`.

mod support;

mod drawn;
mod errors;
mod host;
mod memory;
