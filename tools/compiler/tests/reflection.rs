//! Reflection, and the reading of stored objects.

use hlsl_mlir::language::{Access, RegisterClass, ResourceKind, Stage};
use hlsl_mlir::object::Container;
use hlsl_mlir::reflection::{Binding, DescriptorType, Reflection, ScalarType, Type, disassemble};
use hlsl_mlir::{NoIncludes, Output, Settings, Source, compile};

const COMPUTE: &str = "
    struct Particle { float3 position; float2x3 frame; uint flags : 3; uint age : 5; };
    cbuffer Frame : register(b1, space2) { float time; float3 wind; float weights[2]; row_major float2x3 view; bool calm; }
    RWStructuredBuffer<Particle> Particles : register(u0);
    Texture2DArray<uint2> Maps[2][3] : register(t4);
    [[vk::constant_id(7)]] const int Steps = -2;
    [numthreads(8, 4, 2)] void main(uint i : SV_GroupIndex) {
        if (Maps[1][2].Load(0).x > i) Particles[Particles.IncrementCounter()].position = wind * weights[i] * Steps;
    }";

const LIBRARY: &str = r#"
    RWBuffer<float> First : register(u0); RWBuffer<float> Second : register(u1);
    [shader("compute")] [numthreads(1, 1, 1)] void one() { First[0] = 1; }
    [shader("compute")] [numthreads(2, 1, 1)] void two() { Second[0] = 2; }"#;

fn compiled(text: &str, flags: &str) -> Output {
    let settings = Settings::from_flags(flags.split(' ')).unwrap();
    compile(Source { name: "a.hlsl", contents: text.as_bytes() }, &settings, &mut NoIncludes).unwrap()
}

fn reflected(text: &str, flags: &str) -> Reflection {
    compiled(text, flags).reflection().unwrap()
}

fn contents<'r>(reflection: &'r Reflection, name: &str) -> &'r Type {
    reflection.resource(name).unwrap().contents.as_ref().unwrap()
}

fn offsets(reflection: &Reflection, name: &str) -> Vec<u32> {
    contents(reflection, name).members().iter().map(|member| member.offset).collect()
}

#[test]
fn members_lie_where_each_target_puts_them() {
    let [dxil, spirv] = ["-T cs_6_0", "-T cs_6_0 -spirv"].map(|flags| reflected(COMPUTE, flags));
    assert_eq!(offsets(&dxil, "Frame"), [0, 4, 16, 48, 76]);
    assert_eq!(offsets(&spirv, "Frame"), [0, 4, 16, 48, 80]);
    assert_eq!(offsets(&dxil, "Particles"), [0, 12, 36]);
    assert_eq!(offsets(&spirv, "Particles"), [0, 16, 40]);
    assert_eq!([&dxil, &spirv].map(|it| it.resource("Particles").unwrap().size), [Some(40), Some(48)]);
}

#[test]
fn matrices_are_in_the_terms_of_hlsl_on_both_targets() {
    let matrix =
        |row_major, stride| Type::Matrix { scalar: ScalarType::Float32, rows: 2, columns: 3, row_major, stride };
    for flags in ["-T cs_6_0", "-T cs_6_0 -spirv"] {
        let reflection = reflected(COMPUTE, flags);
        assert_eq!(contents(&reflection, "Frame").members()[3].ty, matrix(true, 16));
        assert_eq!(contents(&reflection, "Particles").members()[1].ty, matrix(false, 8));
    }
}

#[test]
fn dxil_says_which_variables_are_read_and_where_bit_fields_are() {
    let reflection = reflected(COMPUTE, "-T cs_6_0");
    let used = contents(&reflection, "Frame").members().iter().filter(|member| member.used == Some(true));
    assert_eq!(used.map(|member| &member.name).collect::<Vec<_>>(), ["wind", "weights"]);
    let fields = contents(&reflection, "Particles").members()[2].bit_fields.iter();
    assert_eq!(
        fields.map(|it| (&*it.name, it.first_bit, it.bits)).collect::<Vec<_>>(),
        [("flags", 0, 3), ("age", 3, 5)]
    );
}

