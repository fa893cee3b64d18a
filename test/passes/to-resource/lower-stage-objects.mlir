// RUN: hlsl-opt --lower-to=resource --hlsl-simplify --split-input-file --verify-diagnostics=only-expected %s | FileCheck %s

// A geometry shader reads only the vertex that it indexes, and each stream has variables of its own.

// CHECK:      @in.var.A {{.*}} group(vertex) count(3) : f32
// CHECK:      @out.var.A {{.*}} stream(0) : f32
// CHECK:      @out.var.A_ {{.*}} stream(1) : f32
// CHECK:      %[[ONE:.*]] = hlsl.constant 1 : ui32
// CHECK:      %[[ID:.*]] = hlsl.load_input @in.var.SV_PrimitiveID
// CHECK-NEXT: %[[A:.*]] = hlsl.load_input @in.var.A vertex %[[ID]]
// CHECK-NEXT: hlsl.store_output @out.var.A_ %[[A]]
// CHECK-NEXT: hlsl.emit_vertex %[[ONE]]
// CHECK-NEXT: hlsl.restart_strip %[[ONE]]
!V = !hlsl.struct<V, {a: f32 {semantic = "A"}}>
!In = !hlsl.array<3 x !V>
!Signature = !hlsl.struct<main, {v: !In {per_vertex}, id: ui32 {semantic = "SV_PrimitiveID"},
                                 s: ui32 {stream = !V}, t: ui32 {inout, stream = !V}}>
hlsl.entry_point @main name("main") stage(geometry) input_primitive(triangle) topology(point) output_vertices(1)
    signature(!Signature)
hlsl.func @main(%v: !In, %id: ui32, %s: ui32, %t: !hlsl.ptr<ui32>) {
  %copy = hlsl.variable : !hlsl.ptr<!In>
  hlsl.store %copy, %v : !hlsl.ptr<!In>, !In
  %element = hlsl.element %copy, %id : !hlsl.ptr<!In>, ui32 -> !hlsl.ptr<!V>
  %vertex = hlsl.load %element : !hlsl.ptr<!V> -> !V
  %stream = hlsl.load %t : !hlsl.ptr<ui32> -> ui32
  hlsl.append %stream, %vertex : ui32, !V
  hlsl.restart_strip %stream : ui32
  hlsl.return
}

// -----

// A patch function shares the hull shader's inputs, and reads its outputs.

// CHECK:      @out.var.B {{.*}} group(vertex) count(1) : f32
// CHECK-NEXT: @in.var.A {{.*}} group(vertex) count(2) : f32
// CHECK-NEXT: @out.var.SUM {{.*}} group(patch) : f32
// CHECK-NEXT: patch_function(@constants.entry)
// CHECK:      hlsl.func @constants.entry()
// CHECK-DAG:    hlsl.load_input @in.var.A vertex
// CHECK-DAG:    hlsl.load_output @out.var.B
// CHECK:        hlsl.store_output @out.var.SUM
!In = !hlsl.array<2 x f32>
!Out = !hlsl.array<1 x f32>
hlsl.entry_point @main name("main") stage(hull) input_vertices(2) topology(line) output_vertices(1) domain(isoline)
    partitioning(integer) patch_function(@constants)
    patch_signature(!hlsl.struct<constants, {i: !In {per_vertex, semantic = "A"}, o: !Out {output_patch, semantic = "B"},
                                             result: f32 {semantic = "SUM"}}>)
    signature(!hlsl.struct<main, {i: !In {per_vertex, semantic = "A"}, result: f32 {semantic = "B"}}>)
hlsl.func @main(%i: !In) -> f32 {
  %first = hlsl.extract %i part(0) : !In -> f32
  hlsl.return %first : f32
}
hlsl.func @constants(%i: !In, %o: !Out) -> f32 {
  %a = hlsl.extract %i part(1) : !In -> f32
  %b = hlsl.extract %o part(0) : !Out -> f32
  %sum = hlsl.add %a, %b : f32
  hlsl.return %sum : f32
}

// -----

// A mesh shader writes only the part that it names.

// CHECK:      hlsl.global @payload space(payload)
// CHECK:      @out.var.UV {{.*}} group(vertex) count(4) : vector<2xf32>
// CHECK:      %[[ID:.*]] = hlsl.load_input @in.var.SV_GroupIndex
// CHECK:      hlsl.store_output @out.var.UV %{{.*}} vertex %[[ID]][%[[ID]]] : f32, ui32, ui32
// CHECK-NOT:  hlsl.store_output
!P = !hlsl.struct<P, {x: f32}>
!V = !hlsl.struct<V, {a: f32 {semantic = "A"}, uv: vector<2xf32> {semantic = "UV"}}>
!Out = !hlsl.array<4 x !V>
hlsl.entry_point @main name("main") stage(mesh) threads(4, 1, 1) topology(line) output_vertices(4) output_primitives(1)
    signature(!hlsl.struct<main, {id: ui32 {semantic = "SV_GroupIndex"}, p: !P {payload}, v: !Out {out, per_vertex}}>)
hlsl.func @main(%id: ui32, %p: !P, %v: !hlsl.ptr<!Out>) {
  %vertex = hlsl.element %v, %id : !hlsl.ptr<!Out>, ui32 -> !hlsl.ptr<!V>
  %uv = hlsl.member %vertex part(1) : !hlsl.ptr<!V> -> !hlsl.ptr<vector<2xf32>>
  %component = hlsl.element %uv, %id : !hlsl.ptr<vector<2xf32>>, ui32 -> !hlsl.ptr<f32>
  %x = hlsl.extract %p part(0) : !P -> f32
  hlsl.store %component, %x : !hlsl.ptr<f32>, f32
  hlsl.return
}

// -----

// A groupshared variable becomes the payload itself.

// CHECK: hlsl.global @shared space(payload)
// CHECK: hlsl.dispatch_mesh {{.*}} !hlsl.ptr<!P, payload>
!P = !hlsl.struct<P, {x: f32}>
hlsl.global @shared space(groupshared) : !P
hlsl.entry_point @main name("main") stage(amplification) threads(1, 1, 1)
hlsl.func @main() {
  %one = hlsl.constant 1 : ui32
  %p = hlsl.address_of @shared : !hlsl.ptr<!P, groupshared>
  hlsl.dispatch_mesh %one, %one, %one, %p : ui32, ui32, ui32, !hlsl.ptr<!P, groupshared>
  hlsl.return
}

// -----

hlsl.entry_point @main name("main") stage(geometry) input_primitive(point) topology(point) output_vertices(1)
    signature(!hlsl.struct<main, {id: ui32 {semantic = "SV_PrimitiveID"}}>)
hlsl.func @main(%id: ui32) {
  // expected-error @below {{the stream must be known when compiling}}
  hlsl.restart_strip %id : ui32
  hlsl.return
}
