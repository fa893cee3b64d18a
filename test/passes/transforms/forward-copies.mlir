// RUN: hlsl-opt --hlsl-forward-copies %s | FileCheck %s

!A = !hlsl.array<2 x si32>
!Local = !hlsl.ptr<!A>
!Shared = !hlsl.ptr<!A, groupshared>
hlsl.global @shared space(groupshared) : !A

// Equal constants share a table.

// CHECK:       hlsl.global @table.0 space(constant) initial([3, 4])
// CHECK-LABEL: @constants
// CHECK-NOT:   hlsl.variable
// CHECK-COUNT-2: hlsl.address_of @table.0
hlsl.func @constants(%i: ui32) -> si32 {
  %values = hlsl.constant [3, 4] : !A
  %copy = hlsl.variable : !Local
  hlsl.store %copy, %values : !Local, !A
  %element = hlsl.element %copy, %i : !Local, ui32 -> !hlsl.ptr<si32>
  %first = hlsl.load %element : !hlsl.ptr<si32> -> si32
  %second = hlsl.index %values, %first : !A, si32 -> si32
  hlsl.return %second : si32
}

// CHECK-LABEL: @unchanged
// CHECK:       %[[ORIGINAL:.*]] = hlsl.address_of @shared
// CHECK:       hlsl.element %[[ORIGINAL]], %arg0 {{.*}} -> !hlsl.ptr<si32, groupshared>
hlsl.func @unchanged(%i: ui32) -> si32 {
  %original = hlsl.address_of @shared : !Shared
  %values = hlsl.load %original : !Shared -> !A
  %copy = hlsl.variable : !Local
  hlsl.store %copy, %values : !Local, !A
  %element = hlsl.element %copy, %i : !Local, ui32 -> !hlsl.ptr<si32>
  %r = hlsl.load %element : !hlsl.ptr<si32> -> si32
  hlsl.group_memory_barrier_with_group_sync
  hlsl.return %r : si32
}

// After a barrier, other threads may have changed the original.

// CHECK-LABEL: @changed
// CHECK:       %[[COPY:.*]] = hlsl.variable
// CHECK:       hlsl.element %[[COPY]]
hlsl.func @changed(%i: ui32) -> si32 {
  %original = hlsl.address_of @shared : !Shared
  %values = hlsl.load %original : !Shared -> !A
  %copy = hlsl.variable : !Local
  hlsl.store %copy, %values : !Local, !A
  hlsl.group_memory_barrier_with_group_sync
  %element = hlsl.element %copy, %i : !Local, ui32 -> !hlsl.ptr<si32>
  %r = hlsl.load %element : !hlsl.ptr<si32> -> si32
  hlsl.return %r : si32
}
