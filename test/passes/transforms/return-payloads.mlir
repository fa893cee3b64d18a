// RUN: hlsl-opt --hlsl-return-payloads %s | FileCheck %s

// CHECK:      %[[PAYLOAD:.*]] = hlsl.variable
// CHECK:      hlsl.if
// CHECK-NEXT:   %[[FIRST:.*]] = hlsl.load %[[PAYLOAD]]
// CHECK-NEXT:   hlsl.set_parameter %[[FIRST]] index(0)
// CHECK-NEXT:   hlsl.ignore_hit
// CHECK:      %[[SECOND:.*]] = hlsl.load %[[PAYLOAD]]
// CHECK-NEXT: hlsl.set_parameter %[[SECOND]] index(0)
// CHECK-NEXT: hlsl.accept_hit_and_end_search
!Payload = !hlsl.struct<Payload, {hits: ui32}>
!Attributes = !hlsl.struct<Attributes, {is_clear: i1}>
!Parameters = !hlsl.struct<filter, {payload: !Payload {inout}, attributes: !Attributes}>
hlsl.entry_point @filter name("filter") stage(anyhit) parameters(!Parameters)
hlsl.func @filter() {
  %payload = hlsl.variable : !hlsl.ptr<!Payload>
  %attributes = hlsl.parameter index(1) : !Attributes
  %is_clear = hlsl.extract %attributes part(0) : !Attributes -> i1
  hlsl.if %is_clear {
    hlsl.ignore_hit
  }
  hlsl.accept_hit_and_end_search
  %last = hlsl.load %payload : !hlsl.ptr<!Payload> -> !Payload
  hlsl.set_parameter %last index(0) : !Payload
  hlsl.return
}
