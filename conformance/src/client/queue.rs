//! Queues. What can be put on one is in `commands`.

use pi_abi::*;

use super::{Context, Device, Handle, Result, output};

pub type Queue = Handle<_pi_queue>;

impl Context {
    pub fn queue(&self, device: &Device, flags: pi_queue_properties) -> Result<Queue> {
        let mut properties = [PI_QUEUE_FLAGS, flags, 0];
        Queue::create(|out| pi!(piextQueueCreate(self.0, device.0, properties.as_mut_ptr(), out)))
    }

    /// An in-order queue over a stream of the driver's.
    pub fn queue_from_native(&self, device: &Device, native: usize, owned: bool) -> Result<Queue> {
        let mut properties = [PI_QUEUE_FLAGS, 0, 0];
        let properties = properties.as_mut_ptr();
        Queue::create(|out| {
            pi!(piextQueueCreateWithNativeHandle(native, 0, self.0, device.0, owned, properties, out))
        })
    }
}

impl Queue {
    pub fn flush(&self) -> Result {
        pi!(piQueueFlush(self.0))
    }

    #[inline]
    pub fn finish(&self) -> Result {
        pi!(piQueueFinish(self.0))
    }

    pub fn native(&self) -> Result<usize> {
        output(|out| pi!(piextQueueGetNativeHandle(self.0, out, &mut 0)))
    }
}
