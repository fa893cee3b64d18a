// RUN: hlsl-translate --import-hlsl -T vs_6_0 -DPLANES='Near, Sides.planes[1]' %s | hlsl-opt --lower-to=resource | FileCheck %s
// RUN: hlslc -T vs_6_0 -DPLANES=Near -Fo %t %s
// RUN: hlslc -T vs_6_0 -spirv -DPLANES=Near -Fo %t %s && spirv-val %t
// RUN: not hlslc -T vs_6_0 -DPLANES=Near*2 %s 2>&1 | FileCheck %s --check-prefix COMPUTED
// COMPUTED: error: a clip plane must be a global, or a member or fixed element of one

struct Planes { float4 planes[2]; };
float4 Near;
ConstantBuffer<Planes> Sides;

// CHECK: hlsl.store_output @out.var.SV_Position [[POSITION:%[0-9]+]]
// CHECK: [[FIRST:%[0-9]+]] = hlsl.dot [[POSITION]],
// CHECK: hlsl.store_output @out.var.SV_ClipDistance0 [[FIRST]]
// CHECK: [[SECOND:%[0-9]+]] = hlsl.dot [[POSITION]],
// CHECK: hlsl.store_output @out.var.SV_ClipDistance1 [[SECOND]]
[clipplanes(PLANES)]
float4 main(float4 position : POSITION) : SV_Position { return position * 2; }
