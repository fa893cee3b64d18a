// RUN: hlsl-opt --hlsl-expand-intrinsics --verify-diagnostics %s

hlsl.func @no_form_and_no_expansion() {
  // expected-error @+1 {{'printf' is not available in DXIL}}
  hlsl.printf format("text")
  hlsl.return
}
