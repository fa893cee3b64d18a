// RUN: hlsl-opt --resource-resolve-handles --split-input-file --verify-diagnostics %s | FileCheck %s

// The indices into all dimensions become one, which is non-uniform if anything that it is computed from is.

// CHECK-LABEL: @dimensions
// CHECK:       %[[SUM:.*]] = hlsl.add %arg0, %arg1
// CHECK:       %[[ROW:.*]] = hlsl.mul %[[SUM]], %{{.*}}
// CHECK:       %[[FLAT:.*]] = hlsl.add %[[ROW]], %{{.*}}
// CHECK:       %[[HANDLE:.*]] = resource.handle @Grid index %[[FLAT]] non_uniform
// CHECK:       resource.update_counter %[[HANDLE]]
!B = !resource.structured_buffer<f32, write>
!Row = !hlsl.array<3 x !B>
resource.declare @Grid : !hlsl.array<? x !Row>
hlsl.func @dimensions(%i: ui32, %j: ui32) {
  %grid = resource.handle @Grid : !hlsl.array<? x !Row>
  %marked = hlsl.non_uniform %i : ui32
  %sum = hlsl.add %marked, %j : ui32
  %row = hlsl.index %grid, %sum : !hlsl.array<? x !Row>, ui32 -> !Row
  %buffer = hlsl.extract %row part(2) : !Row -> !B
  %count = resource.update_counter %buffer : !B -> ui32
  hlsl.return
}

// -----

// A handle that a loop carries becomes an index that each edge stores.

// CHECK-LABEL: @carried
// CHECK:       %[[INDEX:.*]] = hlsl.variable
// CHECK:       hlsl.store %[[INDEX]], %arg0
// CHECK-NEXT:  hlsl.loop
// CHECK-NEXT:    %[[CURRENT:.*]] = hlsl.load %[[INDEX]]
// CHECK-NEXT:    %[[HANDLE:.*]] = resource.handle @All index %[[CURRENT]] :
// CHECK-NEXT:    %[[NEXT:.*]] = resource.update_counter %[[HANDLE]]
// CHECK:       continuing %{{.*}}(%[[CARRIED:.*]]: ui32)
// CHECK:         hlsl.store %[[INDEX]], %[[CARRIED]]
!B = !resource.structured_buffer<f32, write>
!All = !hlsl.array<4 x !B>
resource.declare @All : !All
hlsl.func @carried(%start: ui32) {
  %all = resource.handle @All : !All
  %first = hlsl.index %all, %start : !All, ui32 -> !B
  hlsl.loop %body(%buffer: !B = %first) {
    %count = resource.update_counter %buffer : !B -> ui32
    hlsl.yield %count : ui32
  } continuing %step(%next: ui32) {
    %following = hlsl.index %all, %next : !All, ui32 -> !B
    hlsl.yield %following : !B
  }
  hlsl.return
}

// -----

// A local array of one declaration's elements selects among their indices.

// CHECK-LABEL: @local_array
// CHECK:       %[[SECOND:.*]] = hlsl.eq %arg2
// CHECK:       %[[INDEX:.*]] = hlsl.select %[[SECOND]], %arg1, %arg0
// CHECK:       resource.heap_handle %[[INDEX]] coherent
!B = !resource.structured_buffer<f32, write>
hlsl.func @local_array(%a: ui32, %b: ui32, %i: ui32) {
  %one = resource.heap_handle %a coherent : ui32 -> !B
  %other = resource.heap_handle %b coherent : ui32 -> !B
  %both = hlsl.construct %one, %other : !B, !B -> !hlsl.array<2 x !B>
  %buffer = hlsl.index %both, %i : !hlsl.array<2 x !B>, ui32 -> !B
  %count = resource.update_counter %buffer : !B -> ui32
  hlsl.return
}

// -----

!B = !resource.structured_buffer<f32, write>
resource.declare @Left : !B
resource.declare @Right : !B
hlsl.func @ambiguous(%c: i1) {
  %buffer = hlsl.if %c -> !B {
    %left = resource.handle @Left : !B
    hlsl.yield %left : !B
  } else {
    %right = resource.handle @Right : !B
    hlsl.yield %right : !B
  }
  // expected-error @below {{this resource may be 'Left' or 'Right'}}
  %count = resource.update_counter %buffer : !B -> ui32
  hlsl.return
}

// -----

!B = !resource.structured_buffer<f32, write>
hlsl.func @unassigned() {
  %buffer = hlsl.undefined : !B
  // expected-error @below {{this resource is used before anything is assigned to it}}
  %count = resource.update_counter %buffer : !B -> ui32
  hlsl.return
}
