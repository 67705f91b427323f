//! The one error type. A boundary turns its kind into the code of its ABI.

use std::fmt;
use std::sync::Arc;

use crate::handle::ObjectKind;

pub type Result<T = ()> = std::result::Result<T, Error>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// A handle is null, is of another type, or belongs to another context.
    InvalidObject(ObjectKind),
    /// The handle dates from before teardown or a fork, or the driver has shut down.
    Stale,
    InvalidValue,
    InvalidSize,
    NullPointer,
    UnknownEnumeration,
    /// The ABI defines the query, and the object has no answer to it.
    UnansweredQuery,
    InvalidOperation,
    InvalidDeviceType,
    InvalidQueueProperties,
    InvalidWaitList,
    InvalidSyncPoint,
    InvalidHostPointer,
    InvalidBufferSize,
    InvalidUsmSize,
    MisalignedSubBuffer,
    SubBufferOutOfBounds,
    CopyOverlap,
    InvalidImageDescriptor,
    InvalidImageFormat,
    InvalidImageSize,
    ImageFormatMismatch,
    /// The format is valid, but the kernel cannot read it.
    UnreadableImage,
    InvalidBinary,
    InvalidBuildOptions,
    BuildFailed,
    CompileFailed,
    LinkFailed,
    /// SPIR-V could not be compiled, which shows only when a kernel is first needed.
    TranslationFailed,
    NotBuilt,
    InvalidKernelName,
    InvalidArgumentIndex,
    InvalidArgumentSize,
    InvalidArgumentValue,
    MissingArgument,
    InvalidDimensions,
    MissingRange,
    InvalidGroupSize,
    GroupExtentLimit,
    GridLimit,
    OffsetLimit,
    LocalMemoryLimit,
    NoProfilingInfo,
    DependencyFailed,
    OutOfMemory,
    OutOfResources,
    Unsupported,
    /// A kernel failed, which ends all work on its device.
    DeviceFault,
    /// The driver refused a call for a reason that has no kind of its own.
    Driver,
    Internal,
}

impl ErrorKind {
    /// Whether a right program can meet this error, and no code would tell its user enough.
    pub fn needs_its_message(self) -> bool {
        use ErrorKind::*;
        matches!(
            self,
            LocalMemoryLimit
                | GridLimit
                | OffsetLimit
                | UnreadableImage
                | TranslationFailed
                | DeviceFault
                | Driver
                | Internal
        )
    }
}

/// A kind, and a sentence with the cause. One pointer wide, so that success stays cheap.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.1)]
pub struct Error(Arc<(ErrorKind, String)>);

impl Error {
    #[cold]
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self(Arc::new((kind, message.to_string())))
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }
}

/// Makes an [`Error`] from the name of a kind and a format string.
macro_rules! error {
    ($kind:ident $(($object:ident))?, $($message:tt)+) => {
        $crate::error::Error::new(
            $crate::error::ErrorKind::$kind $(($crate::handle::ObjectKind::$object))?,
            format_args!($($message)+),
        )
    };
}

/// Returns an [`error!`].
macro_rules! bail {
    ($($error:tt)+) => {
        return Err($crate::error::error!($($error)+))
    };
}

/// Returns an [`error!`] unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($error:tt)+) => {
        if !$condition {
            $crate::error::bail!($($error)+);
        }
    };
}

pub(crate) use {bail, ensure, error};
