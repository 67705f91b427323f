//! Launches at and past a limit. A refusal names the limit and the value, and nothing is ever cut short.

use super::prelude::*;

cases![
    too_large_a_group,
    a_group_that_does_not_divide_the_range,
    bad_dimension_counts,
    too_much_local_memory,
    too_many_groups,
    many_groups_in_a_slow_dimension,
    too_large_an_offset,
    unset_arguments,
    wrong_arguments,
    a_wide_number_is_taken_if_it_fits,
];

#[track_caller]
fn assert_names(t: &Test, error: &Error, numbers: &[usize]) {
    let named = |number: &usize| error.message.contains(&number.to_string());
    assert!(!t.is_syclone || numbers.iter().all(named), "{error} does not name {numbers:?}");
}

/// Launches `count`, asserting that all its work-items ran if it was accepted and none if it was refused.
fn count(t: &Test, range: Range) -> Result {
    let (queue, counter) = (t.queue()?, t.on_device(&[0u32])?);
    let launched = queue.launch(&t.kernel("count", &[&counter])?, range).map(drop);
    let expected = if launched.is_ok() { range.global.iter().map(|&size| size as u128).product() } else { 0 };
    assert_eq!(u128::from(queue.download(&counter).unwrap()[0]), expected, "{range:?}");
    launched
}

fn too_large_a_group(t: &Test) -> Outcome {
    let limit = t.device.info(PI_DEVICE_INFO_MAX_WORK_GROUP_SIZE).usize()?;
    let group = |size: [usize; 3]| count(t, Range::new(size).in_groups_of(size));
    assert_names(
        t,
        &assert_fails!(group([limit, 2, 1]), PI_ERROR_INVALID_WORK_GROUP_SIZE),
        &[limit, 2 * limit],
    );
    let sides = t.device.info(PI_DEVICE_INFO_MAX_WORK_ITEM_SIZES).list::<usize>()?;
    for axis in 0..3 {
        let mut size = [1; 3];
        size[axis] = sides[axis];
        group(size)?;
        size[axis] += 1;
        let error =
            assert_fails!(group(size), PI_ERROR_INVALID_WORK_GROUP_SIZE | PI_ERROR_INVALID_WORK_ITEM_SIZE);
        assert_names(t, &error, &[sides[axis], size[axis]]);
    }
    Ok(())
}

fn a_group_that_does_not_divide_the_range(t: &Test) -> Outcome {
    let error =
        assert_fails!(count(t, Range::new([8, 101]).in_groups_of([8, 17])), PI_ERROR_INVALID_WORK_GROUP_SIZE);
    assert_names(t, &error, &[101, 17]);
    Ok(())
}

fn bad_dimension_counts(t: &Test) -> Outcome {
    for dimensions in [0, 4, u32::MAX] {
        assert_fails!(count(t, Range { dimensions, ..Range::new([1]) }), PI_ERROR_INVALID_WORK_DIMENSION);
    }
    Ok(())
}

fn too_much_local_memory(t: &Test) -> Outcome {
    let (queue, data, limit) =
        (t.queue()?, t.on_device(&[0u64])?, t.device.info(PI_DEVICE_INFO_LOCAL_MEM_SIZE).usize()?);
    let launch = |name, arguments: &[&dyn Argument]| queue.launch(&t.kernel(name, arguments)?, 1);
    let error =
        assert_fails!(launch("reverse", &[&data, &Local(limit + 128), &0]), PI_ERROR_OUT_OF_RESOURCES);
    assert_names(t, &error, &[limit, limit + 128]);
    // Sums that wrap around in 32 and in 64 bits.
    for size in [limit / 2 + 128, 1 << 31, 1 << 63] {
        assert_fails!(
            launch("mirror", &[&data, &Local(size), &Local(size), &Local(8)]),
            PI_ERROR_OUT_OF_RESOURCES
        );
    }
    t.assert_usable()
}

