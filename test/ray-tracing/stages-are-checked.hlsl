// RUN: not hlslc -T lib_6_5 -Fo %t %s 2>&1 | FileCheck %s --implicit-check-not=error:

RaytracingAccelerationStructure Scene;
struct Data { float value; };
struct Empty {};
struct WithTexture { Texture2D texture; };

void arguments(inout float2 numbers, const Data constant) {
  Data data;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: expected a struct of numbers, not 'float2'
  TraceRay(Scene, 0, 0, 0, 0, 0, (RayDesc)0, numbers);
  // CHECK: :[[#@LINE+1]]:[[#]]: error: cannot assign to variable 'constant'
  CallShader(0, constant);
  // CHECK: :[[#@LINE+1]]:[[#]]: error: no matching function for call to 'ReportHit'
  ReportHit(1, data);
}

// A function may end in a call that does not return, and may overload an intrinsic.
float never() { IgnoreHit(); }
float RayTMin(float scale) { return scale * RayTMin(); }

// CHECK: :[[#@LINE+1]]:[[#]]: error: return type for 'miss' shaders must be void
[shader("miss")] float gives(inout Data data) { return 1; }
// CHECK: :[[#@LINE+1]]:[[#]]: error: 'raygeneration' shaders take no parameters
[shader("raygeneration")] void takes(Data data) {}
// CHECK: :[[#@LINE+1]]:[[#]]: error: 'anyhit' shaders take a payload and attributes
[shader("anyhit")] void lacks(inout Data data) {}
// CHECK: :[[#@LINE+2]]:[[#]]: error: payload parameter 'data' must be 'inout'
// CHECK: :[[#@LINE+1]]:[[#]]: error: attributes parameter 'hit' must be 'in'
[shader("closesthit")] void directions(out Data data, inout Data hit) {}
// CHECK: :[[#@LINE+1]]:[[#]]: error: callable parameter 'data' must be a struct of numbers
[shader("callable")] void resource(inout WithTexture data) {}
// CHECK: :[[#@LINE+1]]:[[#]]: error: payload parameter 'data' must be a struct that is not empty
[shader("miss")] void empty(inout Empty data) {}
// CHECK: :[[#@LINE+1]]:[[#]]: error: a ray-tracing shader cannot have a root signature attribute
[shader("raygeneration")] [RootSignature("UAV(u0)")] void rooted() {}
