// RUN: hlsl-opt --hlsl-expand-entry-points --split-input-file --verify-diagnostics %s | FileCheck %s

// The result is the first output, an inout parameter is on both sides, and the initializer runs first.

// CHECK:      hlsl.stage_variable @out.var.SV_Target direction(output) semantic("SV_Target") indices(0)
// CHECK-NEXT: hlsl.stage_variable @in.var.DEPTH2 direction(input) semantic("DEPTH") indices(2)
// CHECK-NEXT: hlsl.stage_variable @out.var.DEPTH2 direction(output) semantic("DEPTH") indices(2)
// CHECK-NEXT: hlsl.entry_point @main.entry name("main") stage(pixel){{$}}
// CHECK:      hlsl.func @main.entry() {
// CHECK-NEXT:   hlsl.call @statics()
// CHECK-NEXT:   %[[IN:.*]] = hlsl.load_input @in.var.DEPTH2
// CHECK-NEXT:   %[[VARIABLE:.*]] = hlsl.variable
// CHECK-NEXT:   hlsl.store %[[VARIABLE]], %[[IN]]
// CHECK-NEXT:   %[[RESULT:.*]] = hlsl.call @main(%[[VARIABLE]])
// CHECK-NEXT:   %[[PRECISE:.*]] = hlsl.precise %[[RESULT]]
// CHECK-NEXT:   hlsl.store_output @out.var.SV_Target %[[PRECISE]]
// CHECK-NEXT:   %[[OUT:.*]] = hlsl.load %[[VARIABLE]]
// CHECK-NEXT:   hlsl.store_output @out.var.DEPTH2 %[[OUT]]
!Signature = !hlsl.struct<main, {z: f32 {inout, semantic = "DEPTH2"}, result: f32 {precise, semantic = "SV_Target"}}>
hlsl.entry_point @main name("main") stage(pixel) signature(!Signature) initializer(@statics)
hlsl.func @statics() {
  hlsl.return
}
hlsl.func @main(%z: !hlsl.ptr<f32>) -> f32 {
  %0 = hlsl.load %z : !hlsl.ptr<f32> -> f32
  hlsl.return %0 : f32
}

// -----

// An outer semantic counts up through an array of structs, a matrix takes an index for each column, and the nearest
// interpolation modifier stands.

// CHECK:      @in.var.UV1 {{.*}} indices(1, 5) decorations({centroid, inherited}) : !hlsl.array<2 x f32>
// CHECK-NEXT: @in.var.UV2 {{.*}} indices(2, 3, 4, 6, 7, 8) decorations({no_interpolation})
// CHECK:      %[[A:.*]] = hlsl.load_input @in.var.UV1
// CHECK:      hlsl.extract %[[A]] part(0)
// CHECK:      hlsl.extract %[[A]] part(1)
!Pair = !hlsl.struct<Pair, {a: f32 {semantic = "IGNORED"}, m: !hlsl.matrix<2x3xf32> {no_interpolation}}>
!Pairs = !hlsl.array<2 x !Pair>
hlsl.entry_point @main name("main") stage(pixel) signature(!hlsl.struct<main, {p: !Pairs {centroid, semantic = "UV1"}}>)
hlsl.func @main(%p: !Pairs) {
  hlsl.return
}

// -----

hlsl.entry_point @main name("main") stage(pixel) signature(!hlsl.struct<main, {colour: f32}>)
// expected-error @below {{'colour' needs a semantic}}
hlsl.func @main(%colour: f32) {
  hlsl.return
}

// -----

!Signature = !hlsl.struct<main, {a: !hlsl.array<2 x f32> {semantic = "UV"}, b: f32 {semantic = "uv1"}}>
hlsl.entry_point @main name("main") stage(pixel) signature(!Signature)
// expected-error @below {{input semantic 'uv1' is used more than once}}
hlsl.func @main(%a: !hlsl.array<2 x f32>, %b: f32) {
  hlsl.return
}
