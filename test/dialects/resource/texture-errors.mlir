// RUN: hlsl-opt --split-input-file --verify-diagnostics %s
// Texels, sampling and queries.

hlsl.func @f(%t: !resource.texture_2d<vector<4xf32>>, %c: ui32) {
  // expected-error @below {{needs its coordinate to be vector<2xui32>}}
  %0 = resource.load_texel %t, %c : !resource.texture_2d<vector<4xf32>>, ui32 -> vector<4xf32>
  hlsl.return
}

// -----

hlsl.func @f(%t: !resource.texture_2d<vector<4xf32>>, %c: vector<2xui32>) {
  // expected-error @below {{needs its texel to be vector<4xf32>}}
  %0 = resource.load_texel %t, %c : !resource.texture_2d<vector<4xf32>>, vector<2xui32> -> f32
  hlsl.return
}

// -----

hlsl.func @f(%t: !resource.texture_2d_ms<f32>, %c: vector<2xui32>) {
  // expected-error @below {{needs a sample for a multisampled texture}}
  %0 = resource.load_texel %t, %c : !resource.texture_2d_ms<f32>, vector<2xui32> -> f32
  hlsl.return
}

// -----

hlsl.func @f(%t: !resource.texture_2d<vector<4xf32>>, %c: vector<2xui32>, %v: vector<4xf32>) {
  // expected-error @below {{cannot write to}}
  resource.store_texel %t, %c, %v : !resource.texture_2d<vector<4xf32>>, vector<2xui32>, vector<4xf32>
  hlsl.return
}

// -----

hlsl.func @f(%t: !resource.texture_2d<vector<4xf32>>, %s: !resource.sampler, %uv: vector<2xf32>) {
  // expected-error @below {{as its sampler}}
  %0 = resource.sample %t, %t, %uv : !resource.texture_2d<vector<4xf32>>, !resource.texture_2d<vector<4xf32>>, vector<2xf32> -> vector<4xf32>
  hlsl.return
}

// -----

hlsl.func @f(%t: !resource.texture_2d<vector<4xf32>>, %s: !resource.sampler, %uv: vector<2xf32>, %d: f32) {
  // expected-error @below {{needs its result to be f32}}
  %0 = resource.sample %t, %s, %uv comparison %d : !resource.texture_2d<vector<4xf32>>, !resource.sampler, vector<2xf32>, f32 -> vector<4xf32>
  hlsl.return
}

// -----

hlsl.func @f(%t: !resource.texture_cube<vector<4xf32>>, %s: !resource.sampler, %c: vector<3xf32>, %o: vector<3xsi32>) {
  // expected-error @below {{cannot offset a cube}}
  %0 = resource.sample %t, %s, %c offset %o : !resource.texture_cube<vector<4xf32>>, !resource.sampler, vector<3xf32>, vector<3xsi32> -> vector<4xf32>
  hlsl.return
}

// -----

hlsl.func @f(%t: !resource.texture_2d<vector<4xf32>>, %s: !resource.sampler, %uv: vector<2xf32>) {
  // expected-error @below {{needs either a level or gradients}}
  %0 = resource.sample_explicit %t, %s, %uv : !resource.texture_2d<vector<4xf32>>, !resource.sampler, vector<2xf32> -> vector<4xf32>
  hlsl.return
}

// -----

hlsl.func @f(%t: !resource.texture_2d<vector<4xf32>>, %s: !resource.sampler, %uv: vector<2xf32>) {
  // expected-error @below {{needs both gradients or neither}}
  %0 = resource.sample_explicit %t, %s, %uv gradient_x %uv : !resource.texture_2d<vector<4xf32>>, !resource.sampler, vector<2xf32>, vector<2xf32> -> vector<4xf32>
  hlsl.return
}

// -----

hlsl.func @f(%t: !resource.texture_2d<vector<4xf32>>, %s: !resource.sampler, %uv: vector<2xf32>) {
  // expected-error @below {{needs a component from 0 to 3}}
  %0 = resource.gather %t, %s, %uv component(4) : !resource.texture_2d<vector<4xf32>>, !resource.sampler, vector<2xf32> -> vector<4xf32>
  hlsl.return
}

// -----

hlsl.func @f(%t: !resource.texture_2d<vector<4xf32>>, %s: !resource.sampler, %uv: vector<2xf32>, %o: vector<2xsi32>) {
  // expected-error @below {{needs no offset, one or four}}
  %0 = resource.gather %t, %s, %uv offset %o offset1 %o component(0) : !resource.texture_2d<vector<4xf32>>, !resource.sampler, vector<2xf32>, vector<2xsi32>, vector<2xsi32> -> vector<4xf32>
  hlsl.return
}

// -----

hlsl.func @f(%t: !resource.texture_3d<vector<4xf32>>, %s: !resource.sampler, %c: vector<3xf32>) {
  // expected-error @below {{cannot gather from a texture_3d}}
  %0 = resource.gather_raw %t, %s, %c : !resource.texture_3d<vector<4xf32>>, !resource.sampler, vector<3xf32> -> vector<4xf32>
  hlsl.return
}

// -----

hlsl.func @f(%t: !resource.texture_2d<vector<4xf32>>, %s: !resource.sampler, %uv: vector<2xf32>) {
  // expected-error @below {{needs its result to be f32}}
  %0 = resource.level_of_detail %t, %s, %uv : !resource.texture_2d<vector<4xf32>>, !resource.sampler, vector<2xf32> -> vector<2xf32>
  hlsl.return
}

// -----

hlsl.func @f(%t: !resource.texture_2d<vector<4xf32>>, %s: !resource.sampler, %uv: vector<2xf32>) {
  // expected-error @below {{as its feedback}}
  resource.write_feedback %t, %t, %s, %uv : !resource.texture_2d<vector<4xf32>>, !resource.texture_2d<vector<4xf32>>, !resource.sampler, vector<2xf32>
  hlsl.return
}

// -----

hlsl.func @f(%t: !resource.texture_cube<vector<4xf32>>) {
  // expected-error @below {{needs its result to be vector<2xui32>}}
  %0 = resource.size %t : !resource.texture_cube<vector<4xf32>> -> vector<3xui32>
  hlsl.return
}

// -----

hlsl.func @f(%b: !resource.structured_buffer<f32>) {
  // expected-error @below {{as its texture}}
  %0 = resource.level_count %b : !resource.structured_buffer<f32> -> ui32
  hlsl.return
}

// -----

hlsl.func @f(%t: !resource.texture_2d<vector<4xf32>>) {
  // expected-error @below {{as its texture}}
  %0 = resource.sample_count %t : !resource.texture_2d<vector<4xf32>> -> ui32
  hlsl.return
}

// -----

hlsl.func @f(%t: !resource.texture_2d<vector<4xf32>>, %i: ui32) {
  // expected-error @below {{as its texture}}
  %0 = resource.sample_position %t, %i : !resource.texture_2d<vector<4xf32>>, ui32 -> vector<2xf32>
  hlsl.return
}
