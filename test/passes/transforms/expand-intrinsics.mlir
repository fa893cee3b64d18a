// RUN: sed 's/TARGET/dxil/' %s | hlsl-opt --hlsl-expand-intrinsics | FileCheck %s --check-prefixes=BOTH,DXIL
// RUN: sed 's/TARGET/spirv/' %s | hlsl-opt --hlsl-expand-intrinsics | FileCheck %s --check-prefixes=BOTH,SPIRV

!M = !hlsl.matrix<2x2xf32>
!Row = !hlsl.matrix<1x2xf32>
module attributes {hlsl.options = {target = "TARGET"}} {

// BOTH-LABEL: @by_target
// DXIL-NEXT:  %[[STEP:.*]] = hlsl.sub %arg1, %arg0 fast
// DXIL-NEXT:  %[[PART:.*]] = hlsl.mul %arg2, %[[STEP]] fast
// DXIL-NEXT:  hlsl.add %arg0, %[[PART]] fast
// SPIRV-NEXT: hlsl.lerp
hlsl.func @by_target(%x: f32, %y: f32, %s: f32) -> f32 {
  %r = hlsl.lerp %x, %y, %s fast : f32
  hlsl.return %r : f32
}

// BOTH-LABEL: @shift
// BOTH-NEXT:  %[[MASK:.*]] = hlsl.constant 63
// BOTH-NEXT:  %[[COUNT:.*]] = hlsl.and %arg1, %[[MASK]]
// BOTH-NEXT:  hlsl.shr %arg0, %[[COUNT]]
hlsl.func @shift(%x: si64, %count: si64) -> si64 {
  %r = hlsl.shr %x, %count : si64
  hlsl.return %r : si64
}

// BOTH-LABEL:    @matrices
// DXIL-NEXT:     hlsl.sin %arg0 : !hlsl.matrix
// DXIL-COUNT-4:  hlsl.mad
// SPIRV-COUNT-2: hlsl.sin %{{.*}} : vector<2xf32>
// SPIRV:         hlsl.matmul
// BOTH-NOT:      hlsl.matmul
hlsl.func @matrices(%m: !M, %row: !Row) -> !Row {
  %sines = hlsl.sin %m : !M
  %square = hlsl.matmul %sines, %m : !M
  %r = hlsl.matmul %row, %square : !Row, !M -> !Row
  hlsl.return %r : !Row
}

// BOTH-LABEL: @clip
// BOTH:       %[[NEGATIVE:.*]] = hlsl.lt %arg0
// DXIL-NEXT:  hlsl.discard_if %[[NEGATIVE]]
// SPIRV-NEXT: hlsl.if %[[NEGATIVE]] {
// SPIRV-NEXT:   hlsl.discard
hlsl.func @clip(%x: f32) {
  hlsl.clip %x : f32
  hlsl.return
}

}
