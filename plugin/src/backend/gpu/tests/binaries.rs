//! Choosing a device's code from a binary, and refusing a damaged one.

use object::elf::{EM_AMDGPU, EM_CUDA, Machine, SHT_NOTE};
use rmpv::Value;

use super::super::{bundle, elf, fatbinary};
use crate::error::ErrorKind;

const MI200: &str = "gfx90a:sramecc+:xnack-";

/// An ELF file with no sections, whose last byte tells it from others.
fn empty_elf(machine: Machine, tag: u8) -> Vec<u8> {
    let mut file = [elf::MAGIC, &[2, 1, 1], &[0; 57], &[tag]].concat();
    file[18..20].copy_from_slice(&machine.0.to_le_bytes());
    file
}

/// A bundle with the host's empty entry, and then a code object for each id, tagged with its index.
fn bundle_of(ids: &[&str]) -> Vec<u8> {
    const CODE_START: usize = 1024;
    let objects = ids.iter().zip(0..).map(|(&id, tag)| (id, empty_elf(EM_AMDGPU, tag)));
    let (mut table, mut code) =
        ([&b"__CLANG_OFFLOAD_BUNDLE__"[..], &(ids.len() + 1).to_le_bytes()].concat(), vec![]);
    for (id, object) in [("host-x86_64-unknown-linux-", vec![])].into_iter().chain(objects) {
        table
            .extend([CODE_START + code.len(), object.len(), id.len()].map(usize::to_le_bytes).as_flattened());
        table.extend(id.as_bytes());
        code.extend(object);
    }
    table.resize(CODE_START, 0);
    [table, code].concat()
}

fn choose(targets: &[&str], device: &str) -> Result<String, String> {
    let ids: Vec<_> = targets.iter().map(|target| format!("hipv4-amdgcn-amd-amdhsa--{target}")).collect();
    let binary = bundle_of(&ids.iter().map(String::as_str).collect::<Vec<_>>());
    let code = bundle::select(&binary, device).map_err(|error| error.to_string())?;
    Ok(targets[usize::from(code[code.len() - 1])].to_owned())
}

#[test]
fn the_matching_code_object_is_chosen_in_any_order() {
    let mut targets = ["gfx90a:xnack+", "gfx90a:xnack-", "gfx90", "gfx908", "gfx1100", "gfx1101"];
    for _ in 0..targets.len() {
        assert_eq!(choose(&targets, MI200).unwrap(), "gfx90a:xnack-");
        assert_eq!(choose(&targets, "gfx90a:sramecc-:xnack+").unwrap(), "gfx90a:xnack+");
        assert_eq!(choose(&targets, "gfx1100").unwrap(), "gfx1100");
        targets.rotate_left(1);
    }
}

#[test]
fn a_feature_that_is_left_out_matches_either_way() {
    for target in ["gfx90a", "gfx90a:sramecc+", "gfx90a:xnack-", MI200] {
        assert_eq!(choose(&[target], MI200).unwrap(), target);
    }
    for target in ["gfx90a:sramecc-", "gfx90a:sramecc+:xnack+"] {
        assert!(choose(&[target], MI200).is_err(), "{target}");
    }
}

#[test]
fn each_spelling_of_an_id_is_read() {
    for prefix in ["hip-amdgcn-amd-amdhsa-", "hip-amdgcn-amd-amdhsa--", "hipv4-amdgcn-amd-amdhsa-unknown-"] {
        assert!(bundle::select(&bundle_of(&[&format!("{prefix}gfx90a")]), MI200).is_ok(), "{prefix}");
    }
}

#[test]
fn a_bundle_that_does_not_fit_says_how_to_build_one() {
    assert_eq!(
        choose(&["gfx906", "gfx90a:xnack+"], MI200).unwrap_err(),
        "the binary has code for [\"gfx906\", \"gfx90a:xnack+\"], and the device is gfx90a:sramecc+:xnack-; \
         build with -Xsycl-target-backend --offload-arch=gfx90a"
    );
    assert!(bundle::select(b"CCOB\x02\0\x01\0", MI200).unwrap_err().to_string().contains("compressed"));
}

/// Entries are a kind, 1 for PTX and 2 for a cubin, and an architecture.
fn fatbinary_of(entries: &[(u32, u32)]) -> Vec<u8> {
    let header = [0xBA55_ED50, 0x0010_0001, 72 * entries.len() as u32, 0];
    let entry = |&(kind, sm)| [kind, 64, 8, 0, 0, 0, 0, sm].into_iter().chain([0; 10]);
    header.into_iter().chain(entries.iter().flat_map(entry)).flat_map(u32::to_le_bytes).collect()
}

#[test]
fn a_fatbinary_needs_older_ptx_or_a_cubin_of_the_generation() {
    let runs = |entries: &[(u32, u32)], device| fatbinary::select(&fatbinary_of(entries), device).is_ok();
    assert!(runs(&[(2, 80)], "8.6") && runs(&[(2, 70), (1, 70)], "12.0"));
    assert!(!runs(&[(2, 86)], "8.0") && !runs(&[(2, 80)], "9.0") && !runs(&[(1, 90)], "8.9"));
    let refusal = fatbinary::select(&fatbinary_of(&[(2, 80)]), "9.0").unwrap_err().to_string();
    assert!(refusal.contains("sm_80") && refusal.ends_with("--cuda-gpu-arch=sm_90"), "{refusal}");
}

