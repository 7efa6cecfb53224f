// Each @NAME.VERDICT is compared with @NAME. The verdicts follow from Arm's and LLVM's manuals.

// Four rows times the second group of four bytes.
func.func @dot(%a: vector<16xi8>, %b: vector<16xi8>, %c: vector<4xi32>) -> vector<4xi32> {
  %m = vector.shape_cast %a : vector<16xi8> to vector<4x4xi8>
  %v = vector.shuffle %b, %b [4, 5, 6, 7] : vector<16xi8>, vector<16xi8>
  %r = vector.contract {indexing_maps = [affine_map<(m, k) -> (m, k)>, affine_map<(m, k) -> (k)>, affine_map<(m, k) -> (m)>],
      iterator_types = ["parallel", "reduction"]} %m, %v, %c : vector<4x4xi8>, vector<4xi8> into vector<4xi32>
  return %r : vector<4xi32>
}
func.func @dot.proved(%a: vector<16xi8>, %b: vector<16xi8>, %c: vector<4xi32>) -> vector<4xi32> {
  %r = llvm.inline_asm "sdot $0.4s, $1.16b, $2.4b[1]", "=w,w,w,0" %a, %b, %c
      : (vector<16xi8>, vector<16xi8>, vector<4xi32>) -> vector<4xi32>
  return %r : vector<4xi32>
}
func.func @dot.proved.widening(%a: vector<16xi8>, %b: vector<16xi8>, %c: vector<4xi32>) -> vector<4xi32> {
  %r = llvm.inline_asm "dup v0.4s, $2.s[1]; smull v1.8h, $1.8b, v0.8b; smull2 v2.8h, $1.16b, v0.16b; saddlp v1.4s, v1.8h; saddlp v2.4s, v2.8h; addp v1.4s, v1.4s, v2.4s; add $0.4s, $0.4s, v1.4s", "=w,w,w,0,~{v0},~{v1},~{v2}" %a, %b, %c
      : (vector<16xi8>, vector<16xi8>, vector<4xi32>) -> vector<4xi32>
  return %r : vector<4xi32>
}
func.func @dot.refuted.undeclared(%a: vector<16xi8>, %b: vector<16xi8>, %c: vector<4xi32>) -> vector<4xi32> {
  %r = llvm.inline_asm "dup v0.4s, $2.s[1]; smull v1.8h, $1.8b, v0.8b; smull2 v2.8h, $1.16b, v0.16b; saddlp v1.4s, v1.8h; saddlp v2.4s, v2.8h; addp v1.4s, v1.4s, v2.4s; add $0.4s, $0.4s, v1.4s", "=w,w,w,0,~{v0},~{v1}" %a, %b, %c
      : (vector<16xi8>, vector<16xi8>, vector<4xi32>) -> vector<4xi32>
  return %r : vector<4xi32>
}
func.func @dot.refuted.lane(%a: vector<16xi8>, %b: vector<16xi8>, %c: vector<4xi32>) -> vector<4xi32> {
  %r = llvm.inline_asm "sdot $0.4s, $1.16b, $2.4b[2]", "=w,w,w,0" %a, %b, %c
      : (vector<16xi8>, vector<16xi8>, vector<4xi32>) -> vector<4xi32>
  return %r : vector<4xi32>
}
func.func @dot.refuted.unsigned(%a: vector<16xi8>, %b: vector<16xi8>, %c: vector<4xi32>) -> vector<4xi32> {
  %r = llvm.inline_asm "udot $0.4s, $1.16b, $2.4b[1]", "=w,w,w,0" %a, %b, %c
      : (vector<16xi8>, vector<16xi8>, vector<4xi32>) -> vector<4xi32>
  return %r : vector<4xi32>
}
func.func @dot.refuted.half(%a: vector<16xi8>, %b: vector<16xi8>, %c: vector<4xi32>) -> vector<4xi32> {
  %r = llvm.inline_asm "sdot $0.2s, $1.8b, $2.4b[1]", "=w,w,w,0" %a, %b, %c
      : (vector<16xi8>, vector<16xi8>, vector<4xi32>) -> vector<4xi32>
  return %r : vector<4xi32>
}
func.func @dot.proved.early(%a: vector<16xi8>, %b: vector<16xi8>, %c: vector<4xi32>) -> vector<4xi32> {
  %r = llvm.inline_asm "mov $0.16b, $3.16b; sdot $0.4s, $1.16b, $2.4b[1]", "=&w,w,w,w" %a, %b, %c
      : (vector<16xi8>, vector<16xi8>, vector<4xi32>) -> vector<4xi32>
  return %r : vector<4xi32>
}
func.func @dot.refuted.shared(%a: vector<16xi8>, %b: vector<16xi8>, %c: vector<4xi32>) -> vector<4xi32> {
  %r = llvm.inline_asm "mov $0.16b, $3.16b; sdot $0.4s, $1.16b, $2.4b[1]", "=w,w,w,w" %a, %b, %c
      : (vector<16xi8>, vector<16xi8>, vector<4xi32>) -> vector<4xi32>
  return %r : vector<4xi32>
}
func.func @dot.unsupported.memory(%a: vector<16xi8>, %b: vector<16xi8>, %c: vector<4xi32>) -> vector<4xi32> {
  %r = llvm.inline_asm "ld1 {$0.4s}, [x0]", "=w,w,w,0" %a, %b, %c
      : (vector<16xi8>, vector<16xi8>, vector<4xi32>) -> vector<4xi32>
  return %r : vector<4xi32>
}
func.func @dot.unsupported.arrangement(%a: vector<16xi8>, %b: vector<16xi8>, %c: vector<4xi32>) -> vector<4xi32> {
  %r = llvm.inline_asm "sdot $0.4s, $1.8b, $2.4b[1]", "=w,w,w,0" %a, %b, %c
      : (vector<16xi8>, vector<16xi8>, vector<4xi32>) -> vector<4xi32>
  return %r : vector<4xi32>
}
func.func @dot.unsupported.constraint(%a: vector<16xi8>, %b: vector<16xi8>, %c: vector<4xi32>) -> vector<4xi32> {
  %r = llvm.inline_asm "sdot $0.4s, $1.16b, $2.4b[1]", "=w,w,r,0" %a, %b, %c
      : (vector<16xi8>, vector<16xi8>, vector<4xi32>) -> vector<4xi32>
  return %r : vector<4xi32>
}
func.func @dot.proved.intrinsic(%a: vector<16xi8>, %b: vector<16xi8>, %c: vector<4xi32>) -> vector<4xi32> {
  %v = vector.shuffle %b, %b [4, 5, 6, 7, 4, 5, 6, 7, 4, 5, 6, 7, 4, 5, 6, 7] : vector<16xi8>, vector<16xi8>
  %r = arm_neon.intr.sdot %c, %a, %v : vector<16xi8>, vector<16xi8> to vector<4xi32>
  return %r : vector<4xi32>
}
func.func @dot.refuted.intrinsic(%a: vector<16xi8>, %b: vector<16xi8>, %c: vector<4xi32>) -> vector<4xi32> {
  %v = vector.shuffle %b, %b [4, 5, 7, 6, 4, 5, 7, 6, 4, 5, 7, 6, 4, 5, 7, 6] : vector<16xi8>, vector<16xi8>
  %r = arm_neon.intr.sdot %c, %a, %v : vector<16xi8>, vector<16xi8> to vector<4xi32>
  return %r : vector<4xi32>
}

