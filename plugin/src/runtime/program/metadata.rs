//! What DPC++ says of a native image beside its bytes.

use std::collections::HashMap;

use crate::error::{Result, ensure};

/// DPC++ starts each value with its size.
const SIZE_PREFIX: usize = size_of::<u64>();

#[derive(Clone, Default)]
pub struct Metadata {
    /// By the kernel's name.
    pub(super) group_bounds: HashMap<String, GroupBounds>,
    /// The symbol of each device global, by the name that programs use.
    pub(super) global_symbols: HashMap<String, String>,
}

/// What a kernel's source says of its work-groups.
#[derive(Clone, Copy, Default)]
pub struct GroupBounds {
    pub required: Option<[usize; 3]>,
    pub max_extent: Option<[usize; 3]>,
    pub max_items: Option<usize>,
}

impl Metadata {
    /// Takes an entry named `SUBJECT@TAG`. Other tags change nothing here.
    pub fn add(&mut self, name: &str, value: &[u8]) -> Result {
        let value = value.get(SIZE_PREFIX..).unwrap_or_default();
        let extent = || {
            let (lengths, rest) = value.as_chunks();
            let is_whole = (1..=3).contains(&lengths.len()) && rest.is_empty();
            ensure!(is_whole, InvalidGroupSize, "{name} does not hold 1 to 3 lengths");
            let length =
                |axis: usize| lengths.get(axis).map_or(1, |&bytes| u32::from_le_bytes(bytes) as usize);
            Ok(Some(std::array::from_fn(length)))
        };
        match name.rsplit_once('@') {
            Some((kernel, "reqd_work_group_size")) => self.bounds_of(kernel).required = extent()?,
            Some((kernel, "max_work_group_size")) => self.bounds_of(kernel).max_extent = extent()?,
            Some((_, "max_linear_work_group_size")) => {
                self.add_number(name, value.first_chunk().copied().map_or(0, u64::from_le_bytes));
            }
            Some((global, "global_id_mapping")) => {
                self.global_symbols.insert(global.to_owned(), String::from_utf8_lossy(value).into_owned());
            }
            _ => {}
        }
        Ok(())
    }

    pub fn add_number(&mut self, name: &str, value: u64) {
        if let Some(kernel) = name.strip_suffix("@max_linear_work_group_size") {
            self.bounds_of(kernel).max_items = Some(value as usize);
        }
    }

    fn bounds_of(&mut self, kernel: &str) -> &mut GroupBounds {
        self.group_bounds.entry(kernel.to_owned()).or_default()
    }
}
