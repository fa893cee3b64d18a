// DEFINE: %{model} = 0
// DEFINE: %{lower} = hlsl-translate --import-hlsl -T cs_6_%{model} %s | hlsl-opt --lower-to=dx
// RUN: %{lower} | FileCheck %s --check-prefixes=CHECK,TYPED
// REDEFINE: %{model} = 2
// RUN: %{lower} | FileCheck %s --check-prefixes=CHECK,WORDS
// REDEFINE: %{model} = 3
// RUN: %{lower} | FileCheck %s --check-prefixes=CHECK,RAW

// Each shader model has its own operations for a structured buffer. A counter exists only where it is used.

// CHECK: @In kind(structured_buffer) size(24) alignment(8) register(0)
// CHECK: @Weights {{.*}} alignment(8) register(0)
// CHECK: @Counted {{.*}} counter register(1)
// CHECK: @Constants kind(constant_buffer) size(28)
struct Item { float3 position; double weight; };
StructuredBuffer<Item> In;
RWStructuredBuffer<double> Weights;
RWStructuredBuffer<float> Counted;
cbuffer Constants { float4 first; float2 second; float third; };

[numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex) {
    // TYPED:      %[[READ:.*]]:5 = dx.buffer_load
    // TYPED-NEXT: dx.make_double %[[READ]]#0, %[[READ]]#1
    // TYPED:      dx.buffer_store {{.*}} mask(3)
    // WORDS:      dx.raw_buffer_load {{.*}} mask(3) alignment(4)
    // WORDS:      dx.split_double
    // RAW:        %[[READ:.*]]:5 = dx.raw_buffer_load {{.*}} mask(1) alignment(8)
    // RAW:        dx.raw_buffer_store {{.*}}, %[[READ]]#0, {{.*}} mask(1) alignment(8)
    Weights[i] = In[i].weight;
    // CHECK:      %[[ROW:.*]]:4 = dx.cbuffer_load_legacy
    // CHECK:      %[[SLOT:.*]] = dx.buffer_update_counter {{.*}} step(1)
    // CHECK-NEXT: buffer_store %{{.*}}, %[[SLOT]], %{{.*}}, %[[ROW]]#2,
    Counted[Counted.IncrementCounter()] = third;
}
