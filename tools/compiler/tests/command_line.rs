//! DXC's command line: its spellings, and the whole message of each mistake.

use hlsl_mlir::command_line::{Action, CommandLine};
use hlsl_mlir::language::{
    BindingShift, DescriptorBinding, LanguageVersion, RegisterBinding, RegisterClass, Target, VulkanEnvironment,
};

fn parse(line: &str) -> CommandLine {
    CommandLine::parse(line.split_whitespace()).unwrap()
}

fn error(line: &str) -> String {
    CommandLine::parse(line.split_whitespace()).unwrap_err().to_string()
}

#[test]
fn dashes_and_slashes_with_joined_or_separate_values_mean_the_same() {
    let command = parse("-T ps_6_2 -E shade -D A -D B=x=y -I inc -Fo out in.hlsl");
    assert_eq!(parse("in.hlsl /Tps_6_2 /Eshade /DA -DB=x=y -Iinc /Foout"), command);
    let source = &command.settings.source;
    assert_eq!(source.entry_point, "shade");
    assert_eq!(source.defines, [("A".into(), "1".into()), ("B".into(), "x=y".into())]);
    assert_eq!(source.include_directories, ["inc"]);
    assert_eq!((command.input.as_deref(), command.files.object.as_deref()), (Some("in.hlsl"), Some("out")));
}

#[test]
fn absolute_paths_and_the_dash_are_inputs() {
    assert_eq!(parse("-T cs_6_0 /home/a.hlsl").input.as_deref(), Some("/home/a.hlsl"));
    assert_eq!(parse("-T cs_6_0 -").input.as_deref(), Some("-"));
}

#[test]
fn a_value_may_look_like_a_flag() {
    let command = parse("-T cs_6_0 -Fo /Data/out -I -spirv");
    assert_eq!((command.files.object.as_deref(), command.settings.options.target), (Some("/Data/out"), Target::Dxil));
}

#[test]
fn the_last_optimization_level_wins() {
    let level = |flags: &str| parse(&format!("-T cs_6_0 {flags}")).settings.options.optimization;
    assert_eq!([level(""), level("-O3 -Od"), level("-Od -O2"), level("-O1 -O0")], [3, 0, 2, 0]);
}

#[test]
fn legacy_compatibility_implies_the_oldest_language() {
    assert_eq!(parse("-T cs_6_0").settings.source.version, LanguageVersion::V2021);
    assert_eq!(parse("-T cs_6_0 -Gec").settings.source.version, LanguageVersion::V2016);
}

#[test]
fn profiles_of_fxc_are_promoted_with_a_warning() {
    let command = parse("-T vs_5_0");
    assert_eq!(command.settings.options.profile.to_string(), "vs_6_0");
    assert_eq!(command.warnings, ["the profile vs_5_0 is compiled as vs_6_0"]);
}

#[test]
fn vulkan_flags_take_several_values() {
    let vulkan = |flags: &str| parse(&format!("-T cs_6_0 -spirv {flags}")).settings.options.vulkan;
    assert_eq!(vulkan("-fspv-target-env=vulkan1.2").environment, VulkanEnvironment::Vulkan12);
    assert_eq!(
        vulkan("-fvk-t-shift 8 all -fvk-u-shift 16 2").shifts,
        [
            BindingShift { class: RegisterClass::ShaderResource, amount: 8, space: None },
            BindingShift { class: RegisterClass::UnorderedAccess, amount: 16, space: Some(2) },
        ]
    );
    let descriptor = DescriptorBinding { binding: 3, set: 4 };
    assert_eq!(vulkan("-fvk-bind-globals 3 4").globals_binding, Some(descriptor));
    assert_eq!(
        vulkan("-vkbr s5 1 3 4").register_bindings,
        [RegisterBinding { class: RegisterClass::Sampler, register: 5, space: 1, descriptor }]
    );
}

#[test]
fn flags_of_the_other_target_are_accepted() {
    assert_eq!(parse("-T cs_6_0 -fvk-use-dx-layout -fspv-reflect").settings.options.target, Target::Dxil);
    assert!(parse("-T cs_6_0 -spirv -Gis -pack-optimized").settings.options.strict_ieee);
}

#[test]
fn warning_flags_apply_in_order() {
    let warnings = parse("-T cs_6_0 -WX -Wno-a -Wno-b -Wa -Wno-error=c").settings.warnings;
    assert!(warnings.as_errors && !warnings.silenced);
    assert_eq!(warnings.shown, [("a".into(), false), ("b".into(), false), ("a".into(), true)]);
    assert_eq!(warnings.errors, [("c".into(), false)]);
}

