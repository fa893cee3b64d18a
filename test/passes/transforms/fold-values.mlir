// RUN: hlsl-opt --hlsl-fold --hlsl-dce %s | FileCheck %s

!V = vector<3xf32>

// CHECK-LABEL: @components
// CHECK-NEXT:  %[[R:.*]] = hlsl.shuffle %arg0 second %arg1 lanes(2, 4, 0)
// CHECK-NEXT:  hlsl.return %[[R]]
hlsl.func @components(%a: !V, %b: !V) -> !V {
  %reversed = hlsl.shuffle %a lanes(2, 1, 0) : !V
  %y = hlsl.extract %b part(1) : !V -> f32
  %r = hlsl.insert %reversed, %y part(1) : !V, f32 -> !V
  hlsl.return %r : !V
}

// CHECK-LABEL: @integers
// CHECK-DAG:   %[[FIVE:.*]] = hlsl.constant 5
// CHECK-DAG:   %[[SEVEN:.*]] = hlsl.constant 7
// CHECK:       %[[SUM:.*]] = hlsl.add %arg0, %[[FIVE]]
// CHECK-NEXT:  %[[R:.*]] = hlsl.and %[[SUM]], %[[SEVEN]]
// CHECK-NEXT:  hlsl.return %[[R]]
hlsl.func @integers(%x: ui32) -> ui32 {
  %two = hlsl.constant 2 : ui32
  %three = hlsl.constant 3 : ui32
  %eight = hlsl.shl %two, %two : ui32
  %signed = hlsl.cast %x : ui32 -> si32
  %back = hlsl.cast %signed : si32 -> ui32
  %first = hlsl.add %two, %back : ui32
  %second = hlsl.add %first, %three : ui32
  %r = hlsl.rem %second, %eight : ui32
  hlsl.return %r : ui32
}

// CHECK-LABEL: @not_exact
// CHECK:       hlsl.div
// CHECK-NEXT:  hlsl.cast %{{.*}} : si32 -> si16
// CHECK-NEXT:  hlsl.cast %{{.*}} : si16 -> si32
hlsl.func @not_exact() -> si32 {
  %zero = hlsl.constant 0 : si32
  %quotient = hlsl.div %zero, %zero : si32
  %narrow = hlsl.cast %quotient : si32 -> si16
  %wide = hlsl.cast %narrow : si16 -> si32
  hlsl.return %wide : si32
}

// CHECK-LABEL: @only_if_fast
// CHECK:       %[[QUARTER:.*]] = hlsl.constant 2.5{{0*}}e-01
// CHECK:       %[[KEPT:.*]] = hlsl.add %arg0, %{{[0-9]*}} : f32
// CHECK-NEXT:  %[[R:.*]] = hlsl.mul %[[KEPT]], %[[QUARTER]] fast
// CHECK-NEXT:  hlsl.return %[[R]]
hlsl.func @only_if_fast(%x: f32) -> f32 {
  %zero = hlsl.constant 0.0 : f32
  %four = hlsl.constant 4.0 : f32
  %kept = hlsl.add %x, %zero : f32
  %dropped = hlsl.add %kept, %zero fast : f32
  %r = hlsl.div %dropped, %four fast : f32
  hlsl.return %r : f32
}

// CHECK-LABEL: @constant_global
// CHECK-NEXT:  hlsl.constant 6 : si32
// CHECK-NEXT:  hlsl.return
!Pair = !hlsl.struct<Pair, {first: vector<2xsi32>, second: si32}>
!Table = !hlsl.array<2 x !Pair>
hlsl.global @table space(constant) initial([1, 2, 3, 4, 5, 6]) : !Table
hlsl.func @constant_global() -> si32 {
  %one = hlsl.constant 1 : ui32
  %table = hlsl.address_of @table : !hlsl.ptr<!Table, constant>
  %element = hlsl.element %table, %one : !hlsl.ptr<!Table, constant>, ui32 -> !hlsl.ptr<!Pair, constant>
  %pair = hlsl.load %element : !hlsl.ptr<!Pair, constant> -> !Pair
  %r = hlsl.extract %pair part(1) : !Pair -> si32
  hlsl.return %r : si32
}

// A struct that holds a resource is never indexed.

// CHECK-LABEL: @resources_in_structs
// CHECK-NEXT:  %[[ALL:.*]] = hlsl.construct %arg0, %arg1
// CHECK-NEXT:  hlsl.index %[[ALL]], %arg2
!S = !hlsl.struct<S, {sampler: !resource.sampler}>
hlsl.func @resources_in_structs(%a: !resource.sampler, %b: !resource.sampler, %i: ui32) -> !resource.sampler {
  %first = hlsl.construct %a : !resource.sampler -> !S
  %second = hlsl.construct %b : !resource.sampler -> !S
  %both = hlsl.construct %first, %second : !S, !S -> !hlsl.array<2 x !S>
  %chosen = hlsl.index %both, %i : !hlsl.array<2 x !S>, ui32 -> !S
  %r = hlsl.extract %chosen part(0) : !S -> !resource.sampler
  hlsl.return %r : !resource.sampler
}
