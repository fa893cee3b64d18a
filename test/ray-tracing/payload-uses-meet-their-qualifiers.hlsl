// RUN: hlslc -T lib_6_7 -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=warning:

RaytracingAccelerationStructure Scene;
RWStructuredBuffer<int> Out;
struct [raypayload] Inner { int result[2] : write(miss) : read(caller); };
struct [raypayload] Payload {
  int seed : write(caller) : read(miss);
  Inner inner;
  int replaced : write(caller, miss) : read(caller);
};

void finish(inout Payload payload) {
  // CHECK: :[[#@LINE+1]]:[[#]]: warning: write will be dropped ('seed' is not qualified 'write' for 'miss')
  payload.seed = 1;
}
// CHECK-DAG: :[[#@LINE+1]]:[[#]]: warning: potential loss of data for payload field 'replaced'
[shader("miss")] void careless(inout Payload payload) {
  // CHECK-DAG: :[[#@LINE+1]]:[[#]]: warning: reading undefined value ('result' is not qualified 'read' for 'miss')
  if (payload.inner.result[0]) payload.replaced = 1;
  finish(payload);
}

void replace(inout Payload payload) { payload.replaced = payload.seed; }
[shader("miss")] void careful(inout Payload payload) {
  replace(payload);
  payload.inner.result[1] = payload.replaced;
}

[shader("raygeneration")] void careless_caller() {
  Payload payload;
  payload.inner.result[0] = 1;
  payload.replaced = 2;
  // CHECK-DAG: :[[#@LINE+3]]:[[#]]: warning: 'seed' is qualified 'write' for 'caller', but is never written
  // CHECK-DAG: :[[#@LINE+2]]:[[#]]: warning: value will be undefined inside TraceRay ('result' is not
  // CHECK-DAG: :[[#@LINE+1]]:[[#]]: warning: 'replaced' is qualified 'read' for 'caller', but is never read
  TraceRay(Scene, 0, 0, 0, 0, 0, (RayDesc)0, payload);
  // CHECK-DAG: :[[#@LINE+1]]:[[#]]: warning: reading undefined value ('seed' is not qualified 'read' for 'caller')
  Out[0] = payload.seed + payload.inner.result[0];
}

void elsewhere(inout Payload payload);
[shader("raygeneration")] void careful_caller() {
  Payload payload = (Payload)0;
  TraceRay(Scene, 0, 0, 0, 0, 0, (RayDesc)0, payload);
  // CHECK: :[[#@LINE+1]]:[[#]]: warning: passing a qualified payload to an extern function
  elsewhere(payload);
}
