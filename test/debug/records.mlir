// RUN: hlsl-opt --hlsl-split-aggregates --hlsl-promote --hlsl-cse --hlsl-dce --mlir-print-local-scope %s | FileCheck %s

// A record keeps nothing alive. It turns to what its value was made of, or says that the value is lost.

// CHECK-LABEL: @unused
// CHECK-NEXT:  hlsl.debug_variable %arg0 name("pair") type(vector<2xf32>) scalars(0, 1)
// CHECK-NEXT:  hlsl.debug_variable name("pair") type(vector<2xf32>) scalars(1, 1)
// CHECK-NEXT:  hlsl.debug_variable name("seven") type(si32) bits(7)
// CHECK-NEXT:  hlsl.return
hlsl.func @unused(%x: f32) {
  %negated = hlsl.neg %x : f32
  %pair = hlsl.construct %x, %negated : f32, f32 -> vector<2xf32>
  hlsl.debug_variable %pair name("pair") type(vector<2xf32>) : vector<2xf32>
  %seven = hlsl.constant 7 : si32
  hlsl.debug_variable %seven name("seven") type(si32) : si32
  hlsl.return
}

// A promoted variable has a record at each store, and where paths meet.

// CHECK-LABEL: @promoted
// CHECK:       hlsl.debug_variable %arg1 name("v")
// CHECK:       %[[MERGED:.*]] = hlsl.if %arg0
// CHECK:         hlsl.debug_variable %arg2 name("v")
// CHECK:       hlsl.debug_variable %[[MERGED]] name("v")
// CHECK-NEXT:  hlsl.return %[[MERGED]]
hlsl.func @promoted(%c: i1, %x: f32, %y: f32) -> f32 {
  %v = hlsl.variable : !hlsl.ptr<f32>
  hlsl.debug_variable %v name("v") type(f32) : !hlsl.ptr<f32>
  hlsl.store %v, %x : !hlsl.ptr<f32>, f32
  hlsl.if %c {
    hlsl.store %v, %y : !hlsl.ptr<f32>, f32
  }
  %r = hlsl.load %v : !hlsl.ptr<f32> -> f32
  hlsl.return %r : f32
}

// What was assigned in a construct that goes is lost after it.

// CHECK-LABEL: @skipped
// CHECK-NEXT:  hlsl.debug_variable %arg1 name("v")
// CHECK-NEXT:  hlsl.debug_variable name("v") type(f32){{$}}
// CHECK-NEXT:  hlsl.return
hlsl.func @skipped(%c: i1, %x: f32, %y: f32) {
  hlsl.debug_variable %x name("v") type(f32) : f32
  hlsl.if %c {
    hlsl.debug_variable %y name("v") type(f32) : f32
  }
  hlsl.return
}

// So is a variable that a construct writes, if nothing reads it afterwards.

// CHECK-LABEL: @unread
// CHECK:       hlsl.if %arg0 {
// CHECK:       }
// CHECK-NEXT:  hlsl.debug_variable name("v") type(f32){{$}}
hlsl.func @unread(%c: i1, %x: f32, %out: !hlsl.ptr<f32>) {
  %v = hlsl.variable : !hlsl.ptr<f32>
  hlsl.debug_variable %v name("v") type(f32) : !hlsl.ptr<f32>
  hlsl.if %c {
    hlsl.store %v, %x : !hlsl.ptr<f32>, f32
    hlsl.store %out, %x : !hlsl.ptr<f32>, f32
  }
  hlsl.return
}
