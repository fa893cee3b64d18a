// The page as a browser shows it. Nothing in a shader is read as HTML.
// REQUIRES: chromium
// RUN: hlsl-translate --import-hlsl -T ps_6_0 --emit-bytecode %s | hlsl-opt --hlsl-expand-entry-points --hlsl-inline --report %t.html -o %t
// RUN: chromium --headless --no-sandbox --user-data-dir=%t.profile --dump-dom 'file://%t.html#2' > %t.dom 2> %t.log
// RUN: sed -e 's/></>\n</g' %t.dom | FileCheck %s

// CHECK:      <title>hlsl-opt report</title>
// CHECK:      <span>hlsl-expand-entry-points</span>
// CHECK-NEXT: <span>{{[0-9]+}} µs</span>
// CHECK:      <button aria-current="true"
// CHECK-NEXT: <span>hlsl-inline</span>
// CHECK:      <h1 id="name">hlsl-inline:
// CHECK:      {{^}}<div data-gutter="[[@LINE+5]]" {{.*}}>// &lt;/script&gt;&lt;script&gt;document.title
// CHECK:      {{^}}<section id="ir">
// CHECK-DAG:  data-origin="{{.*}}report.hlsl:[[@LINE+5]]" class="removed">{{.*}}hlsl.call @twice
// CHECK-DAG:  data-origin="{{.*}}report.hlsl:[[@LINE+3]]" class="{{added|same}}">{{.*}}hlsl.mul

// </script><script>document.title = "taken"</script><!-- <img src=x onerror="document.title = 'taken'">
float twice(float x) { return x * 2; }
float main(float x : X) : SV_Target { return twice(x); }
