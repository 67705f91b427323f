//! Stand-ins for the kernels that AMD's runtime launches for its own copies and fills.

use crate::code::Arguments;
use crate::copy::{Pitched, copy_box, copy_bytes};
use crate::image::Image;

pub fn stand_in(name: &str) -> Option<fn(&Arguments)> {
    Some(match name.strip_prefix("__amd_rocclr_")? {
        "copyBuffer" => |arguments| copy_bytes(arguments.get(1), arguments.get(0), arguments.get(2)),
        "copyBufferRect" | "copyBufferRectAligned" => copy_rectangle,
        "copyImage" | "copyImage1DA" => copy_image,
        "copyBufferToImage" => |arguments| {
            let (image, buffer, extent) = image_and_buffer(arguments, [1, 3], [0, 2], [4, 6]);
            copy_box(image, buffer, extent);
        },
        "copyImageToBuffer" => |arguments| {
            let (image, buffer, extent) = image_and_buffer(arguments, [0, 4], [1, 5], [6, 8]);
            copy_box(buffer, image, extent);
        },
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

fn vector(arguments: &Arguments, index: usize) -> [u32; 3] {
    let [x, y, z, _] = arguments.get(index);
    [x, y, z]
}

fn in_bytes([width, height, depth]: [u32; 3], image: &Image) -> [usize; 3] {
    [width * image.pixel_size, height, depth].map(|length| length as usize)
}

fn copy_image(arguments: &Arguments) {
    let extent = vector(arguments, 4);
    let side = |image, origin| {
        // A last element other than 0 says that y counts the layers of a 1D array.
        let [x, y, z, is_line_array]: [u32; 4] = arguments.get(origin);
        arguments.image(image).region(if is_line_array == 0 { [x, y, z] } else { [x, z, y] }, extent)
    };
    copy_box(side(1, 3), side(0, 2), in_bytes(extent, arguments.image(0)));
}

/// Takes the indices of the arguments. Pitches count pixels, and the buffer's start counts channel words.
fn image_and_buffer(
    arguments: &Arguments,
    [image, origin]: [usize; 2],
    [buffer, start]: [usize; 2],
    [extent, pitches]: [usize; 2],
) -> (Pitched, Pitched, [usize; 3]) {
    let (image, extent) = (arguments.image(image), vector(arguments, extent));
    let pixel = image.pixel_size as usize;
    let address = arguments.get::<usize>(buffer) + arguments.get::<[usize; 4]>(start)[0] * pixel.min(4);
    let [row, slice, ..] = arguments.get::<[usize; 4]>(pitches).map(|pixels| pixels * pixel);
    (
        image.region(vector(arguments, origin), extent),
        Pitched { address, row, slice },
        in_bytes(extent, image),
    )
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
