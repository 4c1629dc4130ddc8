//! The regions on offer to a dispatch.

use super::{Region, Role};

/// A kernel takes those that it declares. Sets are chained, so adding to one copies nothing.
#[derive(Clone, Copy, Debug)]
pub struct Bindings<'a> {
    own: &'a [(Role, Region)],
    rest: Option<&'a Self>,
}

impl<'a> Bindings<'a> {
    pub fn new(own: &'a [(Role, Region)]) -> Self {
        Self { own, rest: None }
    }

    /// `more` takes the place of any that have the same roles.
    #[must_use]
    pub fn with(&'a self, more: &'a [(Role, Region)]) -> Self {
        Self { own: more, rest: Some(self) }
    }

    pub fn get(&self, role: Role) -> Region {
        let mut all = std::iter::successors(Some(self), |it| it.rest).flat_map(|it| it.own);
        all.find(|it| it.0 == role).unwrap_or_else(|| panic!("a dispatch was given no {role:?}")).1
    }
}
