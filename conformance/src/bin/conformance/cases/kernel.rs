//! Arguments, ranges and launches.

use super::prelude::*;

cases![
    describes_itself,
    values_of_every_size_arrive,
    arguments_are_taken_at_the_launch,
    arguments_can_be_set_in_any_order,
    pointers_and_null_arrive,
    large_arguments_arrive,
    arguments_near_32_kib_arrive,
    local_arguments_are_apart_and_aligned,
    all_of_local_memory_can_be_used,
    every_work_item_runs_once,
    global_offsets_shift_the_ids,
    the_given_group_size_is_used,
    a_good_group_size_is_chosen,
    a_required_group_size_is_enforced,
    printf_reaches_stdout,
    a_true_assertion_passes,
    a_false_assertion_faults_the_device,
    an_illegal_access_faults_the_device,
];

fn describes_itself(t: &Test) -> Outcome {
    let kernel = t.kernel("values", &[])?;
    assert_eq!(kernel.info(PI_KERNEL_INFO_FUNCTION_NAME).text()?, "values");
    assert_eq!(kernel.info(PI_KERNEL_INFO_NUM_ARGS).u32()?, 7);
    assert_eq!(kernel.info(PI_KERNEL_INFO_CONTEXT).usize()?, t.context().id());
    assert_eq!(kernel.info(PI_KERNEL_INFO_PROGRAM).usize()?, t.program().id());
    assert_eq!(kernel.clone().info(PI_KERNEL_INFO_REFERENCE_COUNT).u32()?, 2);

    let info = |name| kernel.group_info(&t.device, name);
    let largest = info(PI_KERNEL_GROUP_INFO_WORK_GROUP_SIZE).usize()?;
    assert!((1..=t.device.info(PI_DEVICE_INFO_MAX_WORK_GROUP_SIZE).usize()?).contains(&largest));
    assert!((1..=largest).contains(&info(PI_KERNEL_GROUP_INFO_PREFERRED_WORK_GROUP_SIZE_MULTIPLE).usize()?));
    assert_eq!(info(PI_KERNEL_GROUP_INFO_COMPILE_WORK_GROUP_SIZE).get::<[usize; 3]>()?, [0; 3]);
    assert_eq!(info(PI_KERNEL_GROUP_INFO_LOCAL_MEM_SIZE).u64()?, 0);
    info(PI_KERNEL_GROUP_INFO_PRIVATE_MEM_SIZE).u64()?;
    let sub_group = kernel.sub_group_info(&t.device, PI_KERNEL_MAX_SUB_GROUP_SIZE, [largest, 1, 1])?;
    assert!(t.device.info(PI_DEVICE_INFO_SUB_GROUP_SIZES_INTEL).list()?.contains(&(sub_group as usize)));
    Ok(())
}

fn values_of_every_size_arrive(t: &Test) -> Outcome {
    let (out, odd) = (t.on_host(&[0u64; 7])?, Bytes(bytemuck::bytes_of(&[4u16, 0, 5])));
    let kernel = t.kernel("values", &[&out, &0xF1u8, &(u64::MAX - 2), &3u8, &odd, &0xABCDu16, &7.5f32])?;
    t.queue()?.launch(&kernel, 1)?.wait()?;
    assert_eq!(out.to_vec(), [0xF1, u64::MAX - 2, 3, 4, 5, 0xABCD, 7]);
    Ok(())
}

fn arguments_are_taken_at_the_launch(t: &Test) -> Outcome {
    let (gate, queue, out) = (t.gate()?, t.queue()?, t.on_host(&[0u32; 100])?);
    let kernel = t.kernel("store", &[])?;
    gate.hold(&queue)?;
    for index in 0..100 {
        kernel.set(0, &out.at(index))?;
        kernel.set(1, &(index as u32))?;
        queue.launch(&kernel, 1)?;
    }
    gate.open();
    queue.finish()?;
    assert_eq!(out.to_vec(), counting(100));
    Ok(())
}

fn arguments_can_be_set_in_any_order(t: &Test) -> Outcome {
    let (queue, usm, buffer, kernel) =
        (t.queue()?, t.on_device(&[1u32])?, t.buffer(&[2u32])?, t.kernel("append", &[])?);
    kernel.set(1, &7)?;
    kernel.set(0, &buffer)?;
    queue.launch(&kernel, 1)?;
    kernel.set(0, &usm)?;
    queue.launch(&kernel, 1)?;
    queue.launch(&kernel, 1)?;
    assert_eq!((queue.download(&usm)?, queue.contents::<u32>(&buffer)?), (vec![177], vec![27]));
    Ok(())
}

