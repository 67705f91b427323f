//! What a layout is, and the tables and runs of slots that layouts share.

/// Where one release of the loader looks for each entry point. All call themselves version 0.12.
pub struct Layout {
    pub release: &'static str,
    /// Laid end to end, they are the dispatch table that every handle points to.
    pub tables: &'static [Table],
}

/// What an adapter fills when the loader calls its `urGet<name>ProcAddrTable`.
pub struct Table {
    pub name: &'static str,
    /// Runs of words, each an entry point's name without the part that the table gives it, or `-`.
    runs: &'static [&'static str],
}

impl Layout {
    /// The slots of the dispatch table.
    pub fn slots(&self) -> impl Iterator<Item = Option<String>> {
        self.tables.iter().flat_map(Table::slots)
    }
}

impl Table {
    pub(crate) const fn new(name: &'static str, runs: &'static [&'static str]) -> Self {
        Self { name, runs }
    }

    /// The name of the entry point in each slot. A loader can have slots that its headers leave out.
    pub fn slots(&self) -> impl Iterator<Item = Option<String>> {
        let group = self.name.trim_end_matches("Exp");
        let words = self.runs.iter().flat_map(|run| run.split(' '));
        words.map(move |word| (word != "-").then(|| format!("ur{group}{word}")))
    }
}

pub(crate) const ADAPTER: Table = Table::new(
    "Adapter",
    &["Get Release Retain GetLastError GetInfo SetLoggerCallback SetLoggerCallbackLevel"],
);
pub(crate) const PLATFORM: Table = Table::new(
    "Platform",
    &["Get GetInfo GetNativeHandle CreateWithNativeHandle GetApiVersion GetBackendOption"],
);
pub(crate) const DEVICE: Table = Table::new(
    "Device",
    &[
        "Get GetInfo Retain Release Partition SelectBinary GetNativeHandle CreateWithNativeHandle",
        "GetGlobalTimestamps",
    ],
);
pub(crate) const CONTEXT: Table = Table::new(
    "Context",
    &["Create Retain Release GetInfo GetNativeHandle CreateWithNativeHandle SetExtendedDeleter"],
);
pub(crate) const EVENT: Table = Table::new(
    "Event",
    &["GetInfo GetProfilingInfo Wait Retain Release GetNativeHandle CreateWithNativeHandle SetCallback"],
);
pub(crate) const PROGRAM: Table = Table::new(
    "Program",
    &[
        "CreateWithIL CreateWithBinary Build Compile Link Retain Release GetFunctionPointer",
        "GetGlobalVariablePointer GetInfo GetBuildInfo SetSpecializationConstants GetNativeHandle",
        "CreateWithNativeHandle",
    ],
);
pub(crate) const QUEUE: Table = Table::new(
    "Queue",
    &["GetInfo Create Retain Release GetNativeHandle CreateWithNativeHandle Finish Flush"],
);
pub(crate) const SAMPLER: Table =
    Table::new("Sampler", &["Create Retain Release GetInfo GetNativeHandle CreateWithNativeHandle"]);
pub(crate) const MEM: Table = Table::new(
    "Mem",
    &[
        "ImageCreate BufferCreate Retain Release BufferPartition GetNativeHandle",
        "BufferCreateWithNativeHandle ImageCreateWithNativeHandle GetInfo ImageGetInfo",
    ],
);
pub(crate) const PHYSICAL_MEM: Table = Table::new("PhysicalMem", &["Create Retain Release GetInfo"]);
pub(crate) const VIRTUAL_MEM: Table =
    Table::new("VirtualMem", &["GranularityGetInfo Reserve Free Map Unmap SetAccess GetInfo"]);
pub(crate) const USM: Table = Table::new(
    "USM",
    &[
        "HostAlloc DeviceAlloc SharedAlloc Free GetMemAllocInfo PoolCreate PoolRetain PoolRelease",
        "PoolGetInfo",
    ],
);
pub(crate) const BINDLESS_IMAGES: Table = Table::new(
    "BindlessImagesExp",
    &[
        "UnsampledImageHandleDestroyExp SampledImageHandleDestroyExp ImageAllocateExp ImageFreeExp",
        "UnsampledImageCreateExp SampledImageCreateExp ImageCopyExp ImageGetInfoExp",
        "GetImageMemoryHandleTypeSupportExp GetImageUnsampledHandleSupportExp",
        "GetImageSampledHandleSupportExp MipmapGetLevelExp MipmapFreeExp ImportExternalMemoryExp",
        "MapExternalArrayExp MapExternalLinearMemoryExp ReleaseExternalMemoryExp",
        "FreeMappedLinearMemoryExp SupportsImportingHandleTypeExp ImportExternalSemaphoreExp",
        "ReleaseExternalSemaphoreExp WaitExternalSemaphoreExp SignalExternalSemaphoreExp",
    ],
);
pub(crate) const MEMORY_EXPORT: Table = Table::new(
    "MemoryExportExp",
    &["AllocExportableMemoryExp FreeExportableMemoryExp ExportMemoryHandleExp"],
);
pub(crate) const PEER_ACCESS: Table =
    Table::new("UsmP2PExp", &["EnablePeerAccessExp DisablePeerAccessExp PeerAccessGetInfoExp"]);

pub(crate) const KERNEL_START: &str = "\
    Create GetInfo GetGroupInfo GetSubGroupInfo Retain Release GetNativeHandle CreateWithNativeHandle \
    GetSuggestedLocalWorkSize";
pub(crate) const KERNEL_END: &str = "SetSpecializationConstants SuggestMaxCooperativeGroupCount";
pub(crate) const ENQUEUE: &str = "\
    EventsWait EventsWaitWithBarrier MemBufferRead MemBufferWrite MemBufferReadRect MemBufferWriteRect \
    MemBufferCopy MemBufferCopyRect MemBufferFill MemImageRead MemImageWrite MemImageCopy MemBufferMap \
    MemUnmap USMFill USMMemcpy USMPrefetch USMAdvise USMFill2D USMMemcpy2D DeviceGlobalVariableWrite \
    DeviceGlobalVariableRead ReadHostPipe WriteHostPipe EventsWaitWithBarrierExt";
pub(crate) const ENQUEUE_USM: &str = "\
    USMDeviceAllocExp USMSharedAllocExp USMHostAllocExp USMFreeExp";
pub(crate) const USM_POOLS: &str = "\
    PoolCreateExp PoolDestroyExp PoolGetDefaultDevicePoolExp PoolGetInfoExp PoolSetInfoExp \
    PoolSetDevicePoolExp PoolGetDevicePoolExp PoolTrimToExp PitchedAllocExp ContextMemcpyExp";
pub(crate) const COMMAND_BUFFER_START: &str = "\
    CreateExp RetainExp ReleaseExp FinalizeExp AppendKernelLaunchExp";
pub(crate) const COMMAND_BUFFER_END: &str = "\
    AppendUSMMemcpyExp AppendUSMFillExp AppendMemBufferCopyExp AppendMemBufferWriteExp \
    AppendMemBufferReadExp AppendMemBufferCopyRectExp AppendMemBufferWriteRectExp \
    AppendMemBufferReadRectExp AppendMemBufferFillExp AppendUSMPrefetchExp AppendUSMAdviseExp \
    AppendNativeCommandExp UpdateKernelLaunchExp UpdateSignalEventExp UpdateWaitEventsExp GetInfoExp \
    GetNativeHandleExp";
