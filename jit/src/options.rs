//! The flags that make each compiler keep SPIR-V's meaning.

use crate::compiler::Target;

/// What every floating-point operation of a kernel allows. Compilers take these for a whole file.
#[derive(Clone, Copy, Default)]
pub struct Liberties {
    pub contraction: bool,
    pub reassociation: bool,
    /// Square roots may be as rough as SYCL allows, rather than correctly rounded.
    pub approximation: bool,
}

pub fn flags(target: &Target, liberties: Liberties) -> Vec<&'static str> {
    let mut flags = vec!["-w"];
    if matches!(target, Target::Cubin { .. } | Target::Ptx { .. }) {
        // NVRTC does no type-based alias analysis, and has no flag for reassociation.
        flags.push(if liberties.contraction { "-fmad=true" } else { "-fmad=false" });
        flags.extend(liberties.approximation.then_some("-prec-sqrt=false"));
        flags.push("-default-device");
        return flags;
    }
    flags.extend(["-fno-strict-aliasing", "-fno-math-errno", "-fno-trapping-math"]);
    flags.push(if liberties.contraction { "-ffp-contract=fast" } else { "-ffp-contract=off" });
    if *target == Target::Host {
        flags.extend(["-O3", "-fno-exceptions", "-fno-delete-null-pointer-checks", "-fno-stack-protector"]);
        flags.extend(["-fcf-protection=none", "-fno-plt", "-s", "-nodefaultlibs", "-lm", "-lc", "-lgcc"]);
        // GCC would move a call under the condition that its result is used, and then not vectorise it.
        flags.push("--param=sink-frequency-threshold=0");
        // It would fill a batch's column with narrow stores, which a wide load must then wait for.
        flags.push("-fno-builtin");
        flags.extend(machine(target));
        if liberties.reassociation {
            flags.extend(["-fassociative-math", "-fno-signed-zeros"]);
        }
    }
    flags
}

/// The instruction set to compile for. Naming a level, rather than `native`, lets unlike machines
/// share a cache.
pub fn machine(target: &Target) -> &'static [&'static str] {
    #[cfg(target_arch = "x86_64")]
    if *target == Target::Host {
        use std::arch::is_x86_feature_detected as has;
        return if has!("avx512vl") && has!("avx512bw") && has!("avx512dq") {
            &["-march=skylake-avx512", "-mprefer-vector-width=512"]
        } else if has!("avx2") && has!("fma") && has!("bmi2") {
            &["-march=haswell"]
        } else {
            &[]
        };
    }
    &[]
}
