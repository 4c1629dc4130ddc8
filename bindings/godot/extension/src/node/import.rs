//! Reads the instances of a `MultiMesh`.

use super::table;
use crate::{
    Result,
    updates::{Extras, Record},
};
use godot::{
    classes::{MultiMesh, multi_mesh::TransformFormat},
    prelude::*,
};

/// Those that it draws, in order.
pub fn records(multimesh: &Gd<MultiMesh>) -> Result<(Vec<Record>, Extras)> {
    let extras = Extras { colors: multimesh.is_using_colors(), custom: multimesh.is_using_custom_data() };
    let count = usize::try_from(multimesh.get_visible_instance_count());
    let count = count.unwrap_or(multimesh.get_instance_count() as usize);
    if count == 0 {
        return Ok((Vec::new(), extras));
    }
    if multimesh.get_transform_format() != TransformFormat::TRANSFORM_3D {
        return Err("the MultiMesh has 2D transforms; its transform_format must be TRANSFORM_3D".into());
    }
    let record = |floats: &[f32]| {
        let mut record = Record::new(std::array::from_fn(|at| floats[at]));
        if extras.colors {
            record.color.copy_from_slice(&floats[12..16]);
        }
        if extras.custom {
            record.custom.copy_from_slice(&floats[floats.len() - 4..]);
        }
        record
    };
    let mut records: Vec<_> =
        multimesh.get_buffer().as_slice().chunks_exact(extras.floats()).take(count).map(record).collect();
    // The headless server keeps only a buffer that was set whole. Ids must be the same there.
    records.resize(count, Record::new([0.0; 12]));
    table::check(records.iter().map(|record| &record.rows))?;
    Ok((records, extras))
}
