//! A small module with which to try a device and its compiler.

use rspirv::binary::Assemble;
use rspirv::dr::{Builder, Error};
use rspirv::spirv::{
    AddressingModel, BuiltIn, Decoration, ExecutionModel, FunctionControl, MemoryModel, StorageClass,
};

/// It takes a pointer to 64-bit integers, and multiplies each by its index.
pub const KERNEL: &str = "scale_by_index";

pub fn module() -> Vec<u8> {
    let mut builder = Builder::new();
    build(&mut builder).expect("the instructions are in order");
    builder.module().assemble().into_iter().flat_map(u32::to_le_bytes).collect()
}

fn build(builder: &mut Builder) -> Result<(), Error> {
    builder.set_version(1, 4);
    builder.memory_model(AddressingModel::Physical64, MemoryModel::OpenCL);
    let (void, integer) = (builder.type_void(), builder.type_int(64, 0));
    let triple = builder.type_vector(integer, 3);
    let input = builder.type_pointer(None, StorageClass::Input, triple);
    let pointer = builder.type_pointer(None, StorageClass::CrossWorkgroup, integer);
    let signature = builder.type_function(void, [pointer]);
    let global_id = builder.variable(input, None, StorageClass::Input, None);
    builder.decorate(global_id, Decoration::BuiltIn, [BuiltIn::GlobalInvocationId.into()]);

    let function = builder.begin_function(void, None, FunctionControl::NONE, signature)?;
    let values = builder.function_parameter(pointer)?;
    builder.begin_block(None)?;
    let ids = builder.load(triple, None, global_id, None, [])?;
    let index = builder.composite_extract(integer, None, ids, [0])?;
    let place = builder.ptr_access_chain(pointer, None, values, index, [])?;
    let value = builder.load(integer, None, place, None, [])?;
    let product = builder.i_mul(integer, None, value, index)?;
    builder.store(place, product, None, [])?;
    builder.ret()?;
    builder.end_function()?;
    builder.entry_point(ExecutionModel::Kernel, function, KERNEL, [global_id]);
    Ok(())
}
