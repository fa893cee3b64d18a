// The root signature comes back byte for byte.

// RUN: hlslc -T cs_6_0 %s -Fo %t.dxil -Frs %t.before
// RUN: hlsl-translate --import-dxil --export-dxil %t.dxil -o %t.again
// RUN: hlslc -dumpbin %t.again -Frs %t.after
// RUN: cmp %t.before %t.after

RWStructuredBuffer<float> Out : register(u1, space2);

[RootSignature("RootFlags(DENY_PIXEL_SHADER_ROOT_ACCESS | ALLOW_STREAM_OUTPUT), RootConstants(num32BitConstants = 3, b0), \
  UAV(u1, space = 2, flags = DATA_VOLATILE), \
  DescriptorTable(CBV(b1, offset = 4), SRV(t0, numDescriptors = unbounded, flags = DESCRIPTORS_VOLATILE | DATA_VOLATILE)), \
  StaticSampler(s0, filter = FILTER_COMPARISON_MIN_MAG_MIP_LINEAR, mipLODBias = -0.1, visibility = SHADER_VISIBILITY_PIXEL)")]
[numthreads(1, 1, 1)] void main() { Out[0] = 1; }
