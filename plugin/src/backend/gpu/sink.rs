//! Where the driver's own operations go, of which a copy or a fill may take several.

use super::api::{Api, Outcome};
use super::copy::BoxCopy;
use crate::backend::{Address, Launch, Rows, StreamHandle};

/// Runs operations one after another.
pub trait Sink {
    fn copy_bytes(&mut self, api: &'static Api, from: Rows, to: Rows, size: usize) -> Outcome;
    fn copy_box(&mut self, api: &'static Api, copy: BoxCopy) -> Outcome;
    fn set(&mut self, api: &'static Api, set: Set) -> Outcome;
    fn launch(&mut self, api: &'static Api, launch: &Launch) -> Outcome;
}

/// A fill with an aligned value of 1, 2 or 4 bytes.
pub struct Set {
    pub address: Address,
    pub value: u32,
    pub value_size: usize,
    pub count: usize,
}

impl Sink for StreamHandle {
    fn copy_bytes(&mut self, api: &'static Api, from: Rows, to: Rows, size: usize) -> Outcome {
        (api.vendor.copy_bytes)(api, to.address, from.address, size, self.0)
    }

    fn copy_box(&mut self, api: &'static Api, copy: BoxCopy) -> Outcome {
        (api.vendor.copy_box)(api, copy, self.0)
    }

    fn set(&mut self, api: &'static Api, Set { address, value, value_size, count }: Set) -> Outcome {
        match value_size {
            1 => api.set_8(address, value as u8, count, self.0),
            2 => api.set_16(address, value as u16, count, self.0),
            _ => api.set_32(address, value, count, self.0),
        }
    }

    fn launch(&mut self, api: &'static Api, launch: &Launch) -> Outcome {
        api.launch(*self, launch)
    }
}
