// The listing has DXC's form, column for column, and a stored container gives the same.

// RUN: hlslc -T ps_6_6 -Fo %t.dxil -Fc %t.txt %s && FileCheck %s --strict-whitespace < %t.txt
// RUN: hlslc -dumpbin -Fc - %t.dxil | diff - %t.txt
// RUN: %round-trip -T ps_6_6 %s

// CHECK: ; Note: shader requires additional functionality:
// CHECK: ;       Wave level operations
// CHECK: ; TEXCOORD                 1   xyz         0     NONE   float   x z
// CHECK: ; SV_Depth                 0    N/A   oDepth    DEPTH   float    YES
// CHECK: ; Pixel Shader
// CHECK: ; DepthOutput=1
// CHECK: ; TEXCOORD                 1               centroid
// CHECK: ; cbuffer Frame
// CHECK: ;       float1 one;                                   ; Offset:    0
// CHECK: ;       row_major float2x3 views[2];                  ; Offset:   16
// CHECK: ;       float Wind::speed;                            ; Offset:   76
// CHECK: ;   } Frame;                                          ; Offset:    0 Size:    80
// CHECK: ; Resource bind info for Cells
// CHECK: ;       struct struct.Base
// CHECK: ;       double mass;                                  ; Offset:    8
// CHECK: ;   } $Element;                                       ; Offset:    0 Size:    16
// CHECK: ; Frame                             cbuffer      NA          NA     CB0     cb2,space3     1
// CHECK: ; Cells                                 UAV  struct         r/w      U0             u0     1
// CHECK: ;   output 0 depends on inputs: { 0, 2 }
// CHECK: define void @main() {
// CHECK: ; AnnotateHandle(res,props)  resource: RWStructuredBuffer<stride=16>
// CHECK: ; <label>:{{[0-9]+ +}}; preds = %{{[0-9]+}}, %0
// CHECK: fmul fast float %{{[0-9]+}}, 0x3FB99999A0000000
// CHECK: !dx.entryPoints = !{!{{[0-9]+}}}

// RUN: hlslc -T ps_6_6 -Zi -Qembed_debug -Fc - %s | FileCheck %s --check-prefix DEBUG
// DEBUG: call void @llvm.dbg.value({{.*}} ; var:"sum" !DIExpression() func:"main"
// DEBUG: = !DILocalVariable(tag: DW_TAG_auto_variable, name: "sum", scope: !{{[0-9]+}}, file: !{{[0-9]+}}, line:

// RUN: head -c 100 %t.dxil > %t.short && not hlslc -dumpbin -Fc - %t.short 2>&1 | FileCheck %s --check-prefix SHORT
// SHORT: error: '{{.*}}': the container is truncated: it has 100 of {{[0-9]+}} bytes
// RUN: not hlslc -dumpbin -Fc - %s 2>&1 | FileCheck %s --check-prefix TEXT
// TEXT: error: '{{.*}}': not a DXIL container or a SPIR-V module

cbuffer Frame : register(b2, space3) {
    float1 one;
    row_major float2x3 views[2];
    namespace Wind { float speed; }
}
struct Base { bool alive; };
struct Cell : Base { double mass; };
RWStructuredBuffer<Cell> Cells;

float main(centroid float3 at : TEXCOORD1, out float depth : SV_Depth) : SV_Target {
    float sum = at.x + at.z;
    if (WaveIsFirstLane())
        Cells[0].alive = true;
    depth = one;
    return sum * 0.1;
}
