//! What DPC++ says of a native image beside its bytes.

use std::collections::HashMap;

use crate::error::{Result, ensure};

/// DPC++ starts each value with its size.
const SIZE_PREFIX: usize = size_of::<u64>();

#[derive(Clone, Default)]
pub struct Metadata {
    /// By the kernel's name.
    pub(super) required_group_sizes: HashMap<String, [usize; 3]>,
    /// The symbol of each device global, by the name that programs use.
    pub(super) global_symbols: HashMap<String, String>,
}

impl Metadata {
    /// Takes an entry named `SUBJECT@TAG`. Other tags change nothing here.
    pub fn add(&mut self, name: &str, value: &[u8]) -> Result {
        let value = value.get(SIZE_PREFIX..).unwrap_or_default();
        match name.rsplit_once('@') {
            Some((kernel, "reqd_work_group_size")) => {
                let (lengths, rest) = value.as_chunks();
                let is_whole = (1..=3).contains(&lengths.len()) && rest.is_empty();
                ensure!(is_whole, InvalidGroupSize, "{name} does not hold 1 to 3 lengths");
                let length =
                    |axis: usize| lengths.get(axis).map_or(1, |&bytes| u32::from_le_bytes(bytes) as usize);
                self.required_group_sizes.insert(kernel.to_owned(), std::array::from_fn(length));
            }
            Some((global, "global_id_mapping")) => {
                self.global_symbols.insert(global.to_owned(), String::from_utf8_lossy(value).into_owned());
            }
            _ => {}
        }
        Ok(())
    }
}