#[test]
fn every_truncation_is_refused_and_no_huge_field_overflows() {
    type Select = for<'a> fn(&'a [u8], &str) -> crate::error::Result<&'a [u8]>;
    let cases: [(Select, _, _); 3] = [
        (bundle::select, bundle_of(&["hipv4-amdgcn-amd-amdhsa--gfx90a"]), MI200),
        (fatbinary::select, fatbinary_of(&[(2, 90), (1, 90)]), "9.0"),
        (fatbinary::select, empty_elf(EM_CUDA, 0)[..64].to_vec(), "9.0"),
    ];
    for (select, binary, device) in cases {
        assert!(select(&binary, device).is_ok());
        for end in 0..binary.len() {
            assert_eq!(select(&binary[..end], device).unwrap_err().kind(), ErrorKind::InvalidBinary);
            let mut damaged = binary.clone();
            damaged[end..].iter_mut().take(8).for_each(|byte| *byte = 0xFF);
            assert!(
                select(&damaged, device).err().is_none_or(|error| error.kind() == ErrorKind::InvalidBinary)
            );
        }
    }
}

/// A code object whose one section has a note for each piece of metadata.
fn code_object(metadata: &[&[u8]]) -> Vec<u8> {
    let mut file = empty_elf(EM_AMDGPU, 0);
    file[40] = 64;
    file.splice(58.., [64, 0, 1, 0, 0, 0]);
    let mut notes = Vec::new();
    for piece in metadata {
        notes.extend([7, piece.len() as u32, 32].map(u32::to_le_bytes).as_flattened());
        notes.extend([b"AMDGPU\0\0", *piece].concat());
        notes.resize(notes.len().next_multiple_of(4), 0);
    }
    let section = [u64::from(SHT_NOTE.0) << 32, 0, 0, 128, notes.len() as u64, 0, 4, 0];
    [&file, section.map(u64::to_le_bytes).as_flattened(), &notes].concat()
}

fn metadata_of_kernel(name: &str) -> Vec<u8> {
    let map = |pairs: [(&str, Value); 2]| Value::Map(pairs.map(|(key, value)| (key.into(), value)).into());
    let argument = map([(".offset", 8.into()), (".size", 4.into())]);
    let kernel = map([(".name", name.into()), (".args", vec![argument].into())]);
    let target = "amdgcn-amd-amdhsa--gfx90a";
    let mut bytes = Vec::new();
    let metadata = map([("amdhsa.target", target.into()), ("amdhsa.kernels", vec![kernel].into())]);
    rmpv::encode::write_value(&mut bytes, &metadata).unwrap();
    bytes
}

#[test]
fn the_kernels_of_every_note_are_found() {
    let code = code_object(&[&metadata_of_kernel("add"), &metadata_of_kernel("scale")]);
    let kernels = bundle::read_kernels(&code).unwrap();
    assert_eq!((kernels.len(), kernels["add"].len(), kernels["scale"].len()), (2, 1, 1));
}

#[test]
fn metadata_that_nests_without_end_or_claims_a_vast_length_is_refused() {
    let (one_element, vast_array, vast_text) = (0x91, [0xdd, 255, 255, 255, 255], [0xdb, 255, 255, 255, 255]);
    for metadata in [&vec![one_element; 1 << 20][..], &vast_array, &vast_text] {
        assert_eq!(
            bundle::read_kernels(&code_object(&[metadata])).unwrap_err().kind(),
            ErrorKind::InvalidBinary
        );
    }
}

#[test]
fn random_damage_is_refused_or_stays_within_the_binary() {
    let amd: fn(&[u8]) -> _ = |binary| bundle::select(binary, MI200).and_then(bundle::read_kernels).map(drop);
    let nvidia: fn(&[u8]) -> _ = |binary| fatbinary::select(binary, "9.0").map(drop);
    let (object, id) = (code_object(&[&metadata_of_kernel("scale")]), "hipv4-amdgcn-amd-amdhsa--gfx90a");
    let table = [1, 128, object.len(), id.len()].map(usize::to_le_bytes);
    let mut bundle = [b"__CLANG_OFFLOAD_BUNDLE__", table.as_flattened(), id.as_bytes()].concat();
    bundle.resize(128, 0);
    bundle.extend(&object);

    let mut rng = fastrand::Rng::with_seed(8);
    for (read, whole) in [(amd, object), (amd, bundle), (nvidia, fatbinary_of(&[(2, 80), (1, 90)]))] {
        read(&whole).unwrap();
        let damaged = |_| {
            let mut binary = whole.clone();
            for _ in 0..rng.usize(1..4) {
                let byte = [0, 0xff, rng.u8(..)][rng.usize(..3)];
                binary
                    .iter_mut()
                    .skip(rng.usize(..whole.len()))
                    .take(rng.usize(1..9))
                    .for_each(|b| *b = byte);
            }
            read(&binary).err()
        };
        let refusals: Vec<_> = (0..5000).filter_map(damaged).collect();
        assert!(
            refusals.len() > 500 && refusals.iter().all(|error| error.kind() == ErrorKind::InvalidBinary)
        );
    }
}

#[test]
fn code_for_the_other_vendor_is_refused() {
    assert!(fatbinary::select(&empty_elf(EM_AMDGPU, 0), "9.0").is_err());
    assert!(fatbinary::select(&bundle_of(&[]), "9.0").is_err());
    assert!(bundle::select(&empty_elf(EM_CUDA, 0), MI200).is_err());
    assert!(bundle::select(&fatbinary_of(&[(2, 90)]), MI200).is_err());
}
