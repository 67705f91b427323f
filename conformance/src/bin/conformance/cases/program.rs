//! Binaries, building, linking and device globals.

use syclone_jit::compiler::Target;

use super::prelude::*;
use kernels::TABLE;

cases![
    describes_itself,
    its_binary_builds_again,
    kernels_need_a_built_program,
    a_kernel_outlives_its_program,
    junk_binaries_are_refused,
    ptx_runs,
    fatbinaries_run,
    bad_ptx_gives_a_log,
    ptx_modules_link,
    a_missing_symbol_fails_the_link,
    bundles_give_the_matching_code_object,
    a_bundle_with_no_match_says_what_it_has,
    globals_are_read_and_written,
    the_first_address_in_a_global_completes_the_queue,
    globals_have_addresses,
    each_program_has_its_own_globals,
    bad_global_accesses_are_refused,
];

fn assert_runs(t: &Test, program: &Program) -> Outcome {
    let out = t.on_host(&[0u32; 3])?;
    t.queue()?.launch(&program.kernel("store", &[&out, &42])?, 3)?.wait()?;
    assert_eq!(out.to_vec(), [42; 3]);
    Ok(())
}

/// Everything that the plugin says of a binary which it must refuse.
#[track_caller]
fn refusal(t: &Test, binary: &[u8]) -> Result<String> {
    let program = match t.context().program(t.devices(), binary, &[]) {
        Ok(program) => program,
        refused => return Ok(assert_fails!(refused, PI_ERROR_INVALID_BINARY).message),
    };
    assert_fails!(program.build(t.devices()), PI_ERROR_BUILD_PROGRAM_FAILURE);
    let status = program.build_info(&t.device, PI_PROGRAM_BUILD_INFO_STATUS).get::<i32>()?;
    let log = program.build_info(&t.device, PI_PROGRAM_BUILD_INFO_LOG).text()?;
    assert!(status == PI_PROGRAM_BUILD_STATUS_ERROR && !log.is_empty(), "status {status}, log {log:?}");
    Ok(log)
}

fn describes_itself(t: &Test) -> Outcome {
    let program = t.program();
    assert_eq!(program.info(PI_PROGRAM_INFO_CONTEXT).usize()?, t.context().id());
    assert_eq!(program.info(PI_PROGRAM_INFO_NUM_DEVICES).u32()?, 1);
    assert_eq!(program.info(PI_PROGRAM_INFO_DEVICES).list::<usize>()?, [t.device.id()]);
    assert_eq!(program.clone().info(PI_PROGRAM_INFO_REFERENCE_COUNT).u32()?, 2);
    let names = program.info(PI_PROGRAM_INFO_KERNEL_NAMES).text()?;
    assert!(
        ["store", "hold", "mirror"].iter().all(|kernel| names.split(';').any(|name| name == *kernel)),
        "{names}"
    );
    assert_eq!(program.info(PI_PROGRAM_INFO_NUM_KERNELS).usize()?, names.split(';').count());
    let info = |name| program.build_info(&t.device, name);
    assert_eq!(info(PI_PROGRAM_BUILD_INFO_STATUS).get::<i32>()?, PI_PROGRAM_BUILD_STATUS_SUCCESS);
    assert_eq!(info(PI_PROGRAM_BUILD_INFO_BINARY_TYPE).u32()?, PI_PROGRAM_BINARY_TYPE_EXECUTABLE);
    assert_eq!(info(PI_PROGRAM_BUILD_INFO_OPTIONS).text()?, "");
    Ok(())
}

fn its_binary_builds_again(t: &Test) -> Outcome {
    assert_runs(t, &t.build(&t.program().binary()?)?)
}

fn kernels_need_a_built_program(t: &Test) -> Outcome {
    let program = t.context().program(t.devices(), &t.binary, &[])?;
    assert_fails!(program.kernel("store", &[]), PI_ERROR_INVALID_PROGRAM_EXECUTABLE);
    program.build(t.devices())?;
    assert_fails!(program.kernel("stor", &[]), PI_ERROR_INVALID_KERNEL_NAME);
    assert_runs(t, &program)
}

fn a_kernel_outlives_its_program(t: &Test) -> Outcome {
    let (gate, queue, out) = (t.gate()?, t.queue()?, t.on_host(&[0u32])?);
    let kernel = t.build(&t.binary)?.kernel("append", &[&out, &4])?;
    queue.launch(&kernel, 1)?.wait()?;
    gate.hold(&queue)?;
    let last = queue.launch(&kernel, 1)?;
    // The last release may wait for the launch, but must not take its code away.
    gate.assert_blocks(|| {
        drop(kernel);
        last.wait()
    })?;
    assert_eq!(out.get(0), 44);
    Ok(())
}

