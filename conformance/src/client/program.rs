//! Programs, kernels and their arguments.

use std::ffi::{CStr, CString};
use std::ptr;

use pi_abi::*;

use super::handle::raw_list;
use super::{Address, Array, Context, Device, Handle, Mem, Query, Result, Sampler, output};

pub type Program = Handle<_pi_program>;
pub type Kernel = Handle<_pi_kernel>;

impl Context {
    /// A program with the same binary for each device. `metadata` holds names and byte strings.
    pub fn program(&self, devices: &[Device], binary: &[u8], metadata: &[(&CStr, &[u8])]) -> Result<Program> {
        // DPC++ puts a byte string's length in bits before it.
        let prefixed = |bytes: &[u8]| [&(bytes.len() as u64 * 8).to_le_bytes(), bytes].concat();
        let values: Vec<_> = metadata.iter().map(|(_, bytes)| prefixed(bytes)).collect();
        let describe = |((name, _), value): (&(&CStr, _), &Vec<u8>)| _pi_device_binary_property_struct {
            Name: name.as_ptr().cast_mut(),
            ValAddr: value.as_ptr().cast_mut().cast(),
            Type: PI_PROPERTY_TYPE_BYTE_ARRAY,
            ValSize: value.len() as u64,
        };
        let mut properties: Vec<_> = metadata.iter().zip(&values).map(describe).collect();
        let properties: Vec<_> = properties.iter_mut().map(ptr::from_mut).collect();
        let (lengths, mut binaries) =
            (vec![binary.len(); devices.len()], vec![binary.as_ptr(); devices.len()]);
        let (count, devices) = raw_list(devices);
        Program::create(|out| {
            pi!(piProgramCreateWithBinary(
                self.0,
                count,
                devices,
                lengths.as_ptr(),
                binaries.as_mut_ptr(),
                properties.len(),
                properties.as_ptr(),
                ptr::null_mut(),
                out
            ))
        })
    }

    pub fn program_from_native(&self, native: usize) -> Result<Program> {
        Program::create(|out| pi!(piextProgramCreateWithNativeHandle(native, self.0, true, out)))
    }

    pub fn link(&self, devices: &[Device], inputs: &[Program]) -> Result<Program> {
        let ((count, devices), (length, inputs)) = (raw_list(devices), raw_list(inputs));
        Program::create(|out| {
            pi!(piProgramLink(
                self.0,
                count,
                devices,
                c"".as_ptr(),
                length,
                inputs,
                None,
                ptr::null_mut(),
                out
            ))
        })
    }
}

impl Program {
    pub fn build(&self, devices: &[Device]) -> Result {
        let (count, devices) = raw_list(devices);
        pi!(piProgramBuild(self.0, count, devices, c"".as_ptr(), None, ptr::null_mut()))
    }

    pub fn compile(&self, devices: &[Device]) -> Result {
        let (count, devices) = raw_list(devices);
        let (headers, names) = (ptr::null(), ptr::null_mut());
        pi!(piProgramCompile(self.0, count, devices, c"".as_ptr(), 0, headers, names, None, ptr::null_mut()))
    }

    pub fn build_info<'a>(&'a self, device: &'a Device, name: pi_program_build_info) -> Query<'a> {
        Query::new(move |size, value, needed| {
            pi!(piProgramGetBuildInfo(self.0, device.0, name, size, value, needed))
        })
    }

    /// The binary of a program that has one device.
    pub fn binary(&self) -> Result<Vec<u8>> {
        let mut binary = vec![0; self.info(PI_PROGRAM_INFO_BINARY_SIZES).usize()?];
        self.info(PI_PROGRAM_INFO_BINARIES).read_into(&mut (binary.as_mut_ptr() as usize).to_ne_bytes())?;
        Ok(binary)
    }

