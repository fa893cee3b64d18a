// RUN: hlslc -T lib_6_6 -DCOUNTER=Many[1] %s | FileCheck %s --check-prefix=ARRAY
// RUN: hlslc -T lib_6_6 -DCOUNTER=One %s | FileCheck %s --check-prefix=SINGLE

// In a library, the validator counts an element of an array as a resource from the heap, and wants the flag for that.

// ARRAY: 64-bit Atomics on Heap Resources
// SINGLE-NOT: Heap Resources
RWStructuredBuffer<uint64_t> One, Many[2];

export void count() { InterlockedAdd(COUNTER[0], 1); }