#[test]
fn bindings_are_those_of_each_target() {
    let [dxil, spirv] = ["-T cs_6_0", "-T cs_6_0 -spirv"].map(|flags| reflected(COMPUTE, flags));
    let descriptor = |set, binding, descriptor_type| Binding::Descriptor { set, binding, descriptor_type };
    let register = Binding::Register { class: RegisterClass::ConstantBuffer, space: 2, register: 1 };
    assert_eq!(dxil.resource("Frame").unwrap().binding, register);
    assert_eq!(spirv.resource("Frame").unwrap().binding, descriptor(2, 1, DescriptorType::UniformBuffer));
    assert_eq!(spirv.resource("Particles").unwrap().counter, Some(descriptor(0, 1, DescriptorType::StorageBuffer)));
    for reflection in [dxil, spirv] {
        let maps = reflection.resource("Maps").unwrap();
        assert_eq!((maps.kind, maps.access, maps.count), (ResourceKind::Texture2DArray, Access::Read, Some(6)));
        let entry = &reflection.entry_points[0];
        assert_eq!((entry.stage, entry.thread_group_size), (Stage::Compute, Some([8, 4, 2])));
        assert_eq!(entry.resources, Vec::from_iter(0..reflection.resources.len()));
    }
}

#[test]
fn a_specialization_constant_has_its_default() {
    let constant = &reflected(COMPUTE, "-T cs_6_0 -spirv").specialization_constants[0];
    assert_eq!((&*constant.name, constant.id, constant.scalar), ("Steps", 7, ScalarType::Int32));
    assert_eq!(constant.default_bits, 0xFFFF_FFFE);
}

#[test]
fn each_entry_point_of_a_library_has_its_own_resources() {
    for flags in ["-T lib_6_3", "-T lib_6_3 -spirv"] {
        let entries = reflected(LIBRARY, flags).entry_points;
        let entries: Vec<_> = entries.iter().map(|it| (&*it.name, &*it.resources, it.thread_group_size)).collect();
        assert_eq!(entries, [("one", &[0][..], Some([1, 1, 1])), ("two", &[1], Some([2, 1, 1]))]);
    }
}

#[test]
fn a_stripped_container_keeps_its_bindings_and_loses_their_names() {
    let (whole, stripped) = (reflected(COMPUTE, "-T cs_6_0"), compiled(COMPUTE, "-T cs_6_0 -Qstrip_reflect"));
    assert_eq!(stripped.reflection().unwrap(), whole);
    let stored = Reflection::of_object(&stripped.bytes).unwrap();
    assert!(stored.resources.iter().map(|it| it.binding).eq(whole.resources.iter().map(|it| it.binding)));
    assert!(stored.resources.iter().all(|resource| resource.name.is_empty() && resource.contents.is_none()));
}

#[test]
fn json_reads_back_with_keys_of_later_releases() {
    for flags in ["-T cs_6_0", "-T cs_6_0 -spirv"] {
        let reflection = reflected(COMPUTE, flags);
        let json = reflection.to_json().replace("\"name\"", "\"later\": 1, \"name\"");
        assert_eq!(Reflection::from_json(&json).unwrap(), reflection);
    }
    let error = Reflection::from_json("{\"version\": 2}").unwrap_err();
    assert_eq!(error.to_string(), "not the JSON of a reflection: its version is 2, and only 1 is known");
}

#[test]
fn a_truncated_object_is_refused() {
    for flags in ["-T cs_6_0", "-T cs_6_0 -spirv"] {
        let bytes = compiled(COMPUTE, flags).bytes;
        assert!((0..bytes.len()).all(|length| disassemble(&bytes[..length]).is_err()), "{flags}");
    }
}

/// Whether the bytes can be both listed and reflected. The tests are after a panic.
fn is_readable(bytes: &[u8]) -> bool {
    disassemble(bytes).is_ok() & Reflection::of_object(bytes).is_ok()
}

#[test]
fn corruption_under_a_good_checksum_gives_an_error_or_an_answer() {
    for (text, flags) in [(COMPUTE, "-T cs_6_0"), (COMPUTE, "-T cs_6_0 -spirv"), (LIBRARY, "-T lib_6_3")] {
        let whole = compiled(text, flags).bytes;
        let is_refused = |&place: &usize| {
            let mut bytes = whole.clone();
            bytes[place] ^= 1 << (place % 8);
            _ = Container::sign(&mut bytes);
            !is_readable(&bytes)
        };
        assert!(is_readable(&whole));
        assert!((0..whole.len()).step_by(5).filter(is_refused).count() > 10, "{flags}");
    }
}