fn pointers_and_null_arrive(t: &Test) -> Outcome {
    let (queue, out, data) = (t.queue()?, t.on_host(&[1u64])?, t.on_device(&[0u8; 8])?);
    let examples: [(&dyn Argument, Address); 3] =
        [(&Address::NULL, Address::NULL), (&data.at(3), data.at(3)), (&*Mem::null(), Address::NULL)];
    for (argument, expected) in examples {
        queue.launch(&t.kernel("address_of", &[&out, argument])?, 1)?.wait()?;
        assert_eq!(out.get(0), expected.0 as u64);
    }
    Ok(())
}

fn echo(t: &Test, bytes: usize) -> Outcome {
    let limit = t.device.info(PI_DEVICE_INFO_MAX_PARAMETER_SIZE).usize()?;
    needs(limit >= bytes + 8, &format!("the device takes {limit} bytes of arguments"))?;
    let (queue, values, out) = (t.queue()?, noise(bytes, 1), t.on_device(&vec![0u8; bytes])?);
    queue.launch(&t.kernel(&format!("echo_{bytes}"), &[&out, &Bytes(&values)])?, 1)?;
    assert_same!(queue.download(&out)?, values);
    Ok(())
}

fn large_arguments_arrive(t: &Test) -> Outcome {
    echo(t, 2000)
}

fn arguments_near_32_kib_arrive(t: &Test) -> Outcome {
    echo(t, 32000)
}

fn local_arguments_are_apart_and_aligned(t: &Test) -> Outcome {
    let (queue, out) = (t.queue()?, t.on_host(&[0u64; 3 * 101])?);
    let kernel = t.kernel("mirror", &[&out])?;
    // One kernel object, so that each size must displace the one before.
    for group in [13, 101, 1, 64] {
        for (index, element) in [(3, 2), (1, 1), (2, 8)] {
            kernel.set(index, &Local(group * element))?;
        }
        queue.launch(&kernel, Range::new([3 * group]).in_groups_of([group]))?.wait()?;
        let expected: Vec<_> = (0..3 * group)
            .map(|id| (id - id % group, group - 1 - id % group))
            .map(|(first, other)| (((first + other) << 32) + (other << 8) + other) as u64)
            .collect();
        assert_same!(out.to_vec()[..3 * group], expected, "groups of {group}");
    }
    Ok(())
}

fn all_of_local_memory_can_be_used(t: &Test) -> Outcome {
    let (queue, kernel) = (t.queue()?, t.kernel("reverse", &[])?);
    let most = t.device.info(PI_DEVICE_INFO_LOCAL_MEM_SIZE).usize()?;
    for bytes in [1024, most / 2, most, 1024] {
        let mut values = counting(bytes as u32 / 4);
        let data = t.on_device(&values)?;
        kernel.set(0, &data)?;
        kernel.set(1, &Local(bytes))?;
        kernel.set(2, &(values.len() as u32))?;
        queue.launch(&kernel, Range::new([64]).in_groups_of([64]))?;
        values.reverse();
        assert_same!(queue.download(&data)?, values, "{bytes} bytes");
    }
    Ok(())
}

/// Launches `kernel`, which is `ids`, and asserts that the work-items of `range` ran and no other.
fn assert_ids(t: &Test, kernel: &Kernel, range: Range) -> Outcome {
    let ([width, height, depth], [x, y, z]) = (range.global, range.offset);
    let id = |index| {
        [x + index % width, y + index / width % height, z + index / width / height].map(|id| id as u32)
    };
    let expected: Vec<_> = (0..width * height * depth).map(id).chain([[u32::MAX; 3]; 1024]).collect();
    let (queue, out) = (t.queue()?, t.on_device(&vec![[u32::MAX; 3]; expected.len()])?);
    kernel.set(0, &out)?;
    queue.launch(kernel, range)?;
    assert_same!(queue.download(&out)?, expected, "{range:?}");
    Ok(())
}

fn every_work_item_runs_once(t: &Test) -> Outcome {
    let kernel = t.kernel("ids", &[])?;
    [
        Range::new([1]),
        Range::new([10_007]),
        Range::new([4096]).in_groups_of([128]),
        Range::new([67, 31]),
        Range::new([2, 3000]),
        Range::new([24, 10]).in_groups_of([8, 5]),
        Range::new([7, 11, 13]),
        Range::new([1, 1, 512]),
        Range::new([8, 6, 4]).in_groups_of([4, 3, 2]),
    ]
    .into_iter()
    .try_for_each(|range| assert_ids(t, &kernel, range))
}

fn global_offsets_shift_the_ids(t: &Test) -> Outcome {
    let kernel = t.kernel("ids", &[])?;
    [
        Range::new([100]).starting_at([7]),
        Range::new([8, 6]).starting_at([0, 1 << 20]).in_groups_of([4, 3]),
        Range::new([100]),
        Range::new([3, 4, 5]).starting_at([10, 20, 30]),
    ]
    .into_iter()
    .try_for_each(|range| assert_ids(t, &kernel, range))
}

