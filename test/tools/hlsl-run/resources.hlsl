// RUN: hlsl-run %s 2>%t | FileCheck %s --match-full-lines
// RUN: FileCheck %s --check-prefix=WARNING < %t

// Every kind of data, by its HLSL name. Registers of different classes do not collide.

struct Particle {
  float3 position;
  int id;
  float2x2 spin;
};
struct Arguments {
  uint mask;
};
StructuredBuffer<Particle> In : register(t0);     // hlsl-run: In = 1 2 3  -4  5 6 7 8
RWStructuredBuffer<float> Out : register(u0);     // hlsl-run: Out = 0*5
AppendStructuredBuffer<uint> Queue;               // hlsl-run: Queue = hex 0*4
RWBuffer<uint2> Pairs;                            // hlsl-run: Pairs = 0..4
Texture2D<float> Image : register(t1);            // hlsl-run: Image = r32f 2x2 mips 2
                                                  // hlsl-run:   1 2 3 4  9
SamplerState Filter : register(s0);               // hlsl-run: Filter = linear
RWTexture2D<int> Target;                          // hlsl-run: Target = 2x1 0 0
float scale;                                      // hlsl-run: scale = 2.5
[[vk::constant_id(3)]] const int Special = 1;     // hlsl-run: Special = 7
[[vk::push_constant]] Arguments Push;             // hlsl-run: Push.mask = 255
// hlsl-run: Queue.counter = 1
// hlsl-run: dispatch 2
// WARNING: resources.hlsl:[[#@LINE+1]]:14: warning: the shader uses nothing named 'Missing'
// hlsl-run: Missing = 1

// CHECK:      Out = 7.5 -4 6 2.5 9
// CHECK-NEXT: Queue = hex 0x00000000 0x000000ff 0x000000ff 0x00000000
// CHECK-NEXT: Pairs = 0 1 10 11
// CHECK-NEXT: Target = 0 7
// CHECK-NEXT: Queue.counter = 3
[numthreads(1, 1, 1)]
void main() {
  Out[0] = In[0].position.z * scale;
  Out[1] = In[0].id;
  Out[2] = In[0].spin[0][1];
  Out[3] = Image.SampleLevel(Filter, 0.5, 0);
  Out[4] = Image.SampleLevel(Filter, 0.5, 1);
  Queue.Append(Push.mask);
  Pairs[1] = Pairs[0] + 10;
  Target[uint2(1, 0)] = Special;
}
