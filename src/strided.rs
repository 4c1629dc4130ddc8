//! Bulk input, read in place.

use crate::error::{Result, ensure};
use bytemuck::Pod;
use std::{marker::PhantomData, ops::Range};

/// Values a fixed number of bytes apart: a slice, a field of an array of structs, or one value repeated.
///
/// Nothing has to be aligned.
#[derive(Clone, Copy, Debug)]
pub struct Strided<'a, T> {
    bytes: &'a [u8],
    stride: usize,
    element: PhantomData<T>,
}

impl<'a, T: Pod> Strided<'a, T> {
    /// Values at the start of `bytes` and every `stride` bytes after it. A stride of zero repeats the first.
    pub fn new(bytes: &'a [u8], stride: usize) -> Self {
        Self { bytes, stride, element: PhantomData }
    }

    /// The same value for every element.
    pub fn repeat(value: &'a T) -> Self {
        Self::new(bytemuck::bytes_of(value), 0)
    }

    /// How many values there are. A repeated one never runs out.
    pub(crate) fn len(&self) -> usize {
        match self.bytes.len().checked_sub(size_of::<T>()) {
            Some(rest) => rest.checked_div(self.stride).map_or(usize::MAX, |more| more + 1),
            None => 0,
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.bytes.len() < size_of::<T>()
    }

    pub(crate) fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// Checks that there are `count` values, so that `get` cannot fail below that.
    pub(crate) fn check(&self, name: &str, count: usize) -> Result<()> {
        let held = self.len();
        ensure!(held >= count, InvalidArgument, "{name} holds {held} values; {count} are needed");
        Ok(())
    }

    /// Those in a range, or none if this has none.
    pub(crate) fn slice(&self, name: &str, range: Range<usize>) -> Result<Self> {
        if self.is_empty() {
            return Ok(*self);
        }
        self.check(name, range.end)?;
        let end = range.end.checked_sub(1).map_or(0, |last| last * self.stride + size_of::<T>());
        Ok(Self::new(self.bytes.get(range.start * self.stride..end).unwrap_or_default(), self.stride))
    }

    pub(crate) fn stride(&self) -> usize {
        self.stride
    }

    /// How many of the first `count` values can differ.
    pub(crate) fn distinct(&self, count: usize) -> usize {
        if self.stride == 0 { count.min(1) } else { count }
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> T {
        bytemuck::pod_read_unaligned(&self.bytes[index * self.stride..][..size_of::<T>()])
    }
}

/// No values.
impl<T: Pod> Default for Strided<'_, T> {
    fn default() -> Self {
        Self::new(&[], size_of::<T>())
    }
}

impl<'a, T: Pod> From<&'a [T]> for Strided<'a, T> {
    fn from(values: &'a [T]) -> Self {
        Self::new(bytemuck::cast_slice(values), size_of::<T>())
    }
}

impl<'a, T: Pod, const N: usize> From<&'a [T; N]> for Strided<'a, T> {
    fn from(values: &'a [T; N]) -> Self {
        values.as_slice().into()
    }
}

impl<'a, T: Pod> From<&'a Vec<T>> for Strided<'a, T> {
    fn from(values: &'a Vec<T>) -> Self {
        values.as_slice().into()
    }
}

/// Checks the first `count` of `values`, if there are any. The errors of `check` go on from the value's name.
#[inline]
pub(crate) fn check_each<T: Pod>(
    name: &str,
    values: Option<&Strided<'_, T>>,
    count: usize,
    check: impl Fn(T) -> Result<()>,
) -> Result<()> {
    let Some(values) = values else { return Ok(()) };
    values.check(name, count)?;
    (0..values.distinct(count))
        .try_for_each(|index| check(values.get(index)).map_err(|error| error.about(format_args!("{name}[{index}]"))))
}
