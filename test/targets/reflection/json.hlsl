// The JSON is a stored format: a release may add keys to these files, and must change nothing in them.

// RUN: hlslc -T ps_6_0 --reflect %t.json -Fo %t.dxil %s && diff %t.json %S/Inputs/dxil.json
// RUN: hlslc -dumpbin --reflect - %t.dxil | diff - %S/Inputs/dxil.json
// RUN: hlslc -T ps_6_0 -Fre %t.part %s && hlslc -dumpbin --reflect - %t.part | diff - %S/Inputs/dxil.json
// RUN: hlslc -T ps_6_0 -spirv --reflect %t.json -Fo %t.spv %s && diff %t.json %S/Inputs/spirv.json
// RUN: hlslc -dumpbin --reflect - %t.spv | diff - %S/Inputs/spirv.json

struct Light {
    float3x2 frames[2];
    min16float power;
};
[[vk::push_constant]] ConstantBuffer<Light> Sun;
Texture2D<float4> Maps[] : register(t1, space1);
[[vk::constant_id(3)]] const bool Lit = true;

[earlydepthstencil]
float main(float4 position : SV_Position, nointerpolation uint2 map : MAP1) : SV_Target2 {
    return Lit * Sun.power * Maps[map.x][position.xy].x;
}
