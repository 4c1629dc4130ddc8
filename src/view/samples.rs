//! The standard sample positions, which Vulkan, Direct3D and Metal share.

/// A byte a sample: x in the low four bits and y in the high four, in sixteenths of a pixel.
pub(super) fn packed_positions(samples: u32) -> [u32; 4] {
    let positions: &[u8] = match samples {
        2 => &[0xcc, 0x44],
        4 => &[0x26, 0x6e, 0xa2, 0xea],
        8 => &[0x59, 0xb7, 0x9d, 0x35, 0xd3, 0x71, 0xfb, 0x1f],
        16 => &[0x99, 0x57, 0xa5, 0x7c, 0x63, 0xda, 0xbd, 0x3b, 0xe6, 0x18, 0x24, 0xc2, 0x80, 0x4f, 0xfe, 0x01],
        _ => &[0x88],
    };
    let mut words = [0; 4];
    for (index, &position) in positions.iter().enumerate() {
        words[index / 4] |= u32::from(position) << (8 * (index % 4));
    }
    words
}
