// The digits of a radix sort, and their counts.

import package::common::bindings::{Atomics, lists};
import package::common::layouts::NONE;
import package::common::maths::component;
import super::layouts::{DIGITS, FIELD_BITS, SortConstants};

var<storage, read_write> digit_counts: Atomics;

fn field_of(key: vec4<u32>, field: u32) -> u32 {
    let first = field % 128u;
    let above = (component(key.wzyx, first / 32u + 1u) << 1u) << (31u - first % 32u);
    return ((component(key.wzyx, first / 32u) >> (first % 32u)) | above) & ((1u << width_of(field)) - 1u);
}

fn width_of(field: u32) -> u32 {
    return (field >> 7u) % 16u;
}

fn digit_of(key: vec4<u32>, digit: u32) -> u32 {
    return field_of(key, digit) | (field_of(key, digit >> FIELD_BITS) << width_of(digit));
}

fn count_digit(counts: u32, tile: u32, value: u32) {
    atomicAdd(&digit_counts.at[counts + tile * DIGITS + value], 1u);
}

fn load_row(column: u32, row: u32, end: u32) -> u32 {
    let word = atomicLoad(&digit_counts.at[column + min(row, end - 1u) * DIGITS]);
    return select(0u, word, row < end);
}

fn load_rows(column: u32, row: u32, end: u32) -> vec4<u32> {
    return vec4(load_row(column, row, end), load_row(column, row + 1u, end), load_row(column, row + 2u, end),
        load_row(column, row + 3u, end));
}

// Of the words of one digit in the rows from `first` up to `end`. Sixteen reads wait together, which a compiler would
// not arrange for a loop.
fn sum_rows(column: u32, first: u32, end: u32) -> u32 {
    var sums = vec4(0u);
    for (var row = first; row < end; row += 16u) {
        sums += load_rows(column, row, end) + load_rows(column, row + 4u, end) + load_rows(column, row + 8u, end)
            + load_rows(column, row + 12u, end);
    }
    return dot(sums, vec4(1u));
}

fn rows_for(count: u32, shift: u32) -> u32 {
    return (count + (1u << shift) - 1u) >> shift;
}

// The places that a pass has to go over.
fn places_in(sort: SortConstants) -> u32 {
    let count = min(atomicLoad(&lists.at[sort.count_at]), sort.room);
    return select(count, sort.room, count != 0u && sort.marks != NONE);
}
