//! NVRTC and hiprtc, whose interfaces differ only in their names.

use std::ffi::{CString, c_char, c_int, c_void};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::ptr;
use std::sync::OnceLock;

use libloading::Library;

use super::{Error, search};

type Program = *mut c_void;
type Strings = *const *const c_char;

/// A loaded run-time compiler. It is never unloaded, since both keep threads' state and exit handlers.
pub(super) struct Rtc {
    name: &'static str,
    prefix: &'static str,
    path: PathBuf,
    library: ManuallyDrop<Library>,
}

pub(super) fn nvrtc() -> Result<&'static Rtc, Error> {
    static NVRTC: OnceLock<Result<Rtc, Error>> = OnceLock::new();
    let remedy = "Install the CUDA toolkit, or run `pip install nvidia-cuda-nvrtc-cu12` in the environment \
                  that has Syclone. Set CUDA_HOME or LD_LIBRARY_PATH if it is in an unusual place.";
    let open = || Rtc::open("NVRTC", "nvrtc", search::nvrtc(), remedy).inspect(Rtc::preload_builtins);
    NVRTC.get_or_init(open).as_ref().map_err(Error::clone)
}

pub(super) fn hiprtc() -> Result<&'static Rtc, Error> {
    static HIPRTC: OnceLock<Result<Rtc, Error>> = OnceLock::new();
    let remedy = "Install ROCm 6 or 7 (its hip-runtime-amd package), \
                  and set ROCM_PATH or LD_LIBRARY_PATH if it is in an unusual place.";
    HIPRTC
        .get_or_init(|| Rtc::open("hiprtc", "hiprtc", search::hiprtc(), remedy))
        .as_ref()
        .map_err(Error::clone)
}

/// What the system's loader said. The error's own text names only the call that failed.
pub fn loader_message(error: &libloading::Error) -> String {
    std::error::Error::source(error).unwrap_or(error).to_string()
}

fn load(path: &Path) -> Result<ManuallyDrop<Library>, libloading::Error> {
    // SAFETY: the vendors' compiler libraries have no initialisers with preconditions.
    unsafe { Library::new(path) }.map(ManuallyDrop::new)
}

/// Calls `<prefix><name>` and turns a failing status into an error. Every entry returns an `int` status.
macro_rules! call {
    ($rtc:expr, $name:expr $(, $argument:expr => $type:ty)*) => {{
        let symbol = format!("{}{}", $rtc.prefix, $name);
        match $rtc.library.get::<unsafe extern "C" fn($($type),*) -> c_int>(symbol.as_bytes()) {
            Ok(function) => match function($($argument),*) {
                0 => Ok(()),
                status => Err($rtc.failure(format!("{symbol} returned {status}"))),
            },
            Err(error) => Err($rtc.failure(loader_message(&error))),
        }
    }};
}

impl Rtc {
    fn open(
        name: &'static str,
        prefix: &'static str,
        candidates: Vec<PathBuf>,
        remedy: &'static str,
    ) -> Result<Self, Error> {
        let mut cause = None;
        for path in candidates {
            match load(&path) {
                Ok(library) => return Ok(Self { name, prefix, path, library }),
                Err(error) => cause.get_or_insert(loader_message(&error)),
            };
        }
        Err(Error::Missing { compiler: name, cause: cause.unwrap_or_default(), remedy })
    }

    /// NVRTC opens its companion by bare name, which fails when their folder is not on the library path.
    fn preload_builtins(&self) {
        let (major, minor) = self.version();
        let _ = load(&self.path.with_file_name(format!("libnvrtc-builtins.so.{major}.{minor}")));
    }

    fn version(&self) -> (c_int, c_int) {
        let (mut major, mut minor) = (0, 0);
        // SAFETY: the documented signature, with two places to write to.
        let _ = unsafe { call!(self, "Version", &mut major => *mut c_int, &mut minor => *mut c_int) };
        (major, minor)
    }