/// The group size and the group count with which a kernel ran.
fn shape(t: &Test, name: &str, range: Range) -> Result<[[u32; 3]; 2]> {
    let out = t.on_host(&[[[0; 3]; 2]])?;
    t.queue()?.launch(&t.kernel(name, &[&out])?, range)?.wait()?;
    Ok(out.get(0))
}

fn the_given_group_size_is_used(t: &Test) -> Outcome {
    assert_eq!(shape(t, "shape", Range::new([12, 10, 6]).in_groups_of([3, 5, 1]))?, [[3, 5, 1], [4, 2, 6]]);
    let largest =
        t.kernel("shape", &[])?.group_info(&t.device, PI_KERNEL_GROUP_INFO_WORK_GROUP_SIZE).usize()?;
    assert_eq!(
        shape(t, "shape", Range::new([2 * largest]).in_groups_of([largest]))?,
        [[largest as u32, 1, 1], [2, 1, 1]]
    );
    Ok(())
}

fn a_good_group_size_is_chosen(t: &Test) -> Outcome {
    for global in [[1 << 20, 1, 1], [1_000_000, 1, 1], [1000, 1000, 1], [1, 1 << 18, 1], [3, 5, 1 << 14]] {
        let [size, count] = shape(t, "shape", Range::new(global))?;
        assert_eq!([0, 1, 2].map(|axis| (size[axis] * count[axis]) as usize), global);
        if matches!(t.backend, Backend::Cuda | Backend::Hip) {
            assert!(size.iter().product::<u32>() >= 32, "groups of {size:?} for {global:?}");
        }
    }
    Ok(())
}

fn a_required_group_size_is_enforced(t: &Test) -> Outcome {
    let kernel = t.kernel("shape_4x2", &[])?;
    let required =
        kernel.group_info(&t.device, PI_KERNEL_GROUP_INFO_COMPILE_WORK_GROUP_SIZE).get::<[usize; 3]>()?;
    assert_eq!(required, [4, 2, 1]);
    let range = Range::new([16, 16]);
    assert_eq!(shape(t, "shape_4x2", range.in_groups_of([4, 2]))?, [[4, 2, 1], [4, 8, 1]]);
    assert_fails!(shape(t, "shape_4x2", range.in_groups_of([2, 4])), PI_ERROR_INVALID_WORK_GROUP_SIZE);
    if t.is_syclone {
        assert_eq!(shape(t, "shape_4x2", range)?, [[4, 2, 1], [4, 8, 1]]);
        assert_fails!(shape(t, "shape_4x2", Range::new([6, 2])), PI_ERROR_INVALID_WORK_GROUP_SIZE);
    }
    Ok(())
}

fn printf_reaches_stdout(t: &Test) -> Outcome {
    let queue = t.queue()?;
    queue.launch(&t.kernel("greet", &[&42])?, 3)?.wait()?;
    assert_eq!(own_output()?.matches("hello from kernel 42\n").count(), 3);
    queue.launch_without_event(&t.kernel("greet", &[&43])?, 1)?;
    queue.finish()?;
    assert!(own_output()?.contains("hello from kernel 43\n"));
    Ok(())
}

fn a_true_assertion_passes(t: &Test) -> Outcome {
    t.needs_native_kernels()?;
    t.queue()?.launch(&t.kernel("require", &[&1])?, 64)?.wait()?;
    t.assert_usable()
}

/// Asserts that the fault of `kernel` is reported wherever one asks, and that nothing hangs after it.
fn assert_faults(t: &Test, kernel: &Kernel) -> Outcome {
    let (queue, data) = (t.queue()?, t.on_device(&[0u32])?);
    let event = queue.launch(kernel, 1)?;
    assert_ne!(event.wait().expect_err("the wait reports the fault").message, "");
    assert!(!event.status().is_ok_and(|status| status >= PI_EVENT_COMPLETE));
    queue.download(&data).expect_err("the device stays faulted");
    Ok(())
}

fn a_false_assertion_faults_the_device(t: &Test) -> Outcome {
    t.needs_native_kernels()?;
    needs(t.backend != Backend::Hip, "AMD's runtime aborts the process")?;
    assert_faults(t, &t.kernel("require", &[&0])?)?;
    assert!(own_output()?.contains("Assertion `condition` failed"));
    Ok(())
}

fn an_illegal_access_faults_the_device(t: &Test) -> Outcome {
    needs(t.backend == Backend::Cuda, "only CUDA survives one")?;
    assert_faults(t, &t.kernel("store", &[&Address(8), &0])?)
}
