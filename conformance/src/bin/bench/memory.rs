//! The cost of fills, allocations and copies.

use std::hint::black_box;

use anyhow::ensure;
use pi_abi::*;
use syclone_conformance::client::*;

use crate::Bench;
use crate::table::{NO_FLOOR, row};

const LARGE: usize = 256 << 20;

pub fn size_name(bytes: usize) -> String {
    match bytes {
        0..1024 => format!("{bytes} bytes"),
        1024..0x10_0000 => format!("{} KiB", bytes >> 10),
        _ => format!("{} MiB", bytes >> 20),
    }
}

pub fn read(queue: &Queue, from: Address, size: usize) -> Result<Vec<u8>> {
    let mut bytes = vec![0; size];
    queue.blocking().copy(Address(bytes.as_mut_ptr() as usize), from, size)?;
    Ok(bytes)
}

pub fn fills(bench: &Bench) -> anyhow::Result<()> {
    const ROW: usize = 48_000;
    let (queue, memory) =
        (&bench.queue(0)?, bench.context.array::<u8>(Usm::Device, &bench.device, LARGE + (1 << 20))?);
    // A GPU fills so fast that one wait would show in the time.
    let batch = if bench.floor.is_some() { 10 } else { 1 };
    let lines = [1, 2, 3, 4, 8, 12, 16, 64, 100, 1024, 4099]
        .into_iter()
        .flat_map(|width| [(width, 0, false), (width, 1, false)]);
    for (width, offset, in_rows) in lines.chain([(4, 0, true), (12, 1, true)]) {
        let pattern: Vec<_> = std::iter::repeat_with(|| fastrand::u8(..)).take(width).collect();
        let (length, height, gap) =
            if in_rows { (ROW, LARGE / ROW, 128) } else { (LARGE - LARGE % width, 1, 0) };
        let start = memory.at(offset);
        let fill = || {
            (0..batch).try_for_each(|_| {
                queue.fill_2d((start, length + gap), &pattern, [length, height]).map(drop)
            })?;
            queue.finish()
        };
        let bare = bench.floor.as_ref().map(|floor| {
            || {
                (0..batch)
                    .try_for_each(|_| floor.driver.set_words(memory.at(0).0, 0, LARGE / 4, floor.stream))?;
                floor.driver.wait_for_stream(floor.stream)
            }
        });
        let shape = if in_rows { " in 2D" } else { "" };
        let alignment = if offset == 0 { "aligned" } else { "unaligned" };
        row(&format!("fill 256 MiB{shape}, width {width}, {alignment}"), batch, fill, bare)?;

        // The driver had the last turn.
        fill()?;
        let last = (height - 1) * (length + gap) + length - width;
        for place in [0, length / width / 2 * width, last] {
            ensure!(read(queue, start + place, width)? == pattern, "the fill is wrong at byte {place}");
        }
    }
    Ok(())
}

pub fn allocations(bench: &Bench) -> anyhow::Result<()> {
    const PAIRS: usize = 1000;
    let has_shared = bench.device.info(PI_DEVICE_INFO_USM_SINGLE_SHARED_SUPPORT).u64()? != 0;
    let kinds = [(Usm::Device, "device"), (Usm::Host, "host")]
        .into_iter()
        .chain(has_shared.then_some((Usm::Shared, "shared")));
    for (kind, kind_name) in kinds {
        let allocate = |size| bench.context.allocate(kind, &bench.device, size, 0);
        for (size, live) in [(4096, 0), (LARGE, 0), (4096, 100_000)] {
            let others = (0..live).map(|_| allocate(64)).collect::<Result<Vec<_>>>()?;
            let among = if live > 0 { ", among 100,000 live" } else { "" };
            let pairs = || (0..PAIRS).try_for_each(|_| bench.context.free(black_box(allocate(size)?)));
            row(
                &format!("allocate and free {}, {kind_name}{among}", size_name(size)),
                PAIRS,
                pairs,
                NO_FLOOR,
            )?;

            let block = bench.context.array::<u8>(kind, &bench.device, size)?;
            ensure!(bench.context.pointer_info(block.at(size - 1), PI_MEM_ALLOC_SIZE).usize()? == size);
            others.into_iter().try_for_each(|address| bench.context.free(address))?;
        }
    }
    Ok(())
}

pub fn copies(bench: &Bench) -> anyhow::Result<()> {
    let queue = &bench.queue(0)?;
    let device = bench.context.array::<u8>(Usm::Device, &bench.device, LARGE)?;
    let mut values = vec![0; LARGE];
    fastrand::fill(&mut values);
    let pinned = bench.context.array(Usm::Host, &bench.device, LARGE)?;
    pinned.assign(&values);
    let pageable = Array::pageable(&values);
    for (host, kind) in [(&pageable, "pageable"), (&pinned, "pinned")] {
        for size in [4, 4096, 256 << 10, 4 << 20, LARGE] {
            let batch = ((16 << 20) / size).clamp(1, 200);
            for upward in [true, false] {
                let (to, from) = if upward { (device.at(0), host.at(0)) } else { (host.at(0), device.at(0)) };
                let copy = || (0..batch).try_for_each(|_| queue.copy(to, from, size)?.wait());
                let bare = bench.floor.as_ref().map(|floor| {
                    move || {
                        (0..batch).try_for_each(|_| {
                            match upward {
                                true => floor.driver.upload(to.0, from.0, size, floor.stream)?,
                                false => floor.driver.download(to.0, from.0, size, floor.stream)?,
                            }
                            floor.driver.wait_for_stream(floor.stream)
                        })
                    }
                });
                let direction = if upward { "from" } else { "to" };
                row(
                    &format!("copy {} {direction} {kind} memory, and wait", size_name(size)),
                    batch,
                    copy,
                    bare,
                )?;
            }
            // A round trip by the plugin alone, with each target wiped first.
            queue.memset(&device, 0, size)?;
            queue.blocking().copy(&device, host, size)?;
            host.assign(&vec![0; size]);
            queue.blocking().copy(host, &device, size)?;
            ensure!(
                Array::<u8>::mapped(host.at(0), size).to_vec() == values[..size],
                "a copy of {size} bytes is wrong"
            );
        }
    }

    for size in [4096, 4 << 20] {
        let written = || {
            let buffer = bench.context.buffer(size)?;
            queue.write((&buffer, 0), &pageable, size)?.wait().map(|()| buffer)
        };
        let round = || (0..20).try_for_each(|_| written().map(drop));
        row(&format!("make, write and drop a buffer of {}", size_name(size)), 20, round, NO_FLOOR)?;
        ensure!(queue.contents::<u8>(&written()?)? == values[..size], "a buffer of {size} bytes is wrong");
    }
    Ok(())
}
