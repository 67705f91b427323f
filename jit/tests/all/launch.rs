//! Launch planning, and that a kernel undoes its padding and parts.

use std::assert_matches;

use fastrand::Rng;
use syclone_jit::compiler::Target;
use syclone_jit::{Description, Device, LaunchError, Limits, Memory, NdRange};

use crate::assembly::{kernel, link};
use crate::{host, threads};

const NVIDIA: Limits = Limits {
    group_count: [i32::MAX as u32, 65535, 65535],
    items: [u64::MAX; 3],
    group_extent: [1024, 1024, 64],
    largest_group: 1024,
    preferred_group: 256,
};
const AMD: Limits = Limits { group_count: [i32::MAX as u32; 3], items: [u32::MAX as u64; 3], ..NVIDIA };

fn description(observes_groups: bool) -> Description {
    let padded_dimensions = if observes_groups { 0 } else { 3 };
    Description { padded_dimensions, sub_group_size: 32, ..Description::default() }
}

fn range(size: [u64; 3], group_size: Option<[u64; 3]>) -> NdRange {
    NdRange { offset: [0; 3], size, group_size }
}

fn product(extents: [u32; 3]) -> u128 {
    extents.map(u128::from).iter().product()
}

#[test]
fn any_range_gets_grids_that_fit_the_device_and_cover_it() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..2000 {
        let mut size = [rng.u32(..=26), rng.u32(..=18), rng.u32(..=8)].map(|bits| rng.u64(1..=1 << bits));
        rng.shuffle(&mut size);
        size[0] <<= rng.u32(..10);
        let (limits, observes) = (if rng.bool() { NVIDIA } else { AMD }, rng.bool());
        let plan = description(observes).plan(&range(size, None), &limits, &Memory::default()).unwrap();
        let block = plan.launches().next().unwrap().block;
        let fits = |grid: [u32; 3], d: usize| {
            (1..=limits.group_count[d]).contains(&grid[d])
                && u64::from(grid[d]) * u64::from(block[d]) <= limits.items[d]
        };
        assert!(plan.launches().all(|launch| (0..3).all(|d| fits(launch.grid, d))), "{size:?}");
        assert!(product(block) <= 256 && (0..3).all(|d| block[d] <= limits.group_extent[d]), "{size:?}");
        assert!(!observes || (0..3).all(|d| size[d].is_multiple_of(block[d].into())), "{size:?}");
        let groups: u128 = (0..3).map(|d| u128::from(size[d].div_ceil(block[d].into()))).product();
        assert_eq!(plan.launches().map(|launch| product(launch.grid)).sum::<u128>(), groups, "{size:?}");
    }
}

#[test]
fn awkward_ranges_get_whole_warps_and_little_padding() {
    for size in [[33_554_393, 1, 1], [5791, 5791, 1], [257, 257, 257]] {
        let plan = description(false).plan(&range(size, None), &NVIDIA, &Memory::default()).unwrap();
        let launch = plan.launches().next().unwrap();
        let (threads, items) = (product(launch.grid) * product(launch.block), size.iter().product::<u64>());
        assert!(launch.block[0].is_multiple_of(32) && product(launch.block) >= 128, "{launch:?}");
        assert!(threads < u128::from(items) * 5 / 4, "{launch:?}");
    }
}

#[test]
fn only_a_short_kernel_that_cannot_see_its_group_gets_a_grid_narrower_than_a_large_range() {
    let gpu = Device { target: Target::Cubin { sm: 90 }, sub_group_size: 32 };
    let grids = |body, device, length| -> Vec<_> {
        let description = link(&[&kernel("", body)]).unwrap().translate("main", device).unwrap().description;
        let plan = description.plan(&host::line(length), &AMD, &Memory::default()).unwrap();
        plan.launches().map(|launch| launch.grid[0]).collect()
    };
    let short = "Store %own %x";
    assert_eq!(grids(short, &gpu, 1 << 20), [1 << 12]);
    assert_eq!(grids(short, &gpu, 1 << 26), [1 << 15]);
    assert_eq!(grids(short, &gpu, 1 << 40), [u32::MAX / 256]);

    let looping = "Branch %loop; %loop = Label; %v = Load %u32 %own
        %again = IEqual %bool %v %x; BranchConditional %again %loop %done; %done = Label";
    for (body, device) in [(short, &host::HOST), (looping, &gpu), ("ControlBarrier %#2 %#2 %#0", &gpu)] {
        assert_eq!(grids(body, device, 1 << 26), [1 << 18], "{body}");
    }
}

