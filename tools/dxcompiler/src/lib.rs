//! libdxcompiler: the compiler behind DXC's COM interfaces. `docs/moving-from-dxc.md` lists them.

#![allow(unsafe_code)]

mod arguments;
mod blob;
mod com;
mod compiler;
mod container;
mod includes;
mod linker;
mod pdb;
mod reflection;
mod result;
mod stream;
mod text;
mod utils;
mod version;

use com::{Borrowed, Com, Guid, OutObject, Status};

type Constructor = fn() -> Com;

const CLASSES: &[(Guid, Constructor)] = &[
    (Guid::new(0x73e22d93_e6ce_47f3_b5bf_f0664f39c1b0), compiler::create),
    (Guid::new(0x3e56ae82_224d_470f_a1a1_fe3016ee9f9d), || arguments::create(&[])),
    (Guid::new(0x6245d6af_66e0_48fd_80b4_4d271796748c), utils::create),
    (Guid::new(0xb9f54489_55b8_400c_ba3a_1675e4728b91), container::create_viewer),
    (Guid::new(0x94134294_411f_4574_b4d0_8741e25240d2), container::create_builder),
    (Guid::new(0x8ca3e215_f728_4cf3_8cdd_88af917587a1), container::create_validator),
    (Guid::new(0x54621dfb_f2ce_457e_ae8c_ec355faeec7c), pdb::create),
    (Guid::new(0xef6a8087_b0ea_4d56_9e45_d07e1a8b7806), linker::create),
];

#[unsafe(export_name = "DxcCreateInstance")]
extern "system" fn create_instance(class: Option<&Guid>, interface: Option<&Guid>, result: OutObject) -> Status {
    com::answer(|| {
        result.object(|| {
            let (_, create) = CLASSES.iter().find(|(id, _)| Some(id) == class).ok_or(Status::UNKNOWN_CLASS)?;
            create().query(interface)
        })
    })
}

/// The allocator is not used: every object frees its own memory, and LLVM takes no allocator.
#[unsafe(export_name = "DxcCreateInstance2")]
extern "system" fn create_instance_with_allocator(
    _allocator: Borrowed,
    class: Option<&Guid>,
    interface: Option<&Guid>,
    result: OutObject,
) -> Status {
    create_instance(class, interface, result)
}
