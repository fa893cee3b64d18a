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

// A copy that is written back is not made.

// CHECK-LABEL: @written_back
// CHECK:       %[[ORIGINAL:.*]] = hlsl.variable
// CHECK-NOT:   hlsl.variable
// CHECK-COUNT-3: hlsl.element %[[ORIGINAL]]
hlsl.func @written_back(%i: ui32, %j: ui32, %x: si32) -> si32 {
  %original = hlsl.variable : !Local
  %first = hlsl.element %original, %j : !Local, ui32 -> !hlsl.ptr<si32>
  hlsl.store %first, %x : !hlsl.ptr<si32>, si32
  %copy = hlsl.variable : !Local
  %in = hlsl.load %original : !Local -> !A
  hlsl.store %copy, %in : !Local, !A
  %second = hlsl.element %copy, %i : !Local, ui32 -> !hlsl.ptr<si32>
  hlsl.store %second, %x : !hlsl.ptr<si32>, si32
  %out = hlsl.load %copy : !Local -> !A
  hlsl.store %original, %out : !Local, !A
  %third = hlsl.element %original, %x : !Local, si32 -> !hlsl.ptr<si32>
  %r = hlsl.load %third : !hlsl.ptr<si32> -> si32
  hlsl.return %r : si32
}

// It is made if the original is read meanwhile.

// CHECK-LABEL: @read_meanwhile
// CHECK-COUNT-2: hlsl.variable
hlsl.func @read_meanwhile(%i: ui32, %j: ui32, %x: si32) -> si32 {
  %original = hlsl.variable : !Local
  %first = hlsl.element %original, %j : !Local, ui32 -> !hlsl.ptr<si32>
  hlsl.store %first, %x : !hlsl.ptr<si32>, si32
  %copy = hlsl.variable : !Local
  %second = hlsl.element %copy, %i : !Local, ui32 -> !hlsl.ptr<si32>
  hlsl.store %second, %x : !hlsl.ptr<si32>, si32
  %r = hlsl.load %first : !hlsl.ptr<si32> -> si32
  %out = hlsl.load %copy : !Local -> !A
  hlsl.store %original, %out : !Local, !A
  hlsl.return %r : si32
}

// And if control can leave before it is written back.

// CHECK-LABEL: @left_early
// CHECK-COUNT-2: hlsl.variable
hlsl.func @left_early(%i: ui32, %c: i1, %x: si32) -> si32 {
  %original = hlsl.variable : !Local
  %first = hlsl.element %original, %x : !Local, si32 -> !hlsl.ptr<si32>
  hlsl.store %first, %x : !hlsl.ptr<si32>, si32
  hlsl.scope %exit {
    %copy = hlsl.variable : !Local
    %second = hlsl.element %copy, %i : !Local, ui32 -> !hlsl.ptr<si32>
    hlsl.store %second, %x : !hlsl.ptr<si32>, si32
    hlsl.if %c {
      hlsl.break %exit
    }
    %out = hlsl.load %copy : !Local -> !A
    hlsl.store %original, %out : !Local, !A
  }
  %r = hlsl.load %first : !hlsl.ptr<si32> -> si32
  hlsl.return %r : si32
}

// A mesh shader never writes its payload, whatever else it does.

hlsl.global @payload space(payload) : !A

// CHECK-LABEL: @given_payload
// CHECK-NOT:   hlsl.variable
// CHECK:       hlsl.return
hlsl.func @given_payload(%i: ui32) -> si32 {
  %original = hlsl.address_of @payload : !hlsl.ptr<!A, payload>
  %values = hlsl.load %original : !hlsl.ptr<!A, payload> -> !A
  %copy = hlsl.variable : !Local
  hlsl.store %copy, %values : !Local, !A
  hlsl.group_memory_barrier_with_group_sync
  %element = hlsl.element %copy, %i : !Local, ui32 -> !hlsl.ptr<si32>
  %r = hlsl.load %element : !hlsl.ptr<si32> -> si32
  hlsl.return %r : si32
}