#[test]
fn questions_need_no_profile_and_win_over_work() {
    assert_eq!(
        ["--help", "/? -P", "-M --version"].map(|line| parse(line).action),
        [Action::Help, Action::Help, Action::Version]
    );
}

#[test]
fn underscores_and_dashes_are_alike() {
    assert_eq!(
        parse("-T cs_6_2 -res_may_alias -enable_16bit_types -Qstrip-priv"),
        parse("-T cs_6_2 -res-may-alias -enable-16bit-types -Qstrip_priv")
    );
}

#[test]
fn preprocessing_names_its_output_in_three_ways() {
    for (line, output) in [("-P a.hlsl", "a.i"), ("-P -Fi b.txt a.hlsl", "b.txt"), ("a.hlsl -P c.txt", "c.txt")] {
        let command = parse(line);
        assert_eq!((command.input.as_deref(), command.files.preprocessed.as_deref()), (Some("a.hlsl"), Some(output)));
    }
}

#[test]
fn the_scalar_layout_gives_way_to_another() {
    for flags in ["-fvk-use-dx-layout -fvk-use-scalar-layout", "-fvk-use-scalar-layout -fvk-use-dx-layout"] {
        assert_eq!(parse(&format!("-T cs_6_0 {flags}")), parse("-T cs_6_0 -fvk-use-dx-layout"));
    }
}

#[test]
fn a_flag_is_removed_with_its_value() {
    let arguments = "-E a -I -E /Eb -encoding utf8".split(' ').map(str::to_owned).collect();
    assert_eq!(CommandLine::without("E", arguments), ["-I", "-E", "-encoding", "utf8"]);
}

#[test]
fn splitting_leaves_the_flags_of_other_programs() {
    let (flags, others) = CommandLine::split(["--import-hlsl", "-T", "cs_6_0", "a.hlsl", "-o", "b", "-DX"]);
    assert_eq!(flags, ["-T", "cs_6_0", "-DX"]);
    assert_eq!(others, ["--import-hlsl", "a.hlsl", "-o", "b"]);
}

#[test]
fn mistakes_are_explained() {
    for (line, message) in [
        ("a.hlsl", "no profile is given; name one with -T, such as '-T cs_6_0'"),
        ("-T", "a value is missing: expected '-T PROFILE'"),
        ("-T compute", "invalid value 'compute' for -T: expected a profile such as cs_6_0"),
        ("-T cs_6_9", "the profile cs_6_9 is not supported: shader models 6.0 to 6.8 are"),
        ("-T lib_6_2", "a library needs shader model 6.3 or newer"),
        ("-T cs_6_0 -sprv", "unknown flag '-sprv'; did you mean '-spirv'?"),
        ("-T cs_6_0 --spirv", "unknown flag '--spirv'; did you mean '-spirv'?"),
        ("-T cs_6_0 -fo", "unknown flag '-fo'; did you mean '-Fo'?"),
        ("-T cs_6_0 -quux", "unknown flag '-quux'"),
        ("-T cs_6_0 a b", "more than one input file: 'a' and 'b'"),
        ("-T cs_6_0 -D =1", "invalid value '=1' for -D: expected a macro name"),
        ("-T cs_6_0 -HV 2015", "invalid value '2015' for -HV: expected one of 2016, 2017, 2018, 2021, 202x"),
        ("-T cs_6_0 -recompile", "the flag -recompile is not supported yet"),
        ("--batch a.cfg -MD", "a batch has no input for -MD to name its file after; use -MF"),
        ("-T cs_6_0 -Zpr -Zpc", "-Zpr and -Zpc cannot be combined"),
        ("-T cs_6_0 -enable-16bit-types", "-enable-16bit-types needs shader model 6.2 or newer"),
        ("-T cs_6_0 -Gec -HV 2021", "-Gec needs -HV 2016"),
        ("-T cs_6_0 -fvk-t-shift 1", "a value is missing: expected '-fvk-t-shift AMOUNT SPACE|all'"),
        ("-T cs_6_0 -vkbr x0 0 0 0", "invalid value 'x0 0 0 0' for -fvk-bind-register: expected a register such as t0"),
    ] {
        assert_eq!(error(line), message);
    }
}
