// RUN: hlsl-opt --hlsl-scalarize --hlsl-dce --split-input-file %s | FileCheck %s

// An element-wise operation is repeated for each component, with its flags. A shuffle needs no code, and a component
// that nothing uses is left for dead-code removal.

// CHECK-LABEL: @element_wise
// CHECK-DAG:   %[[X:.*]] = hlsl.extract %arg0 part(0)
// CHECK-DAG:   %[[Z:.*]] = hlsl.extract %arg0 part(2)
// CHECK:       %[[SUM:.*]] = hlsl.add %[[X]], %[[Z]] fast : f32
// CHECK-NEXT:  hlsl.return %[[SUM]]
hlsl.func @element_wise(%v: vector<3xf32>) -> f32 {
  %reversed = hlsl.shuffle %v lanes(2, 1, 0) : vector<3xf32>
  %sum = hlsl.add %v, %reversed fast : vector<3xf32>
  %x = hlsl.extract %sum part(0) : vector<3xf32> -> f32
  hlsl.return %x : f32
}

// -----

// What is not element-wise is given its vectors again.

// CHECK-LABEL: @whole
// CHECK:       %[[X:.*]] = hlsl.sin %{{.*}} : f32
// CHECK-NEXT:  %[[Y:.*]] = hlsl.sin %{{.*}} : f32
// CHECK-NEXT:  %[[V:.*]] = hlsl.construct %[[X]], %[[Y]]
// CHECK-NEXT:  hlsl.dot %[[V]], %arg0
hlsl.func @whole(%v: vector<2xf32>) -> f32 {
  %sine = hlsl.sin %v : vector<2xf32>
  %dot = hlsl.dot %sine, %v : vector<2xf32>, vector<2xf32> -> f32
  hlsl.return %dot : f32
}

// -----

// An index that is not constant selects.

// CHECK-LABEL: @index
// CHECK-DAG:   %[[X:.*]] = hlsl.extract %arg0 part(0)
// CHECK-DAG:   %[[Y:.*]] = hlsl.extract %arg0 part(1)
// CHECK:       %[[IS_Y:.*]] = hlsl.eq %arg1
// CHECK-NEXT:  hlsl.select %[[IS_Y]], %[[Y]], %[[X]]
hlsl.func @index(%v: vector<2xf32>, %i: ui32) -> f32 {
  %0 = hlsl.index %v, %i : vector<2xf32>, ui32 -> f32
  hlsl.return %0 : f32
}

// -----

// Joins carry their scalars first, and then the components of their composites.

// CHECK-LABEL: @joins
// CHECK:       hlsl.loop %[[BODY:[^(]*]](%[[DONE:[^:]*]]: i1 = %arg1, %[[X:[^:]*]]: f32 = %{{.*}}, %[[Y:[^:]*]]: f32 = %{{.*}}) -> (f32, f32)
// CHECK:       hlsl.break %[[BODY]], %[[X]], %[[Y]] : f32
// CHECK:       hlsl.yield %{{.*}}, %[[Y]], %[[X]] : i1, f32, f32
hlsl.func @joins(%v: vector<2xf32>, %start: i1) -> vector<2xf32> {
  %0 = hlsl.loop %body(%carried: vector<2xf32> = %v, %done: i1 = %start) -> vector<2xf32> {
    hlsl.if %done {
      hlsl.break %body, %carried : vector<2xf32>
    }
    %swapped = hlsl.shuffle %carried lanes(1, 0) : vector<2xf32>
    %next = hlsl.wave_is_first_lane : i1
    hlsl.yield %swapped, %next : vector<2xf32>, i1
  } continuing %step(%kept: vector<2xf32>, %flag: i1) {
    hlsl.yield %kept, %flag : vector<2xf32>, i1
  }
  hlsl.return %0 : vector<2xf32>
}
