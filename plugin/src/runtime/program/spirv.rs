//! SPIR-V modules with their specialization constants, and a program binary that holds several.

use std::collections::BTreeMap;
use std::sync::Arc;

use rmpv::Value;

use crate::error::{Error, Result, ensure, error};

const SPIRV_MAGIC: [u8; 4] = 0x0723_0203_u32.to_le_bytes();

/// Starts a binary, which goes on as MessagePack: `[[module, [[id, value], ..]], ..]`.
const BINARY_MAGIC: &[u8] = b"Syclone SPIR-V 1";

#[derive(Clone, Debug, PartialEq)]
pub struct SpirvModule {
    pub bytes: Arc<[u8]>,
    constants: BTreeMap<u32, Vec<u8>>,
}

impl SpirvModule {
    /// The rest is checked by the build, whose log DPC++ shows.
    pub fn new(bytes: &[u8]) -> Result<Self> {
        ensure!(
            bytes.starts_with(&SPIRV_MAGIC),
            InvalidBinary,
            "the program does not start with SPIR-V's magic number"
        );
        Ok(Self { bytes: bytes.into(), constants: BTreeMap::new() })
    }

    pub fn specialize(&mut self, id: u32, value: &[u8]) {
        self.constants.insert(id, value.to_vec());
    }
}

pub fn parse(modules: &[SpirvModule]) -> Result<Vec<syclone_jit::Module>> {
    let parse = |module: &SpirvModule| {
        let mut parsed = syclone_jit::Module::parse(&module.bytes)?;
        module.constants.iter().try_for_each(|(&id, value)| parsed.specialize(id, value))?;
        Ok(parsed)
    };
    modules.iter().map(|module| parse(module).map_err(build_error)).collect()
}

pub fn build_error(cause: syclone_jit::Error) -> Error {
    error!(BuildFailed, "{cause}")
}

pub fn pack(modules: &[SpirvModule]) -> Vec<u8> {
    let pair = |first: Value, second: Value| Value::Array(vec![first, second]);
    let module = |module: &SpirvModule| {
        let constants = module.constants.iter().map(|(&id, value)| pair(id.into(), value.as_slice().into()));
        pair(module.bytes[..].into(), constants.collect())
    };
    let mut binary = BINARY_MAGIC.to_vec();
    rmpv::encode::write_value(&mut binary, &modules.iter().map(module).collect())
        .expect("a vector takes all bytes");
    binary
}

/// The modules of a binary, or `None` if it is neither SPIR-V nor the result of [`pack`].
pub fn unpack(binary: &[u8]) -> Option<Result<Vec<SpirvModule>>> {
    if let Ok(module) = SpirvModule::new(binary) {
        return Some(Ok(vec![module]));
    }
    let module = |value: &Value| {
        let mut module = SpirvModule::new(value[0].as_slice()?).ok()?;
        for constant in value[1].as_array()? {
            module.specialize(constant[0].as_u64()?.try_into().ok()?, constant[1].as_slice()?);
        }
        Some(module)
    };
    let packed = rmpv::decode::read_value_with_max_depth(&mut binary.strip_prefix(BINARY_MAGIC)?, 16).ok();
    let modules = packed.and_then(|packed| packed.as_array()?.iter().map(module).collect());
    Some(modules.ok_or_else(|| error!(InvalidBinary, "the program binary is damaged")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_binary_keeps_modules_and_constants_and_every_truncation_is_refused() {
        let mut modules = vec![SpirvModule::new(&SPIRV_MAGIC.repeat(5)).unwrap(); 2];
        modules[1].specialize(7, &[1, 2]);
        let binary = pack(&modules);
        assert_eq!(unpack(&binary).unwrap().unwrap(), modules);
        assert!((BINARY_MAGIC.len()..binary.len()).all(|size| unpack(&binary[..size]).unwrap().is_err()));
    }

    #[test]
    fn a_damaged_binary_is_refused_or_yields_no_more_than_it_holds() {
        let mut module = SpirvModule::new(&SPIRV_MAGIC.repeat(2)).unwrap();
        module.specialize(7, &[1, 2]);
        let (whole, mut rng) = (pack(&[module.clone(), module]), fastrand::Rng::with_seed(8));
        for _ in 0..5000 {
            let mut binary = whole.clone();
            (0..rng.usize(1..4))
                .for_each(|_| binary[rng.usize(BINARY_MAGIC.len()..whole.len())] = rng.u8(..));
            let modules = unpack(&binary).unwrap().unwrap_or_default();
            assert!(modules.iter().map(|module| module.bytes.len()).sum::<usize>() < whole.len());
        }
        let nested_arrays = [BINARY_MAGIC, &vec![0x91; 1 << 20]].concat();
        assert!(unpack(&nested_arrays).unwrap().is_err());
    }
}
