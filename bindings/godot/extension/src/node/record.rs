//! One instance, as a script gives it.

use crate::Result;
use cullis::limits::{MAX_SCALE, MAX_TRANSLATION};
use godot::{
    classes::{MultiMesh, multi_mesh::TransformFormat},
    prelude::*,
};

#[derive(Clone, Copy)]
pub struct Record {
    pub transform: Transform3D,
    pub color: Option<Color>,
    pub custom: Option<Color>,
}

/// What a shader sees of a MultiMesh that has neither.
pub const NO_COLOR: Color = Color::WHITE;
pub const NO_CUSTOM: Color = Color::TRANSPARENT_BLACK;

impl Record {
    pub fn new(transform: Transform3D) -> Self {
        Self { transform, color: None, custom: None }
    }

    pub fn read(multimesh: &Gd<MultiMesh>, index: i32) -> Self {
        Self {
            transform: multimesh.get_instance_transform(index),
            color: multimesh.is_using_colors().then(|| multimesh.get_instance_color(index)),
            custom: multimesh.is_using_custom_data().then(|| multimesh.get_instance_custom_data(index)),
        }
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
