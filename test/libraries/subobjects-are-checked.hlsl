// RUN: not hlslc -T lib_6_3 %s 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: not hlslc -T lib_6_3 -DSIGNATURES %s 2>&1 | FileCheck %s --check-prefix=SIGNATURE --implicit-check-not=error:

#ifdef SIGNATURES
// SIGNATURE: :[[@LINE+1]]:{{.*}} error: root signature error - only a local root signature can have the flag
GlobalRootSignature globals = { "RootFlags(LOCAL_ROOT_SIGNATURE)" };
// SIGNATURE: :[[@LINE+1]]:{{.*}} error: root signature error
LocalRootSignature locals = { "CBV(t0)" };
#else
uint depth;
// CHECK: :[[@LINE+1]]:{{.*}} error: subobject needs to be initialized with an initializer list
StateObjectConfig bare;
// CHECK: :[[@LINE+1]]:{{.*}} error: too few elements in subobject initialization (expected 2 elements, have 1)
RaytracingShaderConfig few = { 4 };
// CHECK: :[[@LINE+1]]:{{.*}} error: cannot convert to constant unsigned int
RaytracingPipelineConfig varying = { depth };
// CHECK: :[[@LINE+1]]:{{.*}} error: cannot convert to constant string
TriangleHitGroup number = { "", 1 };
// CHECK: :[[@LINE+1]]:{{.*}} error: empty string not expected here
ProceduralPrimitiveHitGroup empty = { "", "", "" };
// CHECK: :[[@LINE+1]]:{{.*}} error: subobject declaration may only appear in global scope
namespace inner { StateObjectConfig config = { 0 }; }
// CHECK: :[[@LINE+1]]:{{.*}} error: subobject declaration may only appear in global scope
export void local() { StateObjectConfig config = { 0 }; }
StateObjectConfig config = { 0 };
// CHECK: :[[@LINE+1]]:{{.*}} error: 'config' does not refer to a value
export void used() { config; }
#endif
