// RUN: hlsl-translate --import-hlsl -T ps_6_5 %s | hlsl-opt --lower-to=dx | hlsl-translate --export-llvm | FileCheck %s

// Each form of recording has its own operation, and a texture's kind and what it records are in its metadata.

// CHECK: call void @dx.op.writeSamplerFeedback(i32 174,
// CHECK: call void @dx.op.writeSamplerFeedbackBias(i32 175, {{.*}}, float 5.000000e-01, float 4.000000e+00)
// CHECK: call void @dx.op.writeSamplerFeedbackLevel(i32 176, {{.*}}, float 2.000000e+00)
// CHECK: call void @dx.op.writeSamplerFeedbackGrad(i32 177,
// CHECK: i32 1, i32 17, i1 false, i1 false, i1 false, ![[MIN_MIP:[0-9]+]]}
// CHECK: ![[MIN_MIP]] = !{i32 2, i32 0}
// CHECK: i32 1, i32 18, i1 false, i1 false, i1 false, ![[REGION:[0-9]+]]}
// CHECK: ![[REGION]] = !{i32 2, i32 1}
FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> Levels;
FeedbackTexture2DArray<SAMPLER_FEEDBACK_MIP_REGION_USED> Regions;
Texture2D Image;
Texture2DArray Layers;
SamplerState Filter;

void main(float3 at : AT) {
  Levels.WriteSamplerFeedback(Image, Filter, at.xy);
  Levels.WriteSamplerFeedbackBias(Image, Filter, at.xy, 0.5, 4);
  Regions.WriteSamplerFeedbackLevel(Layers, Filter, at, 2);
  Regions.WriteSamplerFeedbackGrad(Layers, Filter, at, at.xy, at.yz);
}
