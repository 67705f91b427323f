use crate::compiler;

/// Why a module, a program or a kernel could not be built. Its text is the build log.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("the program has no kernel named {0:?}")]
    NoSuchKernel(String),
    /// The SPIR-V is malformed, unsupported or past a limit.
    #[error("{0}")]
    Spirv(String),
    #[error(transparent)]
    Compiler(#[from] compiler::Error),
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Says where in the SPIR-V the error arose.
    pub(crate) fn within(self, place: impl std::fmt::Display) -> Self {
        match self {
            Self::Spirv(text) => Self::Spirv(format!("{place}: {text}")),
            other => other,
        }
    }
}

macro_rules! invalid {
    ($($message:tt)*) => { $crate::Error::Spirv(format!($($message)*)) };
}

macro_rules! bail {
    ($($message:tt)*) => { return Err($crate::error::invalid!($($message)*)) };
}

macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            $crate::error::bail!($($message)*)
        }
    };
}

pub(crate) use {bail, ensure, invalid};
