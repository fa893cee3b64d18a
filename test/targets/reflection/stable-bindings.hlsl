// With --stable-bindings, what is used has the binding that it would have if everything were.

// RUN: hlslc -T cs_6_6 -Fc - %s | FileCheck %s --check-prefix PACKED
// PACKED: ; Frame {{.*}} cb0 1
// PACKED: ; Second {{.*}} u0 1

// RUN: hlslc -T cs_6_6 --stable-bindings -Fc - %s | FileCheck %s --check-prefix DXIL --implicit-check-not First
// DXIL: ; Frame {{.*}} cb1 1
// DXIL: ; Second {{.*}} u3 1

// RUN: hlslc -T cs_6_6 -spirv -Fc - %s | FileCheck %s --check-prefix SPIRV -DCOUNTER=5 -DHEAP=6
// RUN: hlslc -T cs_6_6 -spirv --stable-bindings -Fc - %s | FileCheck %s --check-prefix SPIRV -DCOUNTER=6 -DHEAP=7
// SPIRV-DAG: OpDecorate %Second Binding 4
// SPIRV-DAG: OpDecorate %counter_var_Second Binding [[COUNTER]]
// SPIRV-DAG: OpDecorate %ResourceDescriptorHeap Binding [[HEAP]]

RWBuffer<uint> Placed : register(u0);
float Loose;
cbuffer Frame { uint value; }
RWStructuredBuffer<uint> First[2];
RWStructuredBuffer<uint> Second;

[numthreads(1, 1, 1)]
void main() {
    Buffer<uint> extra = ResourceDescriptorHeap[0];
    Second[Second.IncrementCounter()] = value + extra[0];
}
