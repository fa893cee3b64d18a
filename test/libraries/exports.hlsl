// Which functions a library shows, and where its resources are bound.
//
// DEFINE: %{listing} = hlslc %s -Fc - -T
// DEFINE: %{check} = FileCheck %s --implicit-check-not=define --check-prefixes
// RUN: %{listing} lib_6_3 | %{check}=MARKED,SHADERS
// RUN: %{listing} lib_6_3 -default-linkage external | %{check}=PLAIN,MARKED,SHADERS
// RUN: %{listing} lib_6_x | %{check}=PLAIN,MARKED,SHADERS
// RUN: %{listing} lib_6_3 -export-shaders-only | %{check}=SHADERS
// RUN: %{listing} lib_6_3 -exports first,second=plain | %{check}=RENAMED
// RUN: not %{listing} lib_6_3 -exports hidden 2>&1 | FileCheck %s --check-prefix=ABSENT

// PLAIN: define float @"\01?plain@@YAMM@Z"
// MARKED: define float @"\01?marked@@YAMM@Z"
// SHADERS: define void @paint()
// SHADERS: define void @fill()
// RENAMED: define float @"\01?first@@YAMM@Z"
// RENAMED: define float @"\01?second@@YAMM@Z"
// ABSENT: error: -exports names 'hidden', but there is no such function to export

// RUN: %{listing} lib_6_3 | FileCheck %s --check-prefix=UNBOUND
// UNBOUND: ; Output {{.*}} U0u4294967295,space4294967295
// RUN: %{listing} lib_6_3 -auto-binding-space 7 | FileCheck %s --check-prefix=BOUND
// BOUND: ; $Globals {{.*}} cb0 {{ *}}1
// BOUND: ; Output {{.*}} u0,space7

// From shader model 6.8 on, a shader's root signature is in its metadata.
// RUN: %{listing} lib_6_8 | FileCheck %s --check-prefix=SIGNATURE
// SIGNATURE: i32 12, ![[BYTES:[0-9]+]]}
// SIGNATURE: ![[BYTES]] = !{[48 x i8]

// For Vulkan, only the shaders are left. Where SPIR-V can link, the functions stay.
// RUN: %{listing} lib_6_3 -spirv | FileCheck %s --check-prefix=SPIRV --implicit-check-not=LinkageAttributes
// RUN: %{listing} lib_6_3 -spirv -fspv-target-env=universal1.5 | FileCheck %s --check-prefixes=SPIRV,LINKAGE
// RUN: %round-trip -T lib_6_3 -spirv %s
// SPIRV: OpEntryPoint Fragment {{.*}} "paint"
// SPIRV: OpEntryPoint GLCompute {{.*}} "fill"
// LINKAGE: LinkageAttributes "marked" Export

RWStructuredBuffer<float> Output;
float Gain;
static float hidden(float x) { return x * Gain; }
float plain(float x) { return hidden(x) + 1; }
export float marked(float x) { return plain(x) + 2; }
[shader("pixel")] [RootSignature("CBV(b0)")] float4 paint(float x : X) : SV_Target { return marked(x); }
[shader("compute")] [numthreads(1, 1, 1)] void fill() { Output[0] = marked(1); }
