// RUN: hlsl-translate --import-hlsl -T vs_6_0 -E vertex %s | hlsl-opt --lower-to=dx | FileCheck %s
// RUN: hlsl-translate --import-hlsl -T vs_6_0 -E vertex -pack-optimized %s | hlsl-opt --lower-to=dx \
// RUN:   | FileCheck %s --check-prefix=TIGHT
// RUN: hlsl-translate --import-hlsl -T ps_6_0 -E pixel %s | hlsl-opt --lower-to=dx | FileCheck %s --check-prefix=PIXEL
// RUN: not hlslc -T vs_6_0 -E crowded %s -Fo %t 2>&1 | FileCheck %s --check-prefix=CROWDED
// RUN: not hlslc -T vs_6_0 -E misplaced %s -Fo %t 2>&1 | FileCheck %s --check-prefix=MISPLACED

struct Varying {
    // CHECK: ("A") {{.*}} register(0){{$}}
    // TIGHT: ("A") {{.*}} register(2) column(2)
    float2 a : A;
    // CHECK: ("FLAT") {{.*}} interpolation(constant) register(1){{$}}
    nointerpolation float flat : FLAT;
    // CHECK: ("B") {{.*}} register(2){{$}}
    float3 b : B;
    // CHECK: ("C") {{.*}} register(0) column(2)
    float c : C;
    // CHECK: ("M") indices(0, 1, 2) {{.*}} components(2) {{.*}} register(3){{$}}
    float2x3 m : M;
    // CHECK: ("SV_Position") {{.*}} interpolation(no_perspective) register(6){{$}}
    // TIGHT: ("SV_Position") {{.*}} register(0){{$}}
    float4 position : SV_Position;
    // CHECK: ("SV_ClipDistance") {{.*}} register(7){{$}}
    float clip : SV_ClipDistance;
    // CHECK: ("SV_CullDistance") {{.*}} register(7) column(1)
    float2 cull : SV_CullDistance;
};

// CHECK: ("X") {{.*}} register(0){{$}}
// CHECK: ("Y") {{.*}} register(1){{$}}
Varying vertex(float x : X, float y : Y) { return (Varying)x; }

// PIXEL: ("SV_Target") indices(2) {{.*}} register(2)
// PIXEL: ("SV_PrimitiveID") {{.*}} register(0){{$}}
// PIXEL: ("N") {{.*}} register(1){{$}}
// PIXEL: ("SV_Depth") {{.*}} components(1){{$}}
// PIXEL: dx.coverage
float4 pixel(uint id : SV_PrimitiveID, uint n : N, uint coverage : SV_Coverage, out float depth : SV_Depth) : SV_Target2 {
    depth = coverage;
    return id + n;
}

// CROWDED: :[[#@LINE+1]]:{{.*}}: error: 'MANY' does not fit into the signature
void crowded(out float4 many[33] : MANY) { many[0] = 0; }

// MISPLACED: :[[#@LINE+1]]:{{.*}}: error: 'SV_Depth' cannot be an output of a vertex shader
float misplaced() : SV_Depth { return 0; }