    /// The address and size of a device global.
    pub fn global(&self, device: &Device, name: &CStr) -> Result<(Address, usize)> {
        let (address, size) = output(|(address, size): &mut (*mut c_void, usize)| {
            pi!(piextGetGlobalVariablePointer(device.0, self.0, name.as_ptr(), size, address))
        })?;
        Ok((Address(address as usize), size))
    }

    /// A new kernel object with its leading arguments set.
    pub fn kernel(&self, name: &str, arguments: &[&dyn Argument]) -> Result<Kernel> {
        let name = CString::new(name).expect("a kernel's name has no NUL");
        let kernel = Kernel::create(|out| pi!(piKernelCreate(self.0, name.as_ptr(), out)))?;
        (0..).zip(arguments).try_for_each(|(index, argument)| argument.pass(&kernel, index))?;
        Ok(kernel)
    }
}

impl Kernel {
    #[inline]
    pub fn set(&self, index: u32, argument: &impl Argument) -> Result {
        argument.pass(self, index)
    }

    pub fn group_info<'a>(&'a self, device: &'a Device, name: pi_kernel_group_info) -> Query<'a> {
        Query::new(move |size, value, needed| {
            pi!(piKernelGetGroupInfo(self.0, device.0, name, size, value, needed))
        })
    }

    /// Asks about the sub-groups of a work-group of size `group`.
    pub fn sub_group_info(
        &self,
        device: &Device,
        name: pi_kernel_sub_group_info,
        group: [usize; 3],
    ) -> Result<u32> {
        let (input_size, input) = (size_of_val(&group), group.as_ptr().cast());
        Query::new(|size, value, needed| {
            pi!(piKernelGetSubGroupInfo(self.0, device.0, name, input_size, input, size, value, needed))
        })
        .u32()
    }

    pub fn allow_indirect_access(&self) -> Result {
        pi!(piKernelSetExecInfo(self.0, PI_USM_INDIRECT_ACCESS, 4, ptr::from_ref(&PI_TRUE).cast()))
    }
}

/// What a kernel can be given.
pub trait Argument {
    fn pass(&self, kernel: &Kernel, index: u32) -> Result;
}

/// A value of any type.
pub struct Bytes<'a>(pub &'a [u8]);

/// So many bytes of local memory.
pub struct Local(pub usize);

impl Argument for Bytes<'_> {
    #[inline]
    fn pass(&self, kernel: &Kernel, index: u32) -> Result {
        pi!(piKernelSetArg(kernel.0, index, self.0.len(), self.0.as_ptr().cast()))
    }
}

macro_rules! scalar_arguments {
    ($($scalar:ty),*) => {$(
        impl Argument for $scalar {
            #[inline]
            fn pass(&self, kernel: &Kernel, index: u32) -> Result {
                Bytes(&self.to_ne_bytes()).pass(kernel, index)
            }
        }
    )*};
}

scalar_arguments!(u8, u16, i32, u32, u64, f32);

impl Argument for Local {
    fn pass(&self, kernel: &Kernel, index: u32) -> Result {
        pi!(piKernelSetArg(kernel.0, index, self.0, ptr::null()))
    }
}

impl Argument for Address {
    #[inline]
    fn pass(&self, kernel: &Kernel, index: u32) -> Result {
        pi!(piextKernelSetArgPointer(kernel.0, index, size_of::<usize>(), (&raw const self.0).cast()))
    }
}

impl<T> Argument for Array<T> {
    #[inline]
    fn pass(&self, kernel: &Kernel, index: u32) -> Result {
        Address::from(self).pass(kernel, index)
    }
}

impl Argument for Mem {
    fn pass(&self, kernel: &Kernel, index: u32) -> Result {
        pi!(piextKernelSetArgMemObj(kernel.0, index, ptr::null(), &self.0))
    }
}

impl Argument for Sampler {
    fn pass(&self, kernel: &Kernel, index: u32) -> Result {
        pi!(piextKernelSetArgSampler(kernel.0, index, &self.0))
    }
}
