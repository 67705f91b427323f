//! Loads and links device code, and finds its kernels and variables.

use std::ffi::{CStr, CString, c_int, c_uint};
use std::ptr;

use super::api::{Api, Failure, Outcome, output, text};
use super::numbers::*;
use super::vendor::Kernels;
use super::{Gpu, fatbinary};
use crate::backend::{
    Address, Binary, Function, FunctionHandle, LoadOptions, ModuleHandle, NativeHandle, Parameter,
};
use crate::error::{Error, ErrorKind, Result, ensure, error};

const LOG_SIZE: usize = 32 << 10;

pub struct Module {
    pub native: NativeHandle,
    is_owned: bool,
    /// `None` if the driver knows them.
    kernels: Option<Kernels>,
    /// A driver that loads lazily reads this later.
    _code: Vec<u8>,
}

impl Module {
    /// Gives the log too.
    pub fn load(gpu: &Gpu, binary: &[u8], options: LoadOptions) -> Result<(Self, String)> {
        let code = terminated_code(gpu, binary)?;
        let kernels = gpu.api.vendor.read_kernels.map(|read| read(&code)).transpose()?;
        let (native, log) = with_options(options, |count, names, values| {
            // SAFETY: the code is whole, and the lists have `count` entries.
            output(|module| unsafe {
                gpu.api.load_module(module, code.as_ptr().cast(), count, names, values)
            })
        })?;
        Ok((Self { native, is_owned: true, kernels, _code: code }, log))
    }

    pub fn adopt(native: NativeHandle, is_owned: bool) -> Self {
        Self { native, is_owned, kernels: None, _code: Vec::new() }
    }

    pub fn unload(self, api: &'static Api) -> Outcome {
        if self.is_owned { api.unload_module(self.native) } else { Ok(()) }
    }

    pub fn into_handle(self) -> ModuleHandle {
        ModuleHandle(Box::into_raw(Box::new(self)) as usize)
    }

    pub fn of<'a>(handle: ModuleHandle) -> &'a Self {
        // SAFETY: the handle came from `into_handle`, and the runtime destroys none that is in use.
        unsafe { &*(handle.0 as *const Self) }
    }

    pub fn from_handle(handle: ModuleHandle) -> Self {
        // SAFETY: the handle came from `into_handle`, and the runtime destroys each once.
        *unsafe { Box::from_raw(handle.0 as *mut Self) }
    }

    pub fn kernel_names(&self, api: &'static Api) -> Outcome<Vec<String>> {
        if let Some(kernels) = &self.kernels {
            return Ok(kernels.keys().cloned().collect());
        }
        let count = output(|count| api.function_count(count, self.native))?;
        let mut functions = vec![0; count as usize];
        if count > 0 {
            // SAFETY: the list has the room that is stated.
            unsafe { api.list_functions(functions.as_mut_ptr(), count, self.native) }?;
        }
        functions.into_iter().map(|function| function_name(api, function)).collect()
    }

    pub fn function(&self, gpu: &Gpu, name: &str) -> Outcome<Option<Function>> {
        // A failed search would show in the program's own `hipGetLastError`.
        if self.kernels.as_ref().is_some_and(|kernels| !kernels.contains_key(name)) {
            return Ok(None);
        }
        let api = gpu.api;
        let find = |name: &CStr| {
            // SAFETY: the name is a C string.
            output(|function| unsafe { api.module_function(function, self.native, name.as_ptr()) })
        };
        let Some(function) = look_up(name, find)? else { return Ok(None) };

        let attribute =
            |name| output(|value| api.function_attribute(value, name, function)).map(|n| n as usize);
        let static_local_memory = attribute(FUNCTION_LOCAL_MEMORY)?;
        // CUDA gives a kernel more than 48 KiB only on request. HIP needs none, and has no such call.
        let dynamic_room = gpu.description.memory.local_size.saturating_sub(static_local_memory);
        api.set_function_attribute(function, FUNCTION_MAX_DYNAMIC_LOCAL_MEMORY, dynamic_room as c_int).ok();
        Ok(Some(Function {
            handle: FunctionHandle(function),
            parameters: match &self.kernels {
                Some(kernels) => kernels[name].clone(),
                None => ask_for_parameters(api, function)?,
            },
            max_group_size: attribute(FUNCTION_MAX_GROUP)?,
            static_local_memory,
            private_memory: attribute(FUNCTION_PRIVATE_MEMORY)?,
            registers: attribute(FUNCTION_REGISTERS)? as u32,
        }))
    }

    pub fn global(&self, api: &'static Api, name: &str) -> Outcome<Option<(Address, usize)>> {
        look_up(name, |name| {
            // SAFETY: the name is a C string.
            output(|(address, size)| unsafe { api.module_global(address, size, self.native, name.as_ptr()) })
        })
    }
}

