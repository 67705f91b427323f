//! Stand-ins for the kernels that AMD's runtime launches for its own copies and fills.

use crate::code::Arguments;
use crate::copy::{Pitched, copy_box, copy_bytes};

pub fn stand_in(name: &str) -> Option<fn(&Arguments)> {
    Some(match name.strip_prefix("__amd_rocclr_")? {
        "copyBuffer" => |arguments| copy_bytes(arguments.get(1), arguments.get(0), arguments.get(2)),
        "copyBufferRect" | "copyBufferRectAligned" => copy_rectangle,
        "fillBufferAligned" => fill,
        // Prepares the heap of the device's `malloc`. Twins use the host's.
        "initHeap" => |_| (),
        _ => return None,
    })
}

/// Widths, pitches and starts count units of 1, 4 or 16 bytes.
fn copy_rectangle(arguments: &Arguments) {
    let [width, height, depth, unit]: [usize; 4] = arguments.get(4);
    let side = |buffer, shape| {
        let [row, slice, start, _] = arguments.get::<[usize; 4]>(shape).map(|units| units * unit);
        Pitched { address: arguments.get::<usize>(buffer) + start, row, slice }
    };
    copy_box(side(1, 3), side(0, 2), [width * unit, height, depth]);
}

fn fill(arguments: &Arguments) {
    let (start, end): (usize, usize) = (arguments.get(0), arguments.get(4));
    let width = (arguments.get::<u32>(2) * arguments.get::<u32>(3)) as usize;
    let size = (end - start).next_multiple_of(width);
    copy_bytes(start, arguments.get(1), width.min(size));
    // Doubling keeps a large fill quick in a debug build.
    let mut filled = width;
    while filled < size {
        copy_bytes(start + filled, start, filled.min(size - filled));
        filled *= 2;
    }
}
