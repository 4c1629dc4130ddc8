//! The result of a row whose target is not a time.

/// What [`Goal::AtMost`](crate::rows::Goal::AtMost) judges.
#[derive(Clone, Debug, Default)]
pub struct Figure {
    pub value: f64,
    /// What the value was made from, and the row's other conditions.
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug)]
pub struct Part {
    /// In snake case, and ending with its unit if it has one.
    pub name: String,
    pub value: f64,
    /// If given, the row holds only if the part is no greater.
    pub most: Option<f64>,
}

impl Figure {
    pub fn new(value: f64) -> Self {
        Self { value, parts: Vec::new() }
    }

    /// Adds a part that is only told.
    pub fn with(mut self, name: impl Into<String>, value: f64) -> Self {
        self.parts.push(Part { name: name.into(), value, most: None });
        self
    }

    /// Adds a condition.
    pub fn with_at_most(mut self, name: impl Into<String>, value: f64, most: f64) -> Self {
        self.parts.push(Part { name: name.into(), value, most: Some(most) });
        self
    }

    pub fn parts_hold(&self) -> bool {
        self.parts.iter().all(|part| part.holds() != Some(false))
    }
}

impl Part {
    pub fn holds(&self) -> Option<bool> {
        self.most.map(|most| self.value <= most)
    }
}
