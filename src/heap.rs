//! Allocations that the input sizes. They fail with an error, where Rust's own would abort.

use crate::error::Result;

pub(crate) fn collect<T>(values: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    let (mut values, mut all) = (values.into_iter(), Vec::new());
    all.try_reserve_exact(values.size_hint().0)?;
    values.try_for_each(|value| push(&mut all, value))?;
    Ok(all)
}

#[inline]
pub(crate) fn push<T>(list: &mut Vec<T>, value: T) -> Result<()> {
    list.try_reserve(1)?;
    list.push(value);
    Ok(())
}

/// Makes room for `count` in all.
pub(crate) fn reserve<T>(list: &mut Vec<T>, count: usize) -> Result<()> {
    Ok(list.try_reserve(count.saturating_sub(list.len()))?)
}

/// Gives back the room of a list that is under half full, if a smaller one can be had.
pub(crate) fn shrink<T>(list: &mut Vec<T>) {
    let mut smaller = Vec::new();
    if list.len() < list.capacity() / 2 && smaller.try_reserve_exact(list.len()).is_ok() {
        smaller.append(list);
        *list = smaller;
    }
}

/// Checks that there is room for many small allocations that cannot report a failure, such as a B-tree's.
pub(crate) fn probe(bytes: usize) -> Result<()> {
    Ok(std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes)?)
}
