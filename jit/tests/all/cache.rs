//! What a cached kernel is keyed by. `src/cache.rs` tests the files.

use std::fs;
use std::os::unix::fs::MetadataExt;

use syclone_jit::{Cache, Device, Module, Program};

use crate::assembly::{assemble, kernel};
use crate::host::HOST;

#[test]
fn a_kernel_is_compiled_again_only_when_something_that_affects_it_changes() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::new(folder.path().into());
    let files = || {
        let entries =
            fs::read_dir(&folder).unwrap().flat_map(|part| fs::read_dir(part.unwrap().path()).unwrap());
        entries.map(|entry| entry.unwrap().metadata().unwrap().ino()).collect::<Vec<_>>()
    };
    let compile = |body, value: u32, name, device: &Device| {
        let declarations =
            r#"Decorate %chosen SpecId 0; %chosen = SpecConstant %u32 1; EntryPoint 6 %main "twin""#;
        let mut module = Module::parse(&assemble(&kernel(declarations, body))).unwrap();
        module.specialize(0, &value.to_le_bytes()).unwrap();
        Program::link(vec![module]).unwrap().compile(name, device, Some(&cache)).unwrap()
    };

    let first = (compile("Store %own %chosen", 2, "main", &HOST), files());
    assert!((compile("Store %own %chosen", 2, "main", &HOST), files()) == first);
    compile("Store %own %x", 2, "main", &HOST);
    compile("Store %own %chosen", 3, "main", &HOST);
    compile("Store %own %chosen", 2, "twin", &HOST);
    compile("Store %own %chosen", 2, "main", &Device { sub_group_size: 64, ..HOST });
    assert_eq!(files().len(), 5);
}