fn junk_binaries_are_refused(t: &Test) -> Outcome {
    let fatbinary_magic = [&0xBA55_ED50u32.to_le_bytes()[..], &noise(60, 1)].concat();
    let bundle_magic = [BUNDLE_MAGIC, &noise(60, 1)].concat();
    for junk in [
        &noise(1000, 1),
        &b"not a program\0"[..],
        &[0],
        &t.binary[..16],
        &t.binary[..t.binary.len() / 2],
        &fatbinary_magic,
        &bundle_magic,
    ] {
        refusal(t, junk)?;
    }
    assert_fails!(
        t.context().program(t.devices(), &[], &[]),
        PI_ERROR_INVALID_VALUE | PI_ERROR_INVALID_BINARY
    );
    t.assert_usable()
}

fn ptx_target(t: &Test) -> Outcome<Target> {
    needs(t.backend == Backend::Cuda, "needs a CUDA device")?;
    Ok(Target::Ptx { sm: kernels::sm(&t.device)? })
}

fn ptx_runs(t: &Test) -> Outcome {
    let ptx = kernels::compile_for_target(&ptx_target(t)?)?;
    assert_runs(t, &t.build(&ptx)?)?;
    // The length is given, so the text needs no NUL.
    assert_runs(t, &t.build(&ptx[..ptx.len() - 1])?)
}

/// Wraps a cubin or PTX as `fatbinary --compress=false` does.
fn fatbinary(code: &[u8], sm: u32) -> Vec<u8> {
    let size = code.len().next_multiple_of(8) as u32;
    // Kind, own size, size of the code, place of the options, version, architecture and flags.
    let entry: &[u32] = if code.starts_with(b"\x7FELF") {
        &[0x0101_0002, 72, size, 0, 0, 0, 0x0001_0007, sm, 0, 0, 0x11, 0, 0, 0, 0, 0, 0, 0]
    } else {
        &[0x0101_0001, 88, size, 0, 0, 72, 0x0007_0000, sm, 0, 0, 0x11, 0, 0, 0, 0, 0, 0, 0, 80, 0, 0, 0]
    };
    let header = [0xBA55_ED50, 0x0010_0001, entry[1] + size, 0];
    let mut bytes = [bytemuck::cast_slice(&header), bytemuck::cast_slice(entry), code].concat();
    bytes.resize(bytes.len().next_multiple_of(8), 0);
    bytes
}

fn fatbinaries_run(t: &Test) -> Outcome {
    let ptx = kernels::compile_for_target(&ptx_target(t)?)?;
    for code in [&t.binary, &ptx] {
        assert_runs(t, &t.build(&fatbinary(code, kernels::sm(&t.device)?))?)?;
    }
    Ok(())
}

fn bad_ptx_gives_a_log(t: &Test) -> Outcome {
    ptx_target(t)?;
    let log =
        refusal(t, b".version 7.0\n.target sm_50\n.address_size 64\n.visible .entry k() { frobnicate; }\n")?;
    assert!(log.contains("frobnicate"), "{log:?}");
    Ok(())
}

const CALLER: &str = r#"
    extern "C" __device__ unsigned borrowed(unsigned value);
    extern "C" __global__ void store(unsigned *out, unsigned value) {
      out[blockIdx.x * blockDim.x + threadIdx.x] = borrowed(value / 2);
    }"#;
const CALLEE: &str = r#"extern "C" __device__ unsigned borrowed(unsigned value) { return value * 2; }"#;

fn object(t: &Test, source: &str) -> Outcome<Program> {
    let ptx = kernels::compile_source(source, &ptx_target(t)?, &["-rdc=true"])?;
    let program = t.context().program(t.devices(), &ptx, &[])?;
    program.compile(t.devices())?;
    Ok(program)
}

fn ptx_modules_link(t: &Test) -> Outcome {
    assert_runs(t, &t.context().link(t.devices(), &[object(t, CALLER)?, object(t, CALLEE)?])?)
}

fn a_missing_symbol_fails_the_link(t: &Test) -> Outcome {
    let error =
        assert_fails!(t.context().link(t.devices(), &[object(t, CALLER)?]), PI_ERROR_LINK_PROGRAM_FAILURE);
    assert!(error.message.contains("borrowed"), "{error}");
    t.assert_usable()
}

const BUNDLE_MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";

/// A clang offload bundle of code objects, by architecture, after the empty entry for the host.
fn bundle(objects: &[(&str, &[u8])]) -> Vec<u8> {
    let objects = objects
        .iter()
        .map(|&(architecture, code)| (format!("hipv4-amdgcn-amd-amdhsa--{architecture}"), code));
    let entries: Vec<_> =
        [("host-x86_64-unknown-linux-".into(), &[][..])].into_iter().chain(objects).collect();
    let (mut header, mut body) = ([BUNDLE_MAGIC, &entries.len().to_le_bytes()].concat(), Vec::new());
    for (name, code) in entries {
        header.extend(
            bytemuck::bytes_of(&[4096 + body.len(), code.len(), name.len()]).iter().chain(name.as_bytes()),
        );
        body.extend(code);
        body.resize(body.len().next_multiple_of(4096), 0);
    }
    header.resize(4096, 0);
    [header, body].concat()
}

/// A code object for an architecture that the device does not have.
fn decoy(t: &Test) -> Outcome<(&'static str, Vec<u8>)> {
    needs(t.backend == Backend::Hip, "needs a HIP device")?;
    let arch = if kernels::architecture(&t.device)?.starts_with("gfx906") { "gfx908" } else { "gfx906" };
    let source = r#"extern "C" __global__ void decoy() {}"#;
    Ok((arch, kernels::compile_source(source, &Target::Amd { arch: arch.into() }, &[])?))
}

