//! Sizes past which a module is refused. `docs/limits.md` lists them for users.

pub const MODULE_BYTES: usize = 512 << 20;
/// The universal limits of the SPIR-V specification.
pub const ID_BOUND: u32 = 4_194_303;
pub const NESTING: u32 = 255;
pub const TYPE_BYTES: u64 = 1 << 40;
pub const ALIGNMENT: u64 = 4096;

/// All of a program's device globals, and those among them that do not start as zeros.
pub const GLOBAL_BYTES: u64 = 16 << 30;
pub const INITIALISED_BYTES: u64 = 256 << 20;
/// Constants may share parts, so a short module can spell a vast one.
pub const CONSTANT_PARTS: u64 = 1 << 22;

/// What one kernel reaches.
pub const KERNEL_INSTRUCTIONS: u64 = 1 << 20;
pub const SOURCE_BYTES: usize = 16 << 20;
/// As on NVIDIA GPUs.
pub const PRIVATE_BYTES: u64 = 512 << 10;
/// On the host, where a whole group's stacks must fit in 4 GiB.
pub const STACK_BYTES: u64 = 4000 << 10;
pub const PARAMETERS: usize = 8192;
pub const LOCAL_BYTES: u64 = 1 << 30;
pub const GROUP_ITEMS: u32 = 1024;
/// How many grids a range may be cut into.
pub const LAUNCH_PARTS: u64 = 1 << 16;
