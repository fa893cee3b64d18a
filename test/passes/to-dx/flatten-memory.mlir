// RUN: hlsl-opt --hlsl-flatten-memory --split-input-file %s | FileCheck %s

// Each member has an array of its own, indexed through all dimensions, and a bool is kept as a uint.

// CHECK:       hlsl.global @rays.0 space(groupshared) : !hlsl.array<24 x f32>
// CHECK-NEXT:  hlsl.global @rays.1 space(groupshared) : !hlsl.array<8 x ui32>
// CHECK-LABEL: @members
// CHECK-DAG:   %[[THREE:.*]] = hlsl.constant 3 : ui32
// CHECK-DAG:   %[[COLOURS:.*]] = hlsl.address_of @rays.0
// CHECK-DAG:   %[[HITS:.*]] = hlsl.address_of @rays.1
// CHECK:       %[[FIRST:.*]] = hlsl.mul %arg0, %[[THREE]]
// CHECK-NEXT:  %[[INDEX:.*]] = hlsl.add %[[FIRST]], %arg1
// CHECK:       hlsl.element %[[COLOURS]], %[[INDEX]]
// CHECK:       %[[HIT:.*]] = hlsl.element %[[HITS]], %arg0
// CHECK-NEXT:  %[[STORED:.*]] = hlsl.cast %arg2 : i1 -> ui32
// CHECK-NEXT:  hlsl.store %[[HIT]], %[[STORED]]
!Ray = !hlsl.struct<Ray, {colour: vector<3xf32>, hit: i1}>
!Rays = !hlsl.ptr<!hlsl.array<8 x !Ray>, groupshared>
hlsl.global @rays space(groupshared) : !hlsl.array<8 x !Ray>
hlsl.func @members(%i: ui32, %j: ui32, %hit: i1) -> f32 {
  %rays = hlsl.address_of @rays : !Rays
  %ray = hlsl.element %rays, %i : !Rays, ui32 -> !hlsl.ptr<!Ray, groupshared>
  %colour = hlsl.member %ray part(0) : !hlsl.ptr<!Ray, groupshared> -> !hlsl.ptr<vector<3xf32>, groupshared>
  %channel = hlsl.element %colour, %j : !hlsl.ptr<vector<3xf32>, groupshared>, ui32 -> !hlsl.ptr<f32, groupshared>
  %value = hlsl.load %channel : !hlsl.ptr<f32, groupshared> -> f32
  %flag = hlsl.member %ray part(1) : !hlsl.ptr<!Ray, groupshared> -> !hlsl.ptr<i1, groupshared>
  hlsl.store %flag, %hit : !hlsl.ptr<i1, groupshared>, i1
  hlsl.return %value : f32
}

// -----

// The initial values follow their members.

// CHECK:      hlsl.global @pairs.0 space(constant) initial([1, 4]) : !hlsl.array<2 x si32>
// CHECK-NEXT: hlsl.global @pairs.1 space(constant) initial([2, 3, 5, 6]) : !hlsl.array<4 x ui32>
!Pairs = !hlsl.array<2 x !hlsl.struct<Pair, {a: si32, b: vector<2xui32>}>>
hlsl.global @pairs space(constant) initial([1, 2, 3, 4, 5, 6]) : !Pairs
hlsl.func @initial() -> !Pairs {
  %pairs = hlsl.address_of @pairs : !hlsl.ptr<!Pairs, constant>
  %value = hlsl.load %pairs : !hlsl.ptr<!Pairs, constant> -> !Pairs
  hlsl.return %value : !Pairs
}

// -----

// A long array that is a value is stored once, however often it is indexed.

// CHECK-LABEL:   @indexed_value
// CHECK:         hlsl.variable : !hlsl.ptr<!hlsl.array<5 x f32>>
// CHECK-COUNT-5: hlsl.store
// CHECK-NOT:     hlsl.store
// CHECK-NOT:     hlsl.index
hlsl.func @indexed_value(%array: !hlsl.array<5 x f32>, %i: ui32, %j: ui32) -> f32 {
  %a = hlsl.index %array, %i : !hlsl.array<5 x f32>, ui32 -> f32
  %b = hlsl.index %array, %j : !hlsl.array<5 x f32>, ui32 -> f32
  %sum = hlsl.add %a, %b : f32
  hlsl.return %sum : f32
}
