// RUN: hlsl-opt --hlsl-split-aggregates --mlir-print-local-scope %s | FileCheck %s

!A = !hlsl.array<2 x f32>
!S = !hlsl.struct<S, {fixed: !A, indexed: !A}>

// An array is split only if all of its indices are constant.

// CHECK-LABEL: @members
// CHECK:       %[[FIRST:.*]] = hlsl.variable : !hlsl.ptr<f32>
// CHECK-NEXT:  %[[SECOND:.*]] = hlsl.variable : !hlsl.ptr<f32>
// CHECK-NEXT:  %[[INDEXED:.*]] = hlsl.variable : !hlsl.ptr<!hlsl.array<2 x f32>>
// CHECK-NEXT:  hlsl.store %[[SECOND]], %arg1
// CHECK-NEXT:  hlsl.element %[[INDEXED]], %arg0
// CHECK:       %[[X:.*]] = hlsl.load %[[FIRST]]
// CHECK-NEXT:  %[[Y:.*]] = hlsl.load %[[SECOND]]
// CHECK-NEXT:  %[[FIXED:.*]] = hlsl.construct %[[X]], %[[Y]]
// CHECK-NEXT:  %[[REST:.*]] = hlsl.load %[[INDEXED]]
// CHECK-NEXT:  hlsl.construct %[[FIXED]], %[[REST]]
hlsl.func @members(%i: ui32, %x: f32) -> !S {
  %one = hlsl.constant 1 : ui32
  %s = hlsl.variable : !hlsl.ptr<!S>
  %fixed = hlsl.member %s part(0) : !hlsl.ptr<!S> -> !hlsl.ptr<!A>
  %second = hlsl.element %fixed, %one : !hlsl.ptr<!A>, ui32 -> !hlsl.ptr<f32>
  hlsl.store %second, %x : !hlsl.ptr<f32>, f32
  %indexed = hlsl.member %s part(1) : !hlsl.ptr<!S> -> !hlsl.ptr<!A>
  %any = hlsl.element %indexed, %i : !hlsl.ptr<!A>, ui32 -> !hlsl.ptr<f32>
  hlsl.store %any, %x : !hlsl.ptr<f32>, f32
  %whole = hlsl.load %s : !hlsl.ptr<!S> -> !S
  hlsl.return %whole : !S
}

// CHECK-LABEL: @out_of_range
// CHECK-COUNT-2: hlsl.variable
// CHECK-NEXT:  %[[STRAY:.*]] = hlsl.variable
// CHECK-NEXT:  hlsl.store %[[STRAY]], %arg0
hlsl.func @out_of_range(%x: f32) {
  %index = hlsl.constant -1 : si32
  %a = hlsl.variable : !hlsl.ptr<!A>
  %element = hlsl.element %a, %index : !hlsl.ptr<!A>, si32 -> !hlsl.ptr<f32>
  hlsl.store %element, %x : !hlsl.ptr<f32>, f32
  hlsl.return
}

// No struct is left where control flow meets.

// CHECK-LABEL: @joined
// CHECK:       %[[R:.*]]:2 = hlsl.loop %{{.*}}(%[[X:.*]]: f32 = %{{.*}}, %[[B:.*]]: !resource.sampler = %{{.*}}) -> (f32, !resource.sampler)
// CHECK-NEXT:    hlsl.construct %[[X]], %[[B]]
// CHECK:       hlsl.construct %[[R]]#0, %[[R]]#1
!P = !hlsl.struct<P, {x: f32, sampler: !resource.sampler}>
hlsl.func @joined(%c: i1, %start: !P) -> !P {
  %r = hlsl.loop %body(%p: !P = %start) -> !P {
    hlsl.if %c {
      hlsl.break %body, %p : !P
    }
  } continuing %step {
    hlsl.yield %start : !P
  }
  hlsl.return %r : !P
}
