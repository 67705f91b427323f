//! The machine: one CPU and two equal GPUs.

use crate::{Answer, SUCCESS, Status, TICKS_PER_SECOND, Visitor, fatal, memory, visit};
use std::sync::LazyLock;

pub struct Architecture {
    pub name: &'static str,
    features: &'static str,
    /// The `EF_AMDGPU_MACH` of its code objects.
    pub machine: u32,
    wave_size: u32,
    managed_memory: bool,
    images: bool,
}

static ARCHITECTURES: [Architecture; 2] = [
    Architecture {
        name: "gfx90a",
        features: ":sramecc+:xnack-",
        machine: 0x3f,
        wave_size: 64,
        managed_memory: true,
        // The real one has them and its successors do not, which needs a test too.
        images: false,
    },
    Architecture {
        name: "gfx1100",
        features: "",
        machine: 0x41,
        wave_size: 32,
        managed_memory: false,
        images: true,
    },
];

pub static ARCHITECTURE: LazyLock<&Architecture> = LazyLock::new(|| {
    let name = std::env::var("HSA_SIM_ARCH").unwrap_or_else(|_| "gfx90a".into());
    let known = ARCHITECTURES.iter().find(|architecture| architecture.name == name);
    known.unwrap_or_else(|| fatal(format!("HSA_SIM_ARCH is `{name}`, not gfx90a or gfx1100")))
});

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Agent(pub u64);

pub const CPU: Agent = Agent(1);

#[unsafe(no_mangle)]
extern "C" fn hsa_iterate_agents(visitor: Visitor<Agent>, data: usize) -> Status {
    visit([CPU, Agent(2), Agent(3)], visitor, data)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_agent_get_info(agent: Agent, attribute: u32, answer: Answer) -> Status {
    let name = ARCHITECTURE.name;
    let number = agent.0 as u32;
    match attribute {
        0 => answer.put_text(&format!("{name}\0")),
        4 => answer.put(0u32), // PROFILE: base, as on a discrete card
        6 => answer.put(ARCHITECTURE.wave_size),
        7 => answer.put([1024u16; 3]),                  // WORKGROUP_MAX_DIM
        8 => answer.put(1024u32),                       // WORKGROUP_MAX_SIZE
        14 => answer.put(16384u32),                     // QUEUE_MAX_SIZE
        17 => answer.put(u32::from(agent != CPU)),      // DEVICE
        18 => answer.put([16u32 << 10, 8 << 20, 0, 0]), // CACHE_SIZE
        20 => answer.put(u8::from(ARCHITECTURE.images) << 1), // EXTENSIONS
        21 | 22 => answer.put(1u16),                    // VERSION_MAJOR, VERSION_MINOR
        0x3000..=0x3002 | 0x3008 => answer.put(8192u32), // the widths of 1D images, and layers
        0x3003 | 0x3004 => answer.put([16384u32; 2]),   // IMAGE_2D_MAX_ELEMENTS, and of arrays
        0x3007 => answer.put([8192u32; 3]),             // IMAGE_3D_MAX_ELEMENTS
        0x3009..=0x300B => answer.put(64u32),           // the most images and samplers
        0xA000 | 0xA00F | 0xA012 => answer.put(0u32),   // CHIP_ID, DOMAIN, ASIC_REVISION
        0xA001 => answer.put(64u32),                    // CACHELINE_SIZE
        0xA002 | 0xA014 => answer.put(4u32),            // COMPUTE_UNIT_COUNT, and the cooperative one
        0xA003 | 0xA008 => answer.put(1600u32),         // MAX_CLOCK_FREQUENCY, MEMORY_MAX_FREQUENCY
        0xA004 => answer.put(number),                   // DRIVER_NODE_ID
        0xA006 => answer.put(number << 8),              // BDFID
        0xA007 => answer.put(384u32),                   // MEMORY_WIDTH
        0xA009 => answer.put_text(&format!("Simulated {name}\0")),
        0xA00A => answer.put(32u32),                       // MAX_WAVES_PER_CU
        0xA00B => answer.put(ARCHITECTURE.wave_size / 16), // NUM_SIMDS_PER_CU
        0xA00E => answer.put([0usize; 2]),                 // HDP_FLUSH
        0xA010 | 0xA013 => answer.put(false),              // COOPERATIVE_QUEUES, SVM_DIRECT_HOST_ACCESS
        0xA011 => answer.put_text(&format!("GPU-{number:016x}\0")),
        0xA015 => answer.put(memory::available(agent)),
        0xA016 => answer.put(TICKS_PER_SECOND),
        0xA10A => answer.put(2u32), // NUM_SDMA_ENG
        0xA114 => answer.put(0u64), // MEMORY_PROPERTIES: not an APU
        _ => fatal(format!("agent attribute {attribute:#x} is not simulated")),
    }
}

#[unsafe(no_mangle)]
extern "C" fn hsa_agent_iterate_isas(_: Agent, visitor: Visitor<u64>, data: usize) -> Status {
    visit([1], visitor, data)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_isa_get_info_alt(_isa: u64, attribute: u32, answer: Answer) -> Status {
    let name = format!("amdgcn-amd-amdhsa--{}{}", ARCHITECTURE.name, ARCHITECTURE.features);
    match attribute {
        0 => answer.put(name.len() as u32),
        1 => answer.put_text(&name),
        _ => fatal(format!("ISA attribute {attribute} is not simulated")),
    }
}

#[unsafe(no_mangle)]
extern "C" fn hsa_system_get_info(attribute: u32, answer: Answer) -> Status {
    match attribute {
        3 => answer.put(TICKS_PER_SECOND),
        0x201 => answer.put(ARCHITECTURE.managed_memory),
        0x202 | 0x205 => answer.put(false), // SVM_ACCESSIBLE_BY_DEFAULT, VIRTUAL_MEM_API_SUPPORTED
        _ => fatal(format!("system attribute {attribute:#x} is not simulated")),
    }
}

/// Gives a table of null entries, which AMD's runtime takes as an extension that is absent.
#[unsafe(no_mangle)]
extern "C" fn hsa_system_get_major_extension_table(_: u16, _: u16, size: usize, table: *mut u8) -> Status {
    // SAFETY: the table has `size` bytes.
    unsafe { table.write_bytes(0, size) };
    SUCCESS
}
