//! One instance, as a script gives it.

use crate::Result;
use cullis::limits::{MAX_SCALE, MAX_TRANSLATION};
use godot::{
    classes::{DisplayServer, MultiMesh, multi_mesh::TransformFormat},
    prelude::*,
};

#[derive(Clone, Copy)]
pub struct Record {
    pub transform: Transform3D,
    pub color: Option<Color>,
    pub custom: Option<Color>,
}

#[derive(Clone, Copy)]
pub enum Edit {
    Transform(Transform3D),
    Color(Color),
    Custom(Color),
}

impl Edit {
    pub fn kind(&self) -> usize {
        match self {
            Self::Transform(_) => 0,
            Self::Color(_) => 1,
            Self::Custom(_) => 2,
        }
    }

    /// False if the MultiMesh has no room for it.
    pub fn write(self, multimesh: &mut Gd<MultiMesh>, index: i32) -> bool {
        match self {
            Self::Transform(transform) => multimesh.set_instance_transform(index, transform),
            Self::Color(color) if multimesh.is_using_colors() => multimesh.set_instance_color(index, color),
            Self::Custom(data) if multimesh.is_using_custom_data() => multimesh.set_instance_custom_data(index, data),
            _ => return false,
        }
        true
    }
}

/// What a shader sees of a MultiMesh that has neither.
pub const NO_COLOR: Color = Color::WHITE;
pub const NO_CUSTOM: Color = Color::TRANSPARENT_BLACK;

impl Record {
    pub fn new(transform: Transform3D) -> Self {
        Self { transform, color: None, custom: None }
    }

    pub fn read(multimesh: &Gd<MultiMesh>, index: i32, is_headless: bool) -> Self {
        let (has_color, has_custom) = (multimesh.is_using_colors(), multimesh.is_using_custom_data());
        if !is_headless {
            return Self {
                transform: multimesh.get_instance_transform(index),
                color: has_color.then(|| multimesh.get_instance_color(index)),
                custom: has_custom.then(|| multimesh.get_instance_custom_data(index)),
            };
        }
        // A headless server keeps only a buffer that was set whole.
        let (buffer, stride) = (multimesh.get_buffer(), 12 + 4 * (usize::from(has_color) + usize::from(has_custom)));
        let own = buffer.as_slice().chunks_exact(stride).nth(index as usize).unwrap_or(&[0.0; 20]);
        let vector = |at: usize, step: usize| Vector3::new(own[at], own[at + step], own[at + 2 * step]);
        let color = |at: usize| Color::from_rgba(own[at], own[at + 1], own[at + 2], own[at + 3]);
        Self {
            transform: Transform3D::new(Basis::from_rows(vector(0, 1), vector(4, 1), vector(8, 1)), vector(3, 4)),
            color: has_color.then(|| color(12)),
            custom: has_custom.then(|| color(stride - 4)),
        }
    }

    pub fn apply(&mut self, edit: Edit) {
        match edit {
            Edit::Transform(transform) => self.transform = transform,
            Edit::Color(color) => self.color = Some(color),
            Edit::Custom(data) => self.custom = Some(data),
        }
    }

    /// By their kinds.
    pub fn as_edits(&self) -> [Option<Edit>; 3] {
        [Some(Edit::Transform(self.transform)), self.color.map(Edit::Color), self.custom.map(Edit::Custom)]
    }

    pub fn fits(&self, multimesh: &Gd<MultiMesh>) -> bool {
        (self.color.is_none() || multimesh.is_using_colors())
            && (self.custom.is_none() || multimesh.is_using_custom_data())
    }

    pub fn write(&self, multimesh: &mut Gd<MultiMesh>, index: i32) {
        multimesh.set_instance_transform(index, self.transform);
        if multimesh.is_using_colors() {
            multimesh.set_instance_color(index, self.color.unwrap_or(NO_COLOR));
        }
        if multimesh.is_using_custom_data() {
            multimesh.set_instance_custom_data(index, self.custom.unwrap_or(NO_CUSTOM));
        }
    }
}

/// Gives a MultiMesh room for `capacity` instances, and for all that these have, and writes them.
pub fn refill(multimesh: &mut Gd<MultiMesh>, records: &[Record], capacity: usize) {
    let has_colors = multimesh.is_using_colors() || records.iter().any(|record| record.color.is_some());
    let has_custom = multimesh.is_using_custom_data() || records.iter().any(|record| record.custom.is_some());
    multimesh.set_instance_count(0);
    multimesh.set_use_colors(has_colors);
    multimesh.set_use_custom_data(has_custom);
    multimesh.set_instance_count(capacity as i32);
    (0..).zip(records).for_each(|(index, record)| record.write(multimesh, index));
}

pub fn is_headless() -> bool {
    DisplayServer::singleton().get_name() == "headless".into()
}

/// How many instances it draws.
pub fn drawn(multimesh: &Gd<MultiMesh>) -> Result<i32> {
    let count = (multimesh.get_visible_instance_count() as u32).min(multimesh.get_instance_count() as u32);
    if count != 0 && multimesh.get_transform_format() != TransformFormat::TRANSFORM_3D {
        return Err("the MultiMesh has 2D transforms; its transform_format must be TRANSFORM_3D".into());
    }
    Ok(count as i32)
}

pub fn check(transforms: impl Iterator<Item = Transform3D>) -> Result<()> {
    for (index, Transform3D { basis: Basis { rows: [x, y, z] }, origin }) in transforms.enumerate() {
        let parts =
            [x, y, z].map(|row| ("basis", MAX_SCALE, row)).into_iter().chain([("origin", MAX_TRANSLATION, origin)]);
        for (part, limit, values) in parts {
            if let Some(value) = values.to_array().iter().find(|value| !(-limit..=limit).contains(*value)) {
                let rule = format!("it must be finite and within {limit:e}");
                return Err(format!("transform {index} has {value} in its {part}; {rule}").into());
            }
        }
    }
    Ok(())
}