fn too_many_groups(t: &Test) -> Outcome {
    t.needs_syclone()?;
    // Cut to 32 bits, each of these is 5.
    let huge = (1 << 32) + 5;
    for global in [[huge, 1, 1], [1, huge, 1], [1, 1, huge]] {
        let error =
            assert_fails!(count(t, Range::new(global).in_groups_of([1])), PI_ERROR_INVALID_GLOBAL_WORK_SIZE);
        assert_names(t, &error, &[huge]);
    }
    assert_fails!(count(t, Range::new([usize::MAX; 3])), PI_ERROR_INVALID_GLOBAL_WORK_SIZE);
    Ok(())
}

/// CUDA stops at 65,535 there, and HIP at one more.
fn many_groups_in_a_slow_dimension(t: &Test) -> Outcome {
    count(t, Range::new([1, 65_535]).in_groups_of([1]))?;
    count(t, Range::new([1, 1 << 18]))?;
    let limit = if t.backend == Backend::Hip { 65_536 } else { 65_535 };
    for global in [[1, 70_000, 1], [1, 1, 70_000]] {
        if let refused @ Err(_) = count(t, Range::new(global).in_groups_of([1])) {
            assert_names(t, &assert_fails!(refused, PI_ERROR_INVALID_GLOBAL_WORK_SIZE), &[70_000, limit]);
        }
    }
    Ok(())
}

fn too_large_an_offset(t: &Test) -> Outcome {
    t.needs_native_kernels()?;
    let (queue, out) = (t.queue()?, t.on_device(&[0u32; 6])?);
    let kernel = t.kernel("ids", &[&out])?;
    for offset in [1 << 32, usize::MAX] {
        let error = assert_fails!(
            queue.launch(&kernel, Range::new([2]).starting_at([offset])),
            PI_ERROR_INVALID_GLOBAL_OFFSET
        );
        assert_names(t, &error, &[offset]);
    }
    Ok(())
}

fn unset_arguments(t: &Test) -> Outcome {
    let (queue, out) = (t.queue()?, t.on_device(&[0u32])?);
    let (first_only, last_only) = (t.kernel("store", &[&out])?, t.kernel("store", &[])?);
    assert_fails!(queue.launch(&last_only, 1), PI_ERROR_INVALID_KERNEL_ARGS);
    last_only.set(1, &7)?;
    assert_fails!(queue.launch(&last_only, 1), PI_ERROR_INVALID_KERNEL_ARGS);
    assert_fails!(queue.launch(&first_only, 1), PI_ERROR_INVALID_KERNEL_ARGS);
    Ok(())
}

fn wrong_arguments(t: &Test) -> Outcome {
    let (queue, out) = (t.queue()?, t.on_device(&[0u32])?);
    let kernel = t.kernel("store", &[&out, &7])?;
    let set = |index, argument: Bytes| match ur::kernels_keep_arguments() {
        true => kernel.set(index, &argument),
        false => {
            let other = t.kernel("store", &[&out, &8])?;
            other.set(index, &argument).and_then(|()| queue.launch_without_event(&other, 1))
        }
    };
    for index in [2, u32::MAX] {
        assert_fails!(set(index, Bytes(&[1; 4])), PI_ERROR_INVALID_ARG_INDEX);
    }
    for size in [0, 2, 8, 100_000] {
        assert_fails!(set(1, Bytes(&vec![1; size])), PI_ERROR_INVALID_ARG_SIZE);
    }
    queue.launch(&kernel, 1)?;
    assert_eq!(queue.download(&out)?, [7], "a refused argument replaced a good one");
    Ok(())
}

fn a_wide_number_is_taken_if_it_fits(t: &Test) -> Outcome {
    t.needs_syclone()?;
    let (queue, out) = (t.queue()?, t.on_device(&[0u32])?);
    queue.launch(&t.kernel("store", &[&out, &Bytes(&u64::from(u32::MAX).to_le_bytes())])?, 1)?;
    assert_eq!(queue.download(&out)?, [u32::MAX]);
    Ok(())
}
