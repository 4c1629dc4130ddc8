//! Ties the header's constants to Rust's flags and enums, by name and at compile time.
//!
//! cbindgen does not expand macros, so the constants are written out, and a table from this file follows each set.
//!
//! | Mistake | What refuses it |
//! |---|---|
//! | A constant is paired with another's flag or variant | The names must match, apart from case and underscores |
//! | Two constants share a value, or one differs from Rust's bit | An assertion in the table |
//! | A constant is in no table | `dead_code`, which `ffi` denies |
//! | A Rust variant or bit is in no table | An exhaustive `match`, or an assertion |
//! | A flag is unpacked and then ignored | `unused_variables`, which `ffi` denies |

use crate::error::{Result, ensure};
use std::fmt::Display;

/// Whether `constant`, such as `MESHLET_LIST`, is the C spelling of `name`, such as `MeshletList` or `meshlet_list`.
pub(super) const fn is_same_name(constant: &str, name: &str) -> bool {
    let (mut constant, mut name) = (constant.as_bytes(), name.as_bytes());
    loop {
        (constant, name) = match (constant, name) {
            ([b'_', rest @ ..], _) => (rest, name),
            (_, [b'_', rest @ ..]) => (constant, rest),
            ([a, left @ ..], [b, right @ ..]) if a.eq_ignore_ascii_case(b) => (left, right),
            _ => return constant.is_empty() && name.is_empty(),
        };
    }
}

pub(super) fn check_bits(bits: u32, known: u32, name: impl Display) -> Result<()> {
    ensure!(bits & !known == 0, InvalidArgument, "{name} has the unknown bits {:#x}", bits & !known);
    Ok(())
}

macro_rules! assert_same_names {
    ($($constant:ident => $name:ident),+) => {
        $(const _: () = assert!(
            $crate::ffi::constants::is_same_name(stringify!($constant), stringify!($name)),
            concat!(stringify!($constant), " is paired with ", stringify!($name)),
        );)+
    };
}

/// For flags that are `bool`s in the Rust API. It declares a struct of those, with `pack` and `unpack` to convert.
macro_rules! bool_flags {
    ($c:ident => $bools:ident { $($constant:ident => $field:ident),+ $(,)? }) => {
        $crate::ffi::constants::assert_same_names!($($constant => $field),+);
        const _: () = assert!(
            $($c::$constant.0.is_power_of_two() &&)+ $bools::KNOWN == 0 $(+ $c::$constant.0)+,
            concat!("each of ", stringify!($c), " must have a bit of its own"),
        );

        pub(super) struct $bools {
            $(pub $field: bool),+
        }

        #[allow(dead_code, reason = "most flags travel in one direction")]
        impl $bools {
            const KNOWN: u32 = $($c::$constant.0)|+;

            pub(super) fn unpack(flags: $c, name: impl std::fmt::Display) -> $crate::Result<Self> {
                $crate::ffi::constants::check_bits(flags.0, Self::KNOWN, name)?;
                Ok(Self { $($field: flags.0 & $c::$constant.0 != 0),+ })
            }

            pub(super) fn pack(self) -> $c {
                $c($(if self.$field { $c::$constant.0 } else { 0 })|+)
            }
        }
    };
}

/// For flags that are `bitflags` in the Rust API, so that the bits can be passed on as they are.
macro_rules! assert_same_bits {
    ($c:ident => $rust:ident { $($flag:ident),+ $(,)? }) => {
        $crate::ffi::constants::assert_same_bits!($rust { $($c::$flag.0 => $flag),+ });
    };
    ($rust:ident { $($value:expr => $flag:ident),+ $(,)? }) => {
        const _: () = {
            $(assert!($value == $rust::$flag.bits(), concat!(stringify!($flag), " has another value in C"));)+
            assert!($($value)|+ == $rust::all().bits(), concat!("a flag of ", stringify!($rust), " has no constant"));
        };
    };
}

/// The variant that a C value names, or `None`. Only that variant's fields are evaluated.
macro_rules! variant_of {
    ($value:expr, $c:ident => $rust:ident {
        $($constant:ident => $variant:ident $(($($tuple:tt)+))? $({ $($fields:tt)+ })?),+ $(,)?
    }) => {{
        $crate::ffi::constants::assert_same_names!($($constant => $variant),+);
        const _: () = assert!(
            $((1u64 << $c::$constant.0))|+ == 0 $(+ (1 << $c::$constant.0))+,
            concat!("each of ", stringify!($c), " must have a value of its own"),
        );
        let _has_every_variant = |($($rust::$variant { .. })|+): $rust| ();
        match $value {
            $($c(value) if value == $c::$constant.0 => Some($rust::$variant $(($($tuple)+))? $({ $($fields)+ })?),)+
            _ => None,
        }
    }};
}

/// For an enum without fields. It gives the C type `From` the enum, and `to_rust`.
macro_rules! enumeration {
    ($c:ident => $rust:ident { $($constant:ident => $variant:ident),+ $(,)? }) => {
        impl From<$rust> for $c {
            fn from(value: $rust) -> Self {
                match value {
                    $($rust::$variant => Self::$constant),+
                }
            }
        }

        impl $c {
            #[allow(dead_code, reason = "some enums are only results")]
            pub(super) fn to_rust(self, name: impl std::fmt::Display) -> $crate::Result<$rust> {
                const COUNT: u32 = [$($c::$constant),+].len() as u32;
                const _: () = assert!($($c::$constant.0 < COUNT)&&+, "the values must run from 0 without a gap");
                $crate::ffi::constants::variant_of!(self, $c => $rust { $($constant => $variant),+ }).ok_or_else(|| {
                    $crate::error::error!(InvalidArgument, "{name} is {}; it must be under {COUNT}", self.0)
                })
            }
        }
    };
}

pub(super) use {assert_same_bits, assert_same_names, bool_flags, enumeration, variant_of};