#[test]
fn impossible_launches_are_refused() {
    let plan =
        |description: &Description, range| description.plan(&range, &NVIDIA, &Memory::default()).unwrap_err();
    let plain = description(true);
    let grouped = |size, group_size| plan(&plain, range(size, Some(group_size)));
    assert_matches!(grouped([100, 1, 1], [32, 1, 1]), LaunchError::Ragged { .. });
    assert_matches!(grouped([100, 1, 1], [0, 1, 1]), LaunchError::Ragged { .. });
    assert_matches!(grouped([1, 1, 128], [1, 1, 128]), LaunchError::GroupExtent { .. });
    assert_matches!(grouped([64, 64, 1], [64, 64, 1]), LaunchError::GroupItems { items: 4096, limit: 1024 });
    assert_matches!(plan(&plain, range([1 << 40; 3], None)), LaunchError::Groups { .. });

    let required = Description { required_group_size: Some([8, 1, 1]), ..description(true) };
    assert_matches!(plan(&required, range([64, 1, 1], Some([16, 1, 1]))), LaunchError::GroupRequired { .. });
    let narrow = Description { ids_fit_int: true, ..description(false) };
    let past_int = NdRange { offset: [i32::MAX as u64, 0, 0], ..host::line(1) };
    assert_matches!(plan(&narrow, past_int), LaunchError::Range { .. });
}

#[test]
fn each_work_item_of_a_padded_range_in_several_parts_runs_once_with_its_own_id() {
    let declarations = "Decorate %linear BuiltIn GlobalLinearId
        %scalar = TypePointer Input %u64; %linear = Variable %scalar Input";
    let body = "%y = CompositeExtract %u64 %all_ids 1; %z = CompositeExtract %u64 %all_ids 2
        %yz = IMul %u64 %y %z; %narrow = UConvert %u32 %yz; %mark = IAdd %u32 %narrow %x
        %index = Load %u64 %linear; %cell = PtrAccessChain %words %memory %index
        %old = Load %u32 %cell; %new = IAdd %u32 %old %mark; Store %cell %new";
    // This rules out striding on a GPU.
    let one_round = "Branch %loop; %loop = Label; %again = INotEqual %bool %x %x
        BranchConditional %again %loop %done; %done = Label";
    let range = NdRange { offset: [1, 1000, 5], size: [1031, 7, 3], group_size: None };
    let marks = (5..8).flat_map(|z| (1000..1007).flat_map(move |y| (1..1032).map(move |x| y * z + x)));
    let expected: Vec<_> = marks.chain([0; 64]).collect();
    for (on_gpu, ending) in [(false, ""), (true, ""), (true, one_round)] {
        let run = if on_gpu { threads::run } else { host::run };
        let mut memory = vec![0; expected.len()];
        run(
            &link(&[&kernel(declarations, &format!("{body}; {ending}"))]).unwrap(),
            "main",
            &range,
            &mut memory,
        );
        assert_eq!(memory, expected);
    }
}

#[test]
fn a_small_local_argument_can_be_read_past_by_a_whole_group() {
    let local_memory = |local_arguments| {
        let memory = Memory { globals: 0, local_arguments };
        let plan = description(true).plan(&range([64, 1, 1], Some([64, 1, 1])), &NVIDIA, &memory).unwrap();
        plan.launches().next().unwrap().local_memory
    };
    assert!(local_memory(40) >= 65 * size_of::<u64>());
    assert_eq!([0, 5000].map(local_memory), [0, 5000]);
}
