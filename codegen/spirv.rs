//! Changes to naga's SPIR-V.

use std::collections::{HashMap, HashSet};

const HEADER_WORDS: usize = 5;
const TYPE_ARRAY: u32 = 28;
const TYPE_RUNTIME_ARRAY: u32 = 29;
const TYPE_STRUCT: u32 = 30;
const TYPE_POINTER: u32 = 32;
const CONSTANT: u32 = 43;
const SPEC_CONSTANT: u32 = 50;
const SPEC_ID: u32 = 1;
const DECORATE: u32 = 71;
const MEMBER_DECORATE: u32 = 72;
const WORKGROUP: u32 = 4;
/// Uniform, PushConstant and StorageBuffer.
const LAID_OUT: [u32; 3] = [2, 9, 12];

fn instructions_of(mut rest: &[u32]) -> Vec<&[u32]> {
    std::iter::from_fn(|| rest.split_off(..(*rest.first()? >> 16) as usize)).collect()
}

/// Makes the constant of that value, if there is one, into specialization constant 0, which is zero by default.
pub fn specialize(words: &[u32], value: u32) -> Vec<u32> {
    let (header, rest) = words.split_at(HEADER_WORDS);
    let mut instructions = instructions_of(rest);
    let at = instructions
        .iter()
        .position(|it| matches!(**it, [opcode, _, _, found] if opcode & 0xffff == CONSTANT && found == value));
    let first_decoration = instructions.iter().position(|it| it[0] & 0xffff == DECORATE);
    let Some((at, first_decoration)) = at.zip(first_decoration) else { return words.to_vec() };
    let (ty, id) = (instructions[at][1], instructions[at][2]);
    let (constant, decoration) = ([4 << 16 | SPEC_CONSTANT, ty, id, 0], [4 << 16 | DECORATE, id, SPEC_ID, 0]);
    instructions[at] = &constant;
    instructions.insert(first_decoration, &decoration);
    [header, &instructions.concat()].concat()
}

/// Drops the decorations of the types in workgroup memory. It fails if a buffer has such a type too.
///
/// naga gives every array and struct an explicit layout, which Vulkan forbids there (VUID-StandaloneSpirv-None-10684).
pub fn strip_workgroup_layouts(words: &[u32]) -> Result<Vec<u32>, String> {
    let (header, rest) = words.split_at(HEADER_WORDS);
    let instructions = instructions_of(rest);
    // Each array or struct, and all those within it. A type comes after its parts.
    let mut composites = HashMap::<u32, Vec<u32>>::new();
    let (mut in_workgroups, mut in_buffers) = (HashSet::<u32>::new(), HashSet::<u32>::new());
    for &instruction in &instructions {
        let within = |id| composites.get(id).into_iter().flatten().copied();
        match (instruction[0] & 0xffff, &instruction[1..]) {
            (TYPE_ARRAY | TYPE_RUNTIME_ARRAY | TYPE_STRUCT, [id, parts @ ..]) => {
                let all = parts.iter().flat_map(within).chain([*id]).collect();
                composites.insert(*id, all);
            }
            (TYPE_POINTER, [_, WORKGROUP, id]) => in_workgroups.extend(within(id)),
            (TYPE_POINTER, [_, class, id]) if LAID_OUT.contains(class) => in_buffers.extend(within(id)),
            _ => {}
        }
    }
    if !in_workgroups.is_disjoint(&in_buffers) {
        return Err("an array or struct type is both in workgroup memory and in a buffer".into());
    }
    let is_layout = |it: &[u32]| matches!(it[0] & 0xffff, DECORATE | MEMBER_DECORATE) && in_workgroups.contains(&it[1]);
    Ok(header.iter().chain(instructions.into_iter().filter(|it| !is_layout(it)).flatten()).copied().collect())
}