pub fn function_name(api: &'static Api, function: NativeHandle) -> Outcome<String> {
    let name = output(|name| api.function_name(name, function))?;
    // SAFETY: the driver gave a C string, which lives as long as the module.
    Ok(unsafe { CStr::from_ptr(name) }.to_string_lossy().into_owned())
}

fn look_up<T>(name: &str, find: impl FnOnce(&CStr) -> Outcome<T>) -> Outcome<Option<T>> {
    match CString::new(name).ok().filter(|name| !name.is_empty()).map(|name| find(&name)) {
        Some(Err(failure)) if failure.status == NOT_FOUND => Ok(None),
        found => found.transpose(),
    }
}

/// The driver tells the count only by refusing the index past the last.
fn ask_for_parameters(api: &'static Api, function: NativeHandle) -> Outcome<Vec<Parameter>> {
    let mut parameters = Vec::new();
    loop {
        match output(|(offset, size)| api.function_parameter(function, parameters.len(), offset, size)) {
            Ok((offset, size)) => parameters.push(Parameter { offset, size }),
            Err(failure) if failure.status == INVALID_VALUE => return Ok(parameters),
            Err(failure) => return Err(failure),
        }
    }
}

pub fn link(gpu: &Gpu, binaries: &[Binary], options: LoadOptions) -> Result<Vec<u8>> {
    let (api, name) = (gpu.api, gpu.api.vendor.api_name);
    ensure!(
        gpu.description.can_link,
        Unsupported,
        "{name} cannot link code objects; link them when they are built"
    );
    let inputs = binaries.iter().map(|binary| terminated_code(gpu, binary.0)).collect::<Result<Vec<_>>>()?;
    let link_with = |linker| {
        for code in &inputs {
            let (format, size) = fatbinary::linker_input(code);
            let (code, no_options, no_values) = (code.as_ptr().cast(), ptr::null_mut(), ptr::null_mut());
            // SAFETY: the code has `size` bytes.
            unsafe {
                api.add_to_link(
                    linker,
                    format as c_int,
                    code,
                    size,
                    c"input".as_ptr(),
                    0,
                    no_options,
                    no_values,
                )
            }?;
        }
        let (code, size) = output(|(code, size)| api.complete_link(linker, code, size))?;
        // SAFETY: the linker holds this many bytes until it is destroyed.
        Ok(unsafe { std::slice::from_raw_parts(code, size) }.to_vec())
    };
    let (linked, _) = with_options(options, |count, names, values| {
        // SAFETY: the lists have `count` entries, and outlive the linker.
        let linker = output(|linker| unsafe { api.create_linker(count, names, values, linker) })?;
        let linked = link_with(linker);
        api.destroy_linker(linker).and(linked)
    })?;
    Ok(linked)
}

/// The device's part of a binary, with the NUL that PTX must end in.
fn terminated_code(gpu: &Gpu, binary: &[u8]) -> Result<Vec<u8>> {
    Ok([(gpu.api.vendor.select_code)(binary, &gpu.description.architecture)?, &[0]].concat())
}

/// Runs a build with the driver's lists of options, and adds its log to the result or to the error.
fn with_options<T>(
    options: LoadOptions,
    build: impl FnOnce(c_uint, *mut c_int, *mut usize) -> Outcome<T>,
) -> Result<(T, String)> {
    let mut logs = [vec![0_u8; LOG_SIZE], vec![0; LOG_SIZE]];
    let [errors, notes] = logs.each_mut().map(|log| log.as_mut_ptr() as usize);
    let logging = [
        (JIT_ERROR_LOG, errors),
        (JIT_ERROR_LOG_SIZE, LOG_SIZE),
        (JIT_INFO_LOG, notes),
        (JIT_INFO_LOG_SIZE, LOG_SIZE),
    ];
    let registers = options.max_registers.map(|count| (JIT_MAX_REGISTERS, count as usize));
    let (mut names, mut values): (Vec<_>, Vec<_>) = logging.into_iter().chain(registers).unzip();

    let built = build(names.len() as c_uint, names.as_mut_ptr(), values.as_mut_ptr());
    let log = logs.map(|log| text(&log)).join("\n").trim().to_owned();
    match built {
        Ok(built) => Ok((built, log)),
        Err(failure) => Err(build_error(failure, &log)),
    }
}

fn build_error(failure: Failure, log: &str) -> Error {
    match failure.kind() {
        ErrorKind::Driver | ErrorKind::Unsupported => {
            error!(BuildFailed, "{}", format!("{failure}\n{log}").trim_end())
        }
        _ => failure.into(),
    }
}
