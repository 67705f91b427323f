//! Fills and memsets, each checked together with the bytes around it.

use super::prelude::*;
use super::usm::needs_2d;

cases![
    memset_takes_any_range,
    memset_in_2d_keeps_the_gaps,
    buffers_take_aligned_powers_of_two,
    buffers_take_any_width_at_any_offset,
    usm_takes_any_width_at_any_address,
    usm_in_2d_takes_any_width_and_pitch,
    large_fills_are_whole,
];

/// Widths around every size at which a fill is likely to change its method.
const WIDTHS: [usize; 24] =
    [1, 2, 3, 4, 5, 6, 7, 8, 12, 15, 16, 17, 24, 32, 64, 100, 128, 255, 256, 1024, 2049, 4099, 8192, 40_001];

fn fill_model(memory: &mut [u8], pattern: &[u8]) {
    memory.chunks_mut(pattern.len()).for_each(|chunk| chunk.copy_from_slice(pattern));
}

/// Runs `fill` on memory of the given kind, and compares all of it with what `model` makes of the same bytes.
fn check(
    t: &Test,
    kind: Usm,
    bytes: usize,
    what: &str,
    fill: impl FnOnce(&Queue, Address) -> Result<Event>,
    model: impl FnOnce(&mut [u8]),
) -> Outcome {
    let mut expected = noise(bytes + 40, 0);
    let (queue, memory) = (t.queue()?, t.array(kind, &expected)?);
    fill(&queue, memory.at(0))?;
    model(&mut expected);
    assert_same!(queue.download(&memory)?, expected, "{kind:?}, {what}");
    Ok(())
}

fn memset_takes_any_range(t: &Test) -> Outcome {
    for kind in t.usm_kinds()? {
        for (offset, size) in [(0, 1), (1, 2), (3, 61), (16, 4096), (5, 100_003)] {
            // Only the value's low byte counts.
            let fill = |queue: &Queue, memory| queue.memset(memory + offset, 0x1234_56A5, size);
            let model = |memory: &mut [u8]| memory[offset..][..size].fill(0xA5);
            check(t, kind, offset + size, &format!("{size} bytes at {offset}"), fill, model)?;
        }
    }
    Ok(())
}

fn memset_in_2d_keeps_the_gaps(t: &Test) -> Outcome {
    needs_2d(t, PI_EXT_ONEAPI_CONTEXT_INFO_USM_MEMSET2D_SUPPORT)?;
    for kind in t.usm_kinds()? {
        for (pitch, width, height) in [(64, 64, 5), (101, 53, 80), (3, 1, 70_000)] {
            let fill = |queue: &Queue, memory| queue.memset_2d((memory + 1, pitch), 0xA5, [width, height]);
            let model = |memory: &mut [u8]| {
                memory[1..].chunks_mut(pitch).take(height).for_each(|row| row[..width].fill(0xA5))
            };
            check(t, kind, pitch * height, &format!("{width} by {height}"), fill, model)?;
        }
    }
    Ok(())
}

fn fill_buffers(t: &Test, shapes: impl Iterator<Item = (usize, usize)>) -> Outcome {
    let queue = t.queue()?;
    for (width, offset) in shapes {
        let (pattern, size) = (noise(width, 1), width * (3 + 5000 / width));
        let mut expected = noise(offset + size + 40, 0);
        let buffer = t.buffer(&expected)?;
        queue.fill_buffer((&buffer, offset), &pattern, size)?;
        fill_model(&mut expected[offset..][..size], &pattern);
        assert_same!(queue.contents::<u8>(&buffer)?, expected, "width {width} at {offset}");
    }
    Ok(())
}

fn buffers_take_aligned_powers_of_two(t: &Test) -> Outcome {
    fill_buffers(t, (0..8).flat_map(|bits| [(1 << bits, 0), (1 << bits, 3 << bits)]))
}

fn buffers_take_any_width_at_any_offset(t: &Test) -> Outcome {
    t.needs_syclone()?;
    fill_buffers(t, WIDTHS.into_iter().flat_map(|width| [(width, 1), (width, width)]))
}

fn fill_usm(t: &Test, kind: Usm, width: usize, offset: usize, count: usize) -> Outcome {
    let (pattern, size) = (noise(width, 1), width * count);
    let fill = |queue: &Queue, memory| queue.fill(memory + offset, &pattern, size);
    let model = |memory: &mut [u8]| fill_model(&mut memory[offset..][..size], &pattern);
    check(t, kind, offset + size, &format!("{count} of width {width} at {offset}"), fill, model)
}

fn usm_takes_any_width_at_any_address(t: &Test) -> Outcome {
    needs_2d(t, PI_EXT_ONEAPI_CONTEXT_INFO_USM_FILL2D_SUPPORT)?;
    for width in WIDTHS {
        for offset in [0, 1, 2, 4, 8, 15] {
            for count in [1, 2 + 9000 / width] {
                fill_usm(t, Usm::Device, width, offset, count)?;
            }
        }
        t.usm_kinds()?.into_iter().try_for_each(|kind| fill_usm(t, kind, width, 3, 7))?;
    }
    Ok(())
}

fn usm_in_2d_takes_any_width_and_pitch(t: &Test) -> Outcome {
    needs_2d(t, PI_EXT_ONEAPI_CONTEXT_INFO_USM_FILL2D_SUPPORT)?;
    let shapes =
        WIDTHS.into_iter().flat_map(|width| [(width, 5, 0, 3), (width, 3, 7, 9), (width, 1, 16, 20)]);
    for (width, count, gap, height) in shapes.chain([(3, 1, 2, 70_000), (12, 30_000, 1, 3)]) {
        let (pattern, row) = (noise(width, 1), width * count);
        let fill = |queue: &Queue, memory| queue.fill_2d((memory + gap, row + gap), &pattern, [row, height]);
        let model = |memory: &mut [u8]| {
            memory[gap..]
                .chunks_mut(row + gap)
                .take(height)
                .for_each(|line| fill_model(&mut line[..row], &pattern))
        };
        let what = format!("{height} rows of {count} of width {width}, {gap} apart");
        check(t, Usm::Device, (row + gap) * height, &what, fill, model)?;
    }
    Ok(())
}

fn large_fills_are_whole(t: &Test) -> Outcome {
    needs_2d(t, PI_EXT_ONEAPI_CONTEXT_INFO_USM_FILL2D_SUPPORT)?;
    [(12, 0), (100, 3), (4099, 1)]
        .into_iter()
        .try_for_each(|(width, offset)| fill_usm(t, Usm::Device, width, offset, (20 << 20) / width))
}
