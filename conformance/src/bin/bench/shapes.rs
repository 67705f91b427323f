//! Transfers that are not plain lines of a usual size: boxes, maps, images, and 4 GiB.

use anyhow::ensure;
use pi_abi::*;
use syclone_conformance::client::*;

use crate::Bench;
use crate::memory::{read, size_name};
use crate::table::{NO_FLOOR, row};

/// Pageable memory to send, and as much for what comes back.
struct RoundTrip {
    sent: Array<u8>,
    received: Array<u8>,
}

impl RoundTrip {
    fn new(size: usize) -> Self {
        let mut values = vec![0; size];
        fastrand::fill(&mut values);
        Self { sent: Array::pageable(&values), received: Array::pageable(&vec![0u8; size]) }
    }

    fn time(&self, name: &str, there_and_back: impl Fn(Address, Address) -> Result) -> anyhow::Result<()> {
        let name = format!("{name} ({}), there and back", size_name(self.sent.bytes()));
        row(&name, 1, || there_and_back(self.sent.at(0), self.received.at(0)), NO_FLOOR)?;
        ensure!(self.sent.to_vec() == self.received.to_vec(), "{name} is wrong");
        Ok(())
    }
}

pub fn run(bench: &Bench) -> anyhow::Result<()> {
    let queue = &bench.queue(0)?;
    boxes(bench, queue)?;
    maps(bench, queue)?;
    if bench.device.info(PI_DEVICE_INFO_IMAGE_SUPPORT).flag()? {
        images(bench, queue)?;
    }
    huge(bench, queue)
}

fn boxes(bench: &Bench, queue: &Queue) -> anyhow::Result<()> {
    for size @ [width, height, depth] in [[4, 100_000, 1], [9001, 7001, 1], [60, 30, 7], [1204, 301, 151]] {
        let layout = |row_pitch| Layout { origin: [0; 3], row_pitch, slice_pitch: row_pitch * height };
        let (packed, padded) = (layout(width), layout(width + 24));
        let buffer = &bench.context.buffer(padded.slice_pitch * depth)?;
        RoundTrip::new(width * height * depth).time(&format!("box of {size:?}"), |sent, received| {
            queue.write_box((buffer, padded), (sent, packed), size)?;
            queue.read_box((received, packed), (buffer, padded), size)?.wait()
        })?;
    }
    Ok(())
}

fn maps(bench: &Bench, queue: &Queue) -> anyhow::Result<()> {
    for size in [4, 3 << 20, 200 << 20] {
        let buffer = &bench.context.buffer(size)?;
        queue.fill_buffer((buffer, 0), &[0], size)?;
        let visit = || {
            let (mapped, _) = queue.blocking().map((buffer, 0), PI_MAP_READ | PI_MAP_WRITE, size)?;
            mapped.set(size - 1, mapped.get(size - 1) + 1);
            queue.unmap(buffer, &mapped)?.wait()
        };
        let visits = row(&format!("map and unmap {}", size_name(size)), 1, visit, NO_FLOOR)?;
        ensure!(usize::from(queue.contents::<u8>(buffer)?[size - 1]) == visits, "a map lost a write");
    }
    Ok(())
}

fn images(bench: &Bench, queue: &Queue) -> anyhow::Result<()> {
    let (order, channel) = (PI_IMAGE_CHANNEL_ORDER_RGBA, PI_IMAGE_CHANNEL_TYPE_UNORM_INT8);
    for (kind, extent) in [
        (PI_MEM_TYPE_IMAGE2D, [31, 17, 1]),
        (PI_MEM_TYPE_IMAGE2D, [3841, 2161, 1]),
        (PI_MEM_TYPE_IMAGE3D, [257, 255, 129]),
    ] {
        let image = &bench.context.image(ImageShape { kind, extent, order, channel, row_pitch: 0 })?;
        let pixels = RoundTrip::new(4 * extent.iter().product::<usize>());
        pixels.time(&format!("image of {extent:?}"), |sent, received| {
            queue.write_image((image, [0; 3]), (sent, [0; 2]), extent)?;
            queue.read_image((received, [0; 2]), (image, [0; 3]), extent)?.wait()
        })?;
    }
    Ok(())
}

/// Just past where 32 bits of size would wrap around.
fn huge(bench: &Bench, queue: &Queue) -> anyhow::Result<()> {
    const PATTERN: [u8; 5] = [1, 2, 3, 4, 5];
    const SIZE: usize = (1usize << 32).next_multiple_of(PATTERN.len());
    if bench.device.info(PI_DEVICE_INFO_GLOBAL_MEM_SIZE).usize()? < 8 * SIZE {
        println!("| 4 GiB: skipped, the device has under 32 GiB | | | |");
        return Ok(());
    }
    let allocate = || bench.context.array::<u8>(Usm::Device, &bench.device, SIZE);
    let (first, second, mut pageable) = (allocate()?, allocate()?, vec![0u8; SIZE]);
    let host = Address(pageable.as_mut_ptr() as usize);
    row("fill 4 GiB, width 5", 1, || queue.fill(&first, &PATTERN, SIZE)?.wait(), NO_FLOOR)?;
    for (name, to, from) in [
        ("on the device", second.at(0), first.at(0)),
        ("to pageable memory", host, second.at(0)),
        ("from pageable memory", first.at(0), host),
    ] {
        row(&format!("copy 4 GiB {name}"), 1, || queue.copy(to, from, SIZE)?.wait(), NO_FLOOR)?;
        ensure!(read(queue, to + (SIZE - PATTERN.len()), PATTERN.len())? == PATTERN, "4 GiB {name} is wrong");
    }
    Ok(())
}
