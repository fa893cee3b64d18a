//! The binary form follows Direct3D's structures, and each rule has its error.

use hlsl_language::{RegisterClass, RootSignatureVersion as Version, Stage};
use hlsl_root_signature::{Binding, RootSignature};

const OPEN: u32 = u32::MAX;

fn words(text: &str, version: Version) -> Vec<u32> {
    let bytes = RootSignature::parse(text, version).unwrap().to_bytes();
    bytes.chunks(4).map(|word| u32::from_le_bytes(word.try_into().unwrap())).collect()
}

#[test]
fn each_kind_of_parameter_has_its_record() {
    let text = "rootflags(ALLOW_STREAM_OUTPUT | deny_hull_shader_root_access), RootConstants(b3, num32BitConstants=5),
        UAV(u1, space=2, flags=DATA_VOLATILE, visibility=SHADER_VISIBILITY_PIXEL),
        DescriptorTable(SRV(t4, numDescriptors=unbounded, flags=DESCRIPTORS_VOLATILE), CBV(b0, offset=7)),";
    let header = [2, 3, 24, 0, 140, 0x44];
    let parameters = [1, 0, 60, 4, 5, 72, 0, 0, 84];
    let (constants, descriptor) = ([3, 0, 5], [1, 2, 2]);
    let table = [2, 92, 0, OPEN, 4, 0, 1, OPEN, 2, 1, 0, 0, 0, 7];
    assert_eq!(words(text, Version::V11), [&header[..], &parameters, &constants, &descriptor, &table].concat());
}

#[test]
fn version_1_0_has_no_descriptor_flags() {
    assert_eq!(words("SRV(t2)", Version::V10), [1, 1, 24, 0, 44, 0, 3, 0, 36, 2, 0]);
    let error = RootSignature::parse("SRV(t2, flags=0)", Version::V10).unwrap_err();
    assert_eq!((error.offset, error.message.as_str()), (8, "descriptors have no flags in version 1.0"));
}

#[test]
fn a_static_sampler_has_defaults() {
    let sampler = |text| words(text, Version::V11)[6..].to_vec();
    assert_eq!(sampler("StaticSampler(s1)"), [0x55, 1, 1, 1, 0, 16, 4, 2, 0, f32::MAX.to_bits(), 1, 0, 0]);
    let text = "StaticSampler(s0, filter=FILTER_COMPARISON_MIN_MAG_LINEAR_MIP_POINT, addressV=TEXTURE_ADDRESS_BORDER, \
                mipLODBias=-.5, maxLOD=4.f, borderColor=STATIC_BORDER_COLOR_OPAQUE_BLACK)";
    assert_eq!(sampler(text), [0x94, 1, 4, 1, (-0.5f32).to_bits(), 16, 4, 1, 0, 4f32.to_bits(), 0, 0, 0]);
}

#[test]
fn an_error_points_at_its_cause() {
    for (marked, message) in [
        ("CBV(^t0)", "expected a register such as 'b0', found 't0'"),
        ("CBV(b0^", "expected ')' before the end"),
        ("CBV(b0) ^SRV(t0)", "expected ',', found 'SRV'"),
        ("CBV(b0, space=1, ^space=2)", "the argument 'space' is given twice"),
        ("CBV(b0, space=^-1)", "expected an unsigned 32-bit number, found '-1'"),
        ("^SRV(space=1)", "SRV needs a register"),
        ("^RootConstants(b0)", "RootConstants needs 'num32BitConstants'"),
        ("RootFlags(0), ^RootFlags(0)", "RootFlags is given twice"),
        ("RootFlags(^1)", "expected a root signature flag, found '1'"),
        ("^RootFlags(LOCAL_ROOT_SIGNATURE)", "only a local root signature can have the flag LOCAL_ROOT_SIGNATURE"),
        ("DescriptorTable(SRV(t0), ^Sampler(s0))", "a table cannot mix samplers with other resources"),
        ("DescriptorTable(^SRV(t0, numDescriptors=0))", "numDescriptors cannot be 0"),
        (
            "DescriptorTable(SRV(t0, numDescriptors=unbounded), ^UAV(u0))",
            "a range that follows an unbounded one needs an offset",
        ),
        ("DescriptorTable(^SRV(t4294967295, numDescriptors=2))", "the range runs past the last register"),
        ("DescriptorTable(^Sampler(s0, flags=DATA_STATIC))", "samplers cannot have DATA_* flags"),
        ("^UAV(u0, flags=DATA_STATIC | DATA_VOLATILE)", "only one DATA_* flag may be given"),
        ("DescriptorTable(SRV(t0, numDescriptors=4)), ^SRV(t3)", "register t3 in space 0 is bound twice"),
        ("^StaticSampler(s0, maxAnisotropy=17)", "maxAnisotropy must be from 0 to 16"),
    ] {
        let error = RootSignature::parse(&marked.replace('^', ""), Version::V11).unwrap_err();
        assert_eq!((Some(error.offset), error.message.as_str()), (marked.find('^'), message), "{marked}");
    }
}

#[test]
fn a_stage_reaches_only_what_is_visible_to_it() {
    let text = "RootFlags(DENY_MESH_SHADER_ROOT_ACCESS), SRV(t0, visibility=SHADER_VISIBILITY_VERTEX),
        DescriptorTable(SRV(t0, numDescriptors=2), visibility=SHADER_VISIBILITY_PIXEL), SRV(t9)";
    let signature = RootSignature::parse(text, Version::V11).unwrap();
    let fits = |stage, register, count, needs_descriptor| {
        let binding = Binding { class: RegisterClass::ShaderResource, space: 0, register, count, needs_descriptor };
        signature.check_binding(stage, binding).is_ok()
    };
    assert!(fits(Stage::Pixel, 0, Some(2), true) && fits(Stage::Pixel, 1, None, true));
    assert!(!fits(Stage::Pixel, 1, Some(2), true));
    assert!(fits(Stage::Vertex, 0, Some(1), false) && !fits(Stage::Vertex, 0, Some(1), true));
    assert!(fits(Stage::Compute, 9, Some(1), false) && !fits(Stage::Compute, 0, Some(1), false));
    assert!(!fits(Stage::Mesh, 9, Some(1), false));
}