    pub fn describe(&self) -> String {
        let (major, minor) = self.version();
        format!("{} {major}.{minor} ({})", self.name, self.path.display())
    }

    fn failure(&self, log: String) -> Error {
        Error::Failed { compiler: self.name, log }
    }

    pub fn compile_nvidia(
        &self,
        source: &str,
        sm: u32,
        cubin: bool,
        flags: &[&str],
    ) -> Result<Vec<u8>, Error> {
        let known =
            self.supported_architectures()?.into_iter().filter(|&known| known <= sm).max().unwrap_or(sm);
        let (kind, output) = if cubin && known == sm { ("sm", "CUBIN") } else { ("compute", "PTX") };
        self.compile(source, &[&["-std=c++17", &format!("-arch={kind}_{known}")], flags].concat(), output)
    }

    pub fn compile_amd(&self, source: &str, arch: &str, flags: &[&str]) -> Result<Vec<u8>, Error> {
        self.compile(
            source,
            &[&["-std=c++17", "-O3", &format!("--offload-arch={arch}")], flags].concat(),
            "Code",
        )
    }

    fn supported_architectures(&self) -> Result<Vec<u32>, Error> {
        let mut count = 0;
        // SAFETY: the documented signatures; the list has room for the count just reported.
        unsafe {
            call!(self, "GetNumSupportedArchs", &mut count => *mut u32)?;
            let mut list = vec![0; count as usize];
            call!(self, "GetSupportedArchs", list.as_mut_ptr() => *mut u32)?;
            Ok(list)
        }
    }

    fn compile(&self, source: &str, flags: &[&str], output: &str) -> Result<Vec<u8>, Error> {
        let c_string = |text: &str| CString::new(text).map_err(|error| self.failure(error.to_string()));
        let source = c_string(source)?;
        let flags = flags.iter().copied().map(c_string).collect::<Result<Vec<_>, _>>()?;
        let flags: Vec<_> = flags.iter().map(|flag| flag.as_ptr()).collect();
        let mut program: Program = ptr::null_mut();
        // SAFETY: the documented signatures. The strings outlive the program, which is destroyed last.
        unsafe {
            call!(self, "CreateProgram", &mut program => *mut Program, source.as_ptr() => *const c_char,
                c"kernel.cu".as_ptr() => *const c_char, 0 => c_int, ptr::null() => Strings,
                ptr::null() => Strings)?;
            let status = call!(self, "CompileProgram", program => Program, flags.len() as c_int => c_int,
                flags.as_ptr() => Strings);
            let result = match status {
                Ok(()) => self.read(program, output),
                Err(error) => Err(match self.read(program, "ProgramLog") {
                    Ok(log) if log.len() > 1 => {
                        self.failure(String::from_utf8_lossy(&log).trim_end_matches(['\0', '\n']).to_owned())
                    }
                    _ => error,
                }),
            };
            let _ = call!(self, "DestroyProgram", &mut program => *mut Program);
            result
        }
    }

    /// # Safety
    /// `program` is live, and `what` names a `Get<what>Size` and `Get<what>` pair.
    unsafe fn read(&self, program: Program, what: &str) -> Result<Vec<u8>, Error> {
        let mut size = 0;
        // SAFETY: the caller's promise; the buffer has the size just reported, and room for a NUL.
        unsafe {
            call!(self, format!("Get{what}Size"), program => Program, &mut size => *mut usize)?;
            let mut bytes = vec![0; size + 1];
            call!(self, format!("Get{what}"), program => Program, bytes.as_mut_ptr() => *mut u8)?;
            bytes.truncate(size);
            Ok(bytes)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_library_that_does_not_load_is_named_with_the_cause() {
        let error = Rtc::open("NVRTC", "nvrtc", vec!["/absent/libnvrtc.so".into()], "").err().unwrap();
        assert!(error.to_string().contains("/absent/libnvrtc.so: cannot open"), "{error}");
    }
}
