//! Queues and events shared between threads.

use std::sync::{Barrier, Mutex};

use super::prelude::*;

cases![
    each_thread_has_its_own_stream,
    native_handle_is_the_calling_threads_stream,
    work_and_events_outlive_their_thread,
    finish_covers_a_thread_that_has_ended,
    an_in_order_queue_stays_ordered_across_threads,
    a_wait_does_not_block_other_threads,
    eight_threads_share_an_in_order_queue,
    eight_threads_share_an_out_of_order_queue,
    eight_threads_make_and_drop_everything,
];

fn each_thread_has_its_own_stream(t: &Test) -> Outcome {
    t.needs_syclone()?;
    let (gate, trace, queue) = (t.gate()?, t.trace()?, t.queue_with(OUT_OF_ORDER)?);
    let held = gate.hold(&queue)?;
    let stuck = t.kernel("store", &[&trace.address(), &1])?;
    (0..2).try_for_each(|_| queue.after([&held]).launch(&stuck, 1).map(drop))?;
    on_another_thread(|| gate.open_from(&queue))?;
    queue.finish()?;
    gate.assert_opened();
    Ok(())
}

fn native_handle_is_the_calling_threads_stream(t: &Test) -> Outcome {
    t.needs_syclone()?;
    t.idle_driver()?;
    let (first, second) = (t.queue_with(OUT_OF_ORDER)?, t.queue_with(OUT_OF_ORDER)?);
    let (streams, all_alive) = (Mutex::new(Vec::new()), Barrier::new(4));
    on_threads(4, |_| {
        let own = [first.native()?, first.native()?, second.native()?];
        all_alive.wait();
        assert_eq!(own, [own[0]; 3]);
        let mut streams = streams.lock().unwrap();
        assert!(!streams.contains(&own[0]), "two threads have one stream");
        streams.push(own[0]);
        Ok(())
    })
}

fn work_and_events_outlive_their_thread(t: &Test) -> Outcome {
    let (gate, trace, queue) = (t.gate()?, t.trace()?, t.queue_with(OUT_OF_ORDER)?);
    let mut last = on_another_thread(|| gate.hold(&queue))?;
    for digit in 1..=4 {
        last = on_another_thread(|| trace.mark(&queue.after([&last]), digit))?;
    }
    assert!(trace.digits() == 0 && !last.is_complete()?);
    gate.assert_blocks(|| last.wait())?;
    assert_eq!(trace.digits(), 1234);
    Ok(())
}

fn finish_covers_a_thread_that_has_ended(t: &Test) -> Outcome {
    super::default_stream::finish_covers_other_threads(t, &t.queue_with(OUT_OF_ORDER)?)
}

fn an_in_order_queue_stays_ordered_across_threads(t: &Test) -> Outcome {
    super::default_stream::stays_ordered_across_threads(t, &t.queue()?)
}

fn a_wait_does_not_block_other_threads(t: &Test) -> Outcome {
    let (gate, trace, queue) = (t.gate()?, t.trace()?, t.queue()?);
    let held = gate.hold(&queue)?;
    on_threads(3, |index| {
        match index {
            0 => queue.finish()?,
            1 => held.wait()?,
            _ => {
                settle();
                assert!(!trace.mark(&queue, 1)?.is_complete()? && !held.is_complete()?);
                gate.open();
            }
        }
        Ok(())
    })?;
    queue.finish()?;
    assert_eq!(trace.digits(), 1);
    Ok(())
}

/// Each thread runs a chain of launches on its own words, and checks them.
fn run_chains(t: &Test, queue: &Queue, linked: bool) -> Outcome {
    on_threads(8, |thread| {
        let data = t.on_device(&[thread; 64])?;
        let (kernel, mut last, mut expected) = (t.kernel("append", &[&data])?, None, thread);
        for step in 0..300u32 {
            kernel.set(1, &step)?;
            last = Some(queue.after(last.iter().filter(|_| linked)).launch(&kernel, 64)?);
            expected = expected.wrapping_mul(10).wrapping_add(step);
            if step % 10 == 9 {
                assert_same!(queue.after(&last).download(&data)?, [expected; 64], "thread {thread}");
            }
        }
        Ok(())
    })
}

fn eight_threads_share_an_in_order_queue(t: &Test) -> Outcome {
    run_chains(t, &t.queue()?, false)
}

fn eight_threads_share_an_out_of_order_queue(t: &Test) -> Outcome {
    run_chains(t, &t.queue_with(OUT_OF_ORDER)?, true)
}

fn eight_threads_make_and_drop_everything(t: &Test) -> Outcome {
    on_threads(8, |thread| {
        for round in 0..25 {
            let (queue, buffer) = (t.queue_with(u64::from(round) % 4)?, t.buffer(&[thread; 100])?);
            let other = t.on_device(&[round; 100])?;
            let combined = queue.launch(&t.kernel("combine", &[&buffer, &other])?, 100)?;
            assert_same!(queue.after([&combined]).contents::<u32>(&buffer)?, [thread * 31 + round; 100]);
        }
        Ok(())
    })
}