fn bundles_give_the_matching_code_object(t: &Test) -> Outcome {
    let ((other, decoy), own) = (decoy(t)?, kernels::architecture(&t.device)?);
    let opposite: String = own
        .chars()
        .map(|letter| match letter {
            '+' => '-',
            '-' => '+',
            _ => letter,
        })
        .collect();
    let mut objects = vec![(other, &decoy[..]), (&own, &t.binary)];
    objects.extend((opposite != own).then_some((&*opposite, &decoy[..])));
    for _ in 0..objects.len() {
        assert_runs(t, &t.build(&bundle(&objects))?)?;
        objects.rotate_left(1);
    }
    Ok(())
}

fn a_bundle_with_no_match_says_what_it_has(t: &Test) -> Outcome {
    let ((other, decoy), own) = (decoy(t)?, kernels::architecture(&t.device)?);
    let message = refusal(t, &bundle(&[(other, &decoy)]))?;
    let flag = format!("--offload-arch={}", own.split(':').next().unwrap());
    assert!(message.contains(other) && message.contains(&flag), "{message:?}");
    Ok(())
}

fn table(queue: &Queue, program: &Program) -> Result<Vec<u32>> {
    let words = Array::pageable(&[0u32; 4]);
    queue.blocking().read_global(&words, (program, TABLE, 0), 16)?;
    Ok(words.to_vec())
}

fn globals_are_read_and_written(t: &Test) -> Outcome {
    t.needs_native_kernels()?;
    let (queue, program, word) = (t.queue()?, t.program(), Array::pageable(&[0u32]));
    assert_eq!(table(&queue, program)?, [1, 2, 3, 4]);
    queue.write_global((program, TABLE, 4), &Array::pageable(&[7u32, 8]), 8)?;
    queue.launch(&t.kernel("append_to_table", &[&5])?, 4)?;
    queue.read_global(&word, (program, TABLE, 8), 4)?.wait()?;
    assert_eq!(word.get(0), 85);
    assert_eq!(table(&queue, program)?, [15, 75, 85, 45]);
    Ok(())
}

/// DPC++ releases the wrong events if those that set up a program's globals complete one by one.
fn the_first_address_in_a_global_completes_the_queue(t: &Test) -> Outcome {
    t.needs_syclone()?;
    t.needs_native_kernels()?;
    let (queue, address) = (t.queue_with(OUT_OF_ORDER)?, t.on_host(&[7u32, 8])?);
    let (first_gate, second_gate) = (t.gate()?, t.gate()?);
    let held = first_gate.hold(&queue)?;
    std::thread::scope(|scope| {
        scope.spawn(|| first_gate.open());
        let written = queue.write_global((t.program(), TABLE, 0), &address, 8)?;
        assert!(held.is_complete()? && written.is_complete()?);
        Outcome::Ok(())
    })?;

    second_gate.hold(&queue)?;
    queue.write_global((t.program(), TABLE, 0), &address, 8)?;
    second_gate.open();
    queue.finish()?;
    second_gate.assert_opened();
    assert_eq!(table(&queue, t.program())?, [7, 8, 3, 4]);
    Ok(())
}

fn globals_have_addresses(t: &Test) -> Outcome {
    t.needs_native_kernels()?;
    let (queue, (address, size)) = (t.queue()?, t.program().global(&t.device, TABLE)?);
    assert_eq!(size, 16);
    queue.launch(&t.kernel("append", &[&address, &0])?, 4)?;
    assert_eq!(table(&queue, t.program())?, [10, 20, 30, 40]);
    Ok(())
}

fn each_program_has_its_own_globals(t: &Test) -> Outcome {
    t.needs_native_kernels()?;
    let queue = t.queue()?;
    queue.launch(&t.kernel("append_to_table", &[&5])?, 4)?.wait()?;
    for _ in 0..2 {
        let other = t.build(&t.binary)?;
        queue.launch(&other.kernel("append_to_table", &[&6])?, 4)?;
        assert_eq!(table(&queue, &other)?, [16, 26, 36, 46]);
    }
    assert_eq!(table(&queue, t.program())?, [15, 25, 35, 45]);
    Ok(())
}

fn bad_global_accesses_are_refused(t: &Test) -> Outcome {
    t.needs_native_kernels()?;
    let (queue, program, host) = (t.queue()?, t.program(), Array::pageable(&[9u32; 8]));
    for (name, offset, size) in [(c"absent", 0, 4), (TABLE, 0, 17), (TABLE, 16, 1), (TABLE, usize::MAX, 2)] {
        assert_fails!(queue.read_global(&host, (program, name, offset), size), PI_ERROR_INVALID_VALUE);
        assert_fails!(queue.write_global((program, name, offset), &host, size), PI_ERROR_INVALID_VALUE);
    }
    assert_eq!(table(&queue, program)?, [1, 2, 3, 4]);
    Ok(())
}
