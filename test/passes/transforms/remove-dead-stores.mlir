// RUN: hlsl-opt --hlsl-remove-dead-stores %s | FileCheck %s --implicit-check-not hlsl.store

!A = !hlsl.array<2 x si32>
!Local = !hlsl.ptr<!A>
!P = !hlsl.ptr<si32>

// CHECK-LABEL: @overwritten_or_last
// CHECK:       hlsl.store %{{.*}}, %arg2
// CHECK-NEXT:  hlsl.load
hlsl.func @overwritten_or_last(%i: ui32, %x: si32, %y: si32) -> si32 {
  %array = hlsl.variable : !Local
  %p = hlsl.element %array, %i : !Local, ui32 -> !P
  %q = hlsl.element %array, %x : !Local, si32 -> !P
  hlsl.store %p, %x : !P, si32
  hlsl.store %p, %y : !P, si32
  %r = hlsl.load %q : !P -> si32
  hlsl.store %p, %r : !P, si32
  hlsl.return %r : si32
}

// CHECK-LABEL: @read_or_branch_between
// CHECK-COUNT-3: hlsl.store
hlsl.func @read_or_branch_between(%i: ui32, %x: si32, %c: i1) -> si32 {
  %array = hlsl.variable : !Local
  %p = hlsl.element %array, %i : !Local, ui32 -> !P
  %q = hlsl.element %array, %x : !Local, si32 -> !P
  hlsl.store %p, %x : !P, si32
  %y = hlsl.load %q : !P -> si32
  hlsl.store %p, %y : !P, si32
  hlsl.if %c {
    hlsl.store %p, %x : !P, si32
  }
  %r = hlsl.load %q : !P -> si32
  hlsl.return %r : si32
}

// CHECK-LABEL: @read_by_next_iteration
// CHECK:       hlsl.store
hlsl.func @read_by_next_iteration(%i: ui32, %x: si32) {
  %array = hlsl.variable : !Local
  %p = hlsl.element %array, %i : !Local, ui32 -> !P
  hlsl.loop %body {
    %y = hlsl.load %p : !P -> si32
    hlsl.store %p, %x : !P, si32
  } continuing %step {
  }
  hlsl.return
}