// A scalar fills only the first lane of its register.
func.func @axpy(%a: vector<4xf32>, %b: f32, %c: vector<4xf32>) -> vector<4xf32> {
  %v = vector.broadcast %b : f32 to vector<4xf32>
  %r = vector.fma %a, %v, %c : vector<4xf32>
  return %r : vector<4xf32>
}
func.func @axpy.proved(%a: vector<4xf32>, %b: f32, %c: vector<4xf32>) -> vector<4xf32> {
  %s = llvm.inline_asm "fmla $1.4s, $0.4s, $2.s[0]", "=w,=w,w,0,1" %b, %a, %c
      : (f32, vector<4xf32>, vector<4xf32>) -> !llvm.struct<(vector<4xf32>, vector<4xf32>)>
  %r = llvm.extractvalue %s[1] : !llvm.struct<(vector<4xf32>, vector<4xf32>)>
  return %r : vector<4xf32>
}
func.func @axpy.refuted.lane(%a: vector<4xf32>, %b: f32, %c: vector<4xf32>) -> vector<4xf32> {
  %s = llvm.inline_asm "fmla $1.4s, $0.4s, $2.s[1]", "=w,=w,w,0,1" %b, %a, %c
      : (f32, vector<4xf32>, vector<4xf32>) -> !llvm.struct<(vector<4xf32>, vector<4xf32>)>
  %r = llvm.extractvalue %s[1] : !llvm.struct<(vector<4xf32>, vector<4xf32>)>
  return %r : vector<4xf32>
}
func.func @axpy.refuted.member(%a: vector<4xf32>, %b: f32, %c: vector<4xf32>) -> vector<4xf32> {
  %s = llvm.inline_asm "fmla $1.4s, $0.4s, $2.s[0]", "=w,=w,w,0,1" %b, %a, %c
      : (f32, vector<4xf32>, vector<4xf32>) -> !llvm.struct<(vector<4xf32>, vector<4xf32>)>
  %r = llvm.extractvalue %s[0] : !llvm.struct<(vector<4xf32>, vector<4xf32>)>
  return %r : vector<4xf32>
}
