// RUN: not hlslc -T lib_6_7 -Fo %t %s 2>&1 | FileCheck %s --check-prefixes=CHECK,HEEDED --implicit-check-not=error:
// RUN: not hlslc -T lib_6_6 -enable-payload-qualifiers -Fo %t %s 2>&1 | FileCheck %s --check-prefixes=CHECK,HEEDED
// RUN: not hlslc -T lib_6_6 -Fo %t %s 2>&1 | FileCheck %s --check-prefixes=CHECK,IGNORED --implicit-check-not=error:
// RUN: not hlslc -T lib_6_7 -disable-payload-qualifiers -Fo %t %s 2>&1 | FileCheck %s --check-prefixes=CHECK,IGNORED
// RUN: not hlslc -T lib_6_5 -enable-payload-qualifiers -Fo %t %s 2>&1 | FileCheck %s --check-prefix=OLD

// OLD: -enable-payload-qualifiers needs shader model 6.6 or newer

// IGNORED: :[[#@LINE+1]]:[[#]]: warning: payload access qualifiers ignored
struct [raypayload] Inner { int value : read(caller) : write(miss); };
struct [raypayload] Faulty {
  // CHECK: :[[#@LINE+1]]:[[#]]: error: this field is qualified 'read' for 'closesthit' but has no valid producer
  int early : write(miss) : read(closesthit, caller);
  // CHECK: :[[#@LINE+1]]:[[#]]: error: this field is qualified 'write' for 'miss' but has no valid consumer
  int late : write(miss, caller) : read(anyhit);
  // CHECK: :[[#@LINE+1]]:[[#]]: error: payload access qualifier 'write' has already been defined
  int twice : write(caller) : write(miss) : read(caller);
  // CHECK: :[[#@LINE+1]]:[[#]]: error: expected 'caller', 'closesthit', 'miss' or 'anyhit', not 'callable'
  int unknown : read(callable);
  // HEEDED: :[[#@LINE+1]]:[[#]]: error: payload field 'bare' has no payload access qualifiers
  int bare;
  // HEEDED: :[[#@LINE+1]]:[[#]]: error: payload field 'nested' is a payload itself
  Inner nested : read(caller) : write(caller);
  Inner plain;
  int nobody : read() : write();
};
// CHECK: :[[#@LINE+1]]:[[#]]: error: payload access qualifiers are only allowed on the fields of a struct
static int global : read(caller);

RaytracingAccelerationStructure Scene;
struct Plain { int value; };
// HEEDED: :[[#@LINE+1]]:[[#]]: error: type 'Plain' used as payload requires the [raypayload] attribute
[shader("miss")] void given(inout Plain payload) {}
[shader("callable")] void called(inout Plain data) {}
[shader("raygeneration")] void tracing() {
  // HEEDED: :[[#@LINE+1]]:[[#]]: error: type 'Plain' used as payload requires the [raypayload] attribute
  Plain payload;
  TraceRay(Scene, 0, 0, 0, 0, 0, (RayDesc)0, payload);
}
