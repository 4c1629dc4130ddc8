//! Stable order and depth order.

mod support;

mod nearest;
mod sizes;
mod stable;
mod transparent;
