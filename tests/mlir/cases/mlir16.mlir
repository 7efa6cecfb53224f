// The spellings of MLIR 16, whose generic form has no properties.
#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> ()>
#loc = loc("model.py":1:2)
"builtin.module"() ({
  // gives: 5 | 1: 5
  "func.func"() ({
    %0 = "arith.constant"() {value = dense<[1.000000e+00, 5.000000e+00]> : tensor<2xf32>} : () -> tensor<2xf32> loc(#loc1)
    %1 = "arith.constant"() {value = dense<0xFF800000> : tensor<f32>} : () -> tensor<f32> loc(fused<"a)b">[#loc, unknown])
    %2 = "linalg.generic"(%0, %1) ({
    ^bb0(%arg0: f32 loc(unknown), %arg1: f32 loc(callsite(#loc at "f"("x.py":3:4)))):
      %4 = "arith.maxf"(%arg0, %arg1) {fastmath = #arith.fastmath<none>} : (f32, f32) -> f32
      "linalg.yield"(%4) : (f32) -> ()
    }) {indexing_maps = [#map, #map1], iterator_types = [#linalg.iterator_type<reduction>], operand_segment_sizes = array<i32: 1, 1>} : (tensor<2xf32>, tensor<f32>) -> tensor<f32>
    %c1 = "arith.constant"() {value = 1 : index} : () -> index
    %3 = "tensor.extract_slice"(%0, %c1) {operand_segment_sizes = array<i32: 1, 1, 0, 0>, static_offsets = array<i64: -9223372036854775808>, static_sizes = array<i64: 1>, static_strides = array<i64: 1>} : (tensor<2xf32>, index) -> tensor<1xf32>
    "func.return"(%2, %3) : (tensor<f32>, tensor<1xf32>) -> ()
  }) {function_type = () -> (tensor<f32>, tensor<1xf32>), sym_name = "generic_form"} : () -> () loc(#loc)

  // gives: 2x2: 1 2 3 -1 | 2x2: 7 512 768 -249
  func.func @custom_form() -> (tensor<?x2xi8>, tensor<2x2xi16>) {
    %0 = arith.constant dense<[1, 2, 3, -1]> : tensor<4xi8>
    %1 = tensor.cast %0 : tensor<4xi8> to tensor<?xi8>
    %2 = tensor.expand_shape %1 [[0, 1]] : tensor<?xi8> into tensor<?x2xi8>
    %3 = arith.constant dense<[[0, 0], [0, 256]]> : tensor<2x2xi16>
    %4 = linalg.matmul_unsigned ins(%2, %2 : tensor<?x2xi8>, tensor<?x2xi8>) outs(%3 : tensor<2x2xi16>) -> tensor<2x2xi16>
    return %2, %4 : tensor<?x2xi8>, tensor<2x2xi16>
  }
}) {sym_name = "old"} : () -> () loc(#loc)
#loc1 = loc("model.py":2:2)
