//! Text and bytecode parse back to the same module.

use hlsl_ir::{DialectTable, OwnedModule, Printing};

static DIALECTS: &[&DialectTable] = &[&hlsl_dialect::DIALECT, &hlsl_resource_dialect::DIALECT];

const MODULE: &str = r#"!Light = !hlsl.struct<Light, {position: vector<3xf32>, view: !hlsl.matrix<2x2xf32> {row_major}}>
module attributes {hlsl.options = {profile = "cs_6_5"}} {
  resource.declare @Lights register(1) coherent : !resource.structured_buffer<!Light, write>
  hlsl.global @table space(constant) initial([1.500000e+00, 0x7FC00000]) : !hlsl.array<2 x f32>
  hlsl.entry_point @main name("main") stage(compute) threads(8, 1, 1)
  hlsl.func @main() {
    %0 = hlsl.constant 0 : ui32
    %1 = hlsl.constant true : i1
    %2 = hlsl.constant [-1, 2] : vector<2xsi32>
    %3 = resource.handle @Lights : !resource.structured_buffer<!Light, write>
    %4 = resource.load %3[%0, %0] : !resource.structured_buffer<!Light, write>, ui32, ui32 -> vector<3xf32>
    %5 = hlsl.shuffle %4 second %4 lanes(5, 0, 1) : vector<3xf32>
    %6 = hlsl.add %4, %5 fast : vector<3xf32>
    %7 = hlsl.call @count(%0) : ui32
    hlsl.return
  }
  hlsl.func @count(%arg0: ui32) -> ui32 {
    %0 = hlsl.loop %arg1(%arg2: ui32 = %arg0) unroll(0) -> ui32 {
      %1 = hlsl.lt %arg2, %arg0 : ui32, ui32 -> i1
      hlsl.if %1 branch {
        hlsl.break %arg1, %arg2 : ui32
      }
      hlsl.switch %arg2 : ui32
      case %arg3 [4294967295, 2] {
        hlsl.fallthrough
      }
      case %arg3 [default] {
        hlsl.continue %arg1
      }
    } continuing %arg1 {
      hlsl.yield %arg0 : ui32
    }
    hlsl.return %0 : ui32
  }
}
"#;

fn print(contents: &[u8], printing: Printing) -> Vec<u8> {
    OwnedModule::parse(DIALECTS, contents, "input.mlir").unwrap().module().print(printing)
}

#[test]
fn text_prints_as_it_was_written() {
    assert_eq!(String::from_utf8(print(MODULE.as_bytes(), Printing::Text)).unwrap(), MODULE);
}

#[test]
fn bytecode_holds_the_whole_module() {
    let bytecode = print(MODULE.as_bytes(), Printing::Bytecode);
    assert_eq!(String::from_utf8(print(&bytecode, Printing::Text)).unwrap(), MODULE);
}

#[test]
fn an_error_has_its_place() {
    let malformed = MODULE.replace("lanes(5, 0, 1)", "lanes(6, 0, 1)");
    let error = OwnedModule::parse(DIALECTS, malformed.as_bytes(), "input.mlir").err().unwrap();
    assert_eq!(error.to_string(), "input.mlir:12:10: 'hlsl.shuffle' op names a lane that its operands lack");
}

#[test]
fn fingerprints_are_equal_only_for_equal_modules() {
    let fingerprint =
        |text: &str| OwnedModule::parse(DIALECTS, text.as_bytes(), "input.mlir").unwrap().module().fingerprint(false);
    assert_eq!(fingerprint(MODULE), fingerprint(MODULE));
    for (old, new) in [("hlsl.options", "hlsl.other"), ("cs_6_5", "cs_6_6"), (" fast", ""), ("%4, %5", "%5, %4")] {
        assert_ne!(fingerprint(MODULE), fingerprint(&MODULE.replace(old, new)), "{old}");
    }
}
