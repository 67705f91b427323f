//! Launch planning, and that a kernel undoes its padding and folding.

use fastrand::Rng;
use syclone_jit::{Description, LaunchError, Limits, Memory, NdRange};

use crate::assembly::{kernel, link};
use crate::host;

const NVIDIA: Limits = Limits {
    group_count: [i32::MAX as u32, 65535, 65535],
    items: [u64::MAX; 3],
    group_extent: [1024, 1024, 64],
    largest_group: 1024,
    preferred_group: 256,
};
const AMD: Limits = Limits { group_count: [i32::MAX as u32; 3], items: [u32::MAX as u64; 3], ..NVIDIA };

fn description(observes_groups: bool) -> Description {
    Description { observes_groups, sub_group_size: 32, ..Description::default() }
}

fn range(size: [u64; 3], group_size: Option<[u64; 3]>) -> NdRange {
    NdRange { offset: [0; 3], size, group_size }
}

fn product(extents: [u32; 3]) -> u128 {
    extents.map(u128::from).iter().product()
}

#[test]
fn any_range_gets_a_grid_that_fits_the_device_and_covers_it() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..5000 {
        let mut bits_left = 50;
        let mut size = [0; 3].map(|_| {
            let bits = rng.u32(..=bits_left.min(36));
            bits_left -= bits;
            rng.u64(1..=1 << bits)
        });
        rng.shuffle(&mut size);
        let (limits, observes) = (if rng.bool() { NVIDIA } else { AMD }, rng.bool());
        let launch = description(observes).launch(&range(size, None), &limits, &Memory::default()).unwrap();
        let mut groups = 1;
        for d in 0..3 {
            let (count, extent) = (launch.grid[d], launch.block[d]);
            assert!(count <= limits.group_count[d] && extent <= limits.group_extent[d], "{size:?}");
            assert!(u64::from(count) * u64::from(extent) <= limits.items[d], "{size:?}");
            assert!(!observes || size[d].is_multiple_of(extent.into()), "{size:?}");
            groups *= u128::from(size[d].div_ceil(extent.into()));
        }
        assert!(product(launch.block) <= 256, "{size:?}");
        assert!((groups..=groups + groups / 100).contains(&product(launch.grid)), "{size:?}");
    }
}

#[test]
fn awkward_ranges_get_whole_warps_and_little_padding() {
    for size in [[33_554_393, 1, 1], [5791, 5791, 1], [257, 257, 257]] {
        let launch = description(false).launch(&range(size, None), &NVIDIA, &Memory::default()).unwrap();
        let (threads, items) = (product(launch.grid) * product(launch.block), size.iter().product::<u64>());
        assert!(launch.block[0].is_multiple_of(32) && product(launch.block) >= 128, "{launch:?}");
        assert!(threads < u128::from(items) * 5 / 4, "{launch:?}");
    }
}

#[test]
fn impossible_launches_are_refused() {
    let plan = |description: &Description, range| {
        description.launch(&range, &NVIDIA, &Memory::default()).unwrap_err()
    };
    let plain = description(true);
    let grouped = |size, group_size| plan(&plain, range(size, Some(group_size)));
    assert!(matches!(grouped([100, 1, 1], [32, 1, 1]), LaunchError::Ragged { .. }));
    assert!(matches!(grouped([100, 1, 1], [0, 1, 1]), LaunchError::Ragged { .. }));
    assert!(matches!(grouped([1, 1, 128], [1, 1, 128]), LaunchError::GroupExtent { .. }));
    assert!(matches!(
        grouped([64, 64, 1], [64, 64, 1]),
        LaunchError::GroupItems { items: 4096, limit: 1024 }
    ));
    assert!(matches!(plan(&plain, range([1 << 40; 3], None)), LaunchError::Range { .. }));

    let required = Description { required_group_size: Some([8, 1, 1]), ..description(true) };
    assert!(matches!(
        plan(&required, range([64, 1, 1], Some([16, 1, 1]))),
        LaunchError::GroupRequired { .. }
    ));
    let narrow = Description { ids_fit_int: true, ..description(false) };
    let past_int = NdRange { offset: [i32::MAX as u64, 0, 0], ..host::line(1) };
    assert!(matches!(plan(&narrow, past_int), LaunchError::Range { .. }));
}

#[test]
fn each_work_item_of_a_padded_and_folded_range_runs_once_with_its_own_id() {
    let declarations = "Decorate %linear BuiltIn GlobalLinearId
        %scalar = TypePointer Input %u64; %linear = Variable %scalar Input";
    let body = "%y = CompositeExtract %u64 %all_ids 1; %z = CompositeExtract %u64 %all_ids 2
        %yz = IMul %u64 %y %z; %narrow = UConvert %u32 %yz; %mark = IAdd %u32 %narrow %x
        %index = Load %u64 %linear; %cell = PtrAccessChain %words %memory %index
        %old = Load %u32 %cell; %new = IAdd %u32 %old %mark; Store %cell %new";
    let mut memory = vec![0; 331 * 7 * 3 + 64];
    let range = NdRange { offset: [1, 1000, 5], size: [331, 7, 3], group_size: None };
    host::run(&link(&[&kernel(declarations, body)]).unwrap(), "main", &range, &mut memory);
    let marks = (5..8).flat_map(|z| (1000..1007).flat_map(move |y| (1..332).map(move |x| y * z + x)));
    assert_eq!(memory, marks.chain([0; 64]).collect::<Vec<_>>());
}
