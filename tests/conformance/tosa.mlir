// One function for each TOSA op and each of its modes, in MLIR 22's spelling.

func.func @arithmetic(%a: tensor<2x1xf32>, %b: tensor<1x3xf32>) -> tensor<2x3xf32> {
  %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.add %a, %b : (tensor<2x1xf32>, tensor<1x3xf32>) -> tensor<2x3xf32>
  %1 = tosa.sub %0, %a : (tensor<2x3xf32>, tensor<2x1xf32>) -> tensor<2x3xf32>
  %2 = tosa.mul %1, %b, %shift : (tensor<2x3xf32>, tensor<1x3xf32>, tensor<1xi8>) -> tensor<2x3xf32>
  %3 = tosa.pow %2, %b : (tensor<2x3xf32>, tensor<1x3xf32>) -> tensor<2x3xf32>
  return %3 : tensor<2x3xf32>
}

func.func @dynamic_broadcast(%a: tensor<?xi32>, %b: tensor<?xi32>) -> tensor<?xi32> {
  %0 = tosa.sub %a, %b : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}

func.func @unary(%a: tensor<3xf32>) -> (tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) {
  %0 = tosa.abs %a : (tensor<3xf32>) -> tensor<3xf32>
  %1 = tosa.log %0 : (tensor<3xf32>) -> tensor<3xf32>
  %2 = tosa.floor %1 : (tensor<3xf32>) -> tensor<3xf32>
  %3 = tosa.sigmoid %a : (tensor<3xf32>) -> tensor<3xf32>
  %4 = tosa.rsqrt %3 : (tensor<3xf32>) -> tensor<3xf32>
  %5 = tosa.erf %4 : (tensor<3xf32>) -> tensor<3xf32>
  %6 = tosa.sin %a : (tensor<3xf32>) -> tensor<3xf32>
  %7 = tosa.cos %6 : (tensor<3xf32>) -> tensor<3xf32>
  %8 = tosa.tanh %7 : (tensor<3xf32>) -> tensor<3xf32>
  %9 = tosa.exp %8 : (tensor<3xf32>) -> tensor<3xf32>
  %10 = tosa.reciprocal %9 : (tensor<3xf32>) -> tensor<3xf32>
  %11 = tosa.ceil %10 : (tensor<3xf32>) -> tensor<3xf32>
  return %2, %5, %11 : tensor<3xf32>, tensor<3xf32>, tensor<3xf32>
}

func.func @bits(%a: tensor<3xi32>, %b: tensor<3xi32>) -> (tensor<3xi32>, tensor<3xi32>) {
  %0 = tosa.bitwise_and %a, %b : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  %1 = tosa.bitwise_not %0 : (tensor<3xi32>) -> tensor<3xi32>
  %2 = tosa.bitwise_xor %1, %a : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  %3 = tosa.bitwise_or %2, %b : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  %4 = tosa.clz %a : (tensor<3xi32>) -> tensor<3xi32>
  return %3, %4 : tensor<3xi32>, tensor<3xi32>
}

func.func @shifts(%a: tensor<2xi8>, %b: tensor<2xi8>) -> (tensor<2xi8>, tensor<2xi8>, tensor<2xi8>) {
  %0 = tosa.logical_left_shift %a, %b : (tensor<2xi8>, tensor<2xi8>) -> tensor<2xi8>
  %1 = tosa.logical_right_shift %a, %b : (tensor<2xi8>, tensor<2xi8>) -> tensor<2xi8>
  %2 = tosa.arithmetic_right_shift %a, %b {round = false} : (tensor<2xi8>, tensor<2xi8>) -> tensor<2xi8>
  return %0, %1, %2 : tensor<2xi8>, tensor<2xi8>, tensor<2xi8>
}

// tileproof: assume %b > 0
func.func @rounded_shift(%a: tensor<2xi8>, %b: tensor<2xi8>) -> tensor<2xi8> {
  %0 = tosa.arithmetic_right_shift %a, %b {round = true} : (tensor<2xi8>, tensor<2xi8>) -> tensor<2xi8>
  return %0 : tensor<2xi8>
}

func.func @divide(%a: tensor<2xi32>, %b: tensor<2xi32>) -> tensor<2xi32> {
  %0 = tosa.intdiv %a, %b : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

func.func @shifted_product(%a: tensor<2xi32>, %b: tensor<2xi32>) -> tensor<2xi32> {
  %shift = "tosa.const"() <{values = dense<5> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.mul %a, %b, %shift : (tensor<2xi32>, tensor<2xi32>, tensor<1xi8>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

func.func @comparisons(%a: tensor<3xf32>, %b: tensor<3xf32>) -> tensor<3xf32> {
  %0 = tosa.greater %a, %b : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
  %1 = tosa.greater_equal %b, %a : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
  %2 = tosa.equal %a, %b : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
  %3 = tosa.logical_not %2 : (tensor<3xi1>) -> tensor<3xi1>
  %4 = tosa.logical_and %1, %3 : (tensor<3xi1>, tensor<3xi1>) -> tensor<3xi1>
  %5 = tosa.logical_or %0, %2 : (tensor<3xi1>, tensor<3xi1>) -> tensor<3xi1>
  %6 = tosa.logical_xor %4, %5 : (tensor<3xi1>, tensor<3xi1>) -> tensor<3xi1>
  %7 = tosa.select %6, %a, %b : (tensor<3xi1>, tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return %7 : tensor<3xf32>
}

func.func @extrema(%a: tensor<3xf32>, %b: tensor<3xf32>) -> (tensor<3xf32>, tensor<3xf32>) {
  %0 = tosa.maximum %a, %b : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  %1 = tosa.minimum %a, %b {nan_mode = IGNORE} : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return %0, %1 : tensor<3xf32>, tensor<3xf32>
}

func.func @clamps(%a: tensor<3xf32>, %b: tensor<3xi8>) -> (tensor<3xf32>, tensor<3xf32>, tensor<3xi8>) {
  %0 = tosa.clamp %a {min_val = -1.0 : f32, max_val = 6.0 : f32} : (tensor<3xf32>) -> tensor<3xf32>
  %1 = tosa.clamp %a {min_val = 0.5 : f32, max_val = 6.0 : f32, nan_mode = IGNORE} : (tensor<3xf32>) -> tensor<3xf32>
  %2 = tosa.clamp %b {min_val = -5 : i8, max_val = 100 : i8} : (tensor<3xi8>) -> tensor<3xi8>
  return %0, %1, %2 : tensor<3xf32>, tensor<3xf32>, tensor<3xi8>
}

func.func @negate(%a: tensor<3xi8>) -> tensor<3xi8> {
  %in = "tosa.const"() <{values = dense<7> : tensor<1xi8>}> : () -> tensor<1xi8>
  %out = "tosa.const"() <{values = dense<-20> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.negate %a, %in, %out : (tensor<3xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<3xi8>
  return %0 : tensor<3xi8>
}

func.func @casts(%a: tensor<2xi32>, %u: tensor<2xui8>) -> (tensor<2xi8>, tensor<2xi32>, tensor<2xf16>, tensor<2xf32>) {
  %0 = tosa.cast %a : (tensor<2xi32>) -> tensor<2xi8>
  %1 = tosa.cast %a : (tensor<2xi32>) -> tensor<2xi1>
  %2 = tosa.cast %1 : (tensor<2xi1>) -> tensor<2xi32>
  %3 = tosa.cast %0 : (tensor<2xi8>) -> tensor<2xf16>
  %4 = tosa.cast %u : (tensor<2xui8>) -> tensor<2xf32>
  return %0, %2, %3, %4 : tensor<2xi8>, tensor<2xi32>, tensor<2xf16>, tensor<2xf32>
}

func.func @rounding_casts(%a: tensor<2xf32>) -> tensor<2xi8> {
  %0 = tosa.cast %a : (tensor<2xf32>) -> tensor<2xi8>
  return %0 : tensor<2xi8>
}

func.func @rescale(%a: tensor<2x2xi8>) -> tensor<2x2xi8> {
  %by = "tosa.const"() <{values = dense<[1431655765, 1073741824]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %shift = "tosa.const"() <{values = dense<[33, 29]> : tensor<2xi8>}> : () -> tensor<2xi8>
  %in = "tosa.const"() <{values = dense<17> : tensor<1xi8>}> : () -> tensor<1xi8>
  %out = "tosa.const"() <{values = dense<-3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.rescale %a, %by, %shift, %in, %out {scale32 = true, rounding_mode = DOUBLE_ROUND, per_channel = true, input_unsigned = false, output_unsigned = false} : (tensor<2x2xi8>, tensor<2xi32>, tensor<2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2x2xi8>
  return %0 : tensor<2x2xi8>
}

func.func @unsigned_rescale(%a: tensor<2xi8>) -> tensor<2xi8> {
  %by = "tosa.const"() <{values = dense<19689> : tensor<1xi16>}> : () -> tensor<1xi16>
  %shift = "tosa.const"() <{values = dense<15> : tensor<1xi8>}> : () -> tensor<1xi8>
  %in = "tosa.const"() <{values = dense<-128> : tensor<1xi8>}> : () -> tensor<1xi8>
  %out = "tosa.const"() <{values = dense<5> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.rescale %a, %by, %shift, %in, %out {scale32 = false, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = true, output_unsigned = false} : (tensor<2xi8>, tensor<1xi16>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2xi8>
  return %0 : tensor<2xi8>
}

func.func @tables(%a: tensor<2xi8>, %t: tensor<256xi8>, %b: tensor<2xi16>, %u: tensor<513xi16>) -> (tensor<2xi8>, tensor<2xi32>) {
  %0 = tosa.table %a, %t : (tensor<2xi8>, tensor<256xi8>) -> tensor<2xi8>
  %1 = tosa.table %b, %u : (tensor<2xi16>, tensor<513xi16>) -> tensor<2xi32>
  return %0, %1 : tensor<2xi8>, tensor<2xi32>
}

func.func @layout(%a: tensor<2x3xi32>, %fill: tensor<1xi32>) -> tensor<4x6xi32> {
  %padding = tosa.const_shape {values = dense<[1, 0, 0, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %start = tosa.const_shape {values = dense<[0, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %size = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %copies = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %shape = tosa.const_shape {values = dense<[-1, 6]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.pad %a, %padding, %fill : (tensor<2x3xi32>, !tosa.shape<4>, tensor<1xi32>) -> tensor<3x5xi32>
  %1 = tosa.slice %0, %start, %size : (tensor<3x5xi32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<2x3xi32>
  %2 = tosa.concat %1, %a {axis = 0 : i32} : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<4x3xi32>
  %3 = tosa.transpose %2 {perms = array<i32: 1, 0>} : (tensor<4x3xi32>) -> tensor<3x4xi32>
  %4 = tosa.reverse %3 {axis = 1 : i32} : (tensor<3x4xi32>) -> tensor<3x4xi32>
  %5 = tosa.tile %4, %copies : (tensor<3x4xi32>, !tosa.shape<2>) -> tensor<3x8xi32>
  %6 = tosa.reshape %5, %shape : (tensor<3x8xi32>, !tosa.shape<2>) -> tensor<4x6xi32>
  %7 = tosa.identity %6 : (tensor<4x6xi32>) -> tensor<4x6xi32>
  return %7 : tensor<4x6xi32>
}

func.func @gather(%a: tensor<2x3x2xf32>, %at: tensor<2x1xi32>) -> tensor<2x1x2xf32> {
  %0 = tosa.gather %a, %at : (tensor<2x3x2xf32>, tensor<2x1xi32>) -> tensor<2x1x2xf32>
  return %0 : tensor<2x1x2xf32>
}

func.func @reductions(%a: tensor<2x3xf32>, %b: tensor<2x3xi32>, %c: tensor<2x3xi1>) -> (tensor<2x1xf32>, tensor<1x3xf32>, tensor<2x1xi32>, tensor<1x3xi32>, tensor<2x1xi1>, tensor<2x1xi1>) {
  %0 = tosa.reduce_sum %a {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
  %1 = tosa.reduce_product %a {axis = 0 : i32} : (tensor<2x3xf32>) -> tensor<1x3xf32>
  %2 = tosa.reduce_max %b {axis = 1 : i32} : (tensor<2x3xi32>) -> tensor<2x1xi32>
  %3 = tosa.reduce_min %b {axis = 0 : i32} : (tensor<2x3xi32>) -> tensor<1x3xi32>
  %4 = tosa.reduce_all %c {axis = 1 : i32} : (tensor<2x3xi1>) -> tensor<2x1xi1>
  %5 = tosa.reduce_any %c {axis = 1 : i32} : (tensor<2x3xi1>) -> tensor<2x1xi1>
  return %0, %1, %2, %3, %4, %5 : tensor<2x1xf32>, tensor<1x3xf32>, tensor<2x1xi32>, tensor<1x3xi32>, tensor<2x1xi1>, tensor<2x1xi1>
}

func.func @argmax(%a: tensor<2x3xi8>) -> tensor<2xi32> {
  %0 = tosa.argmax %a {axis = 1 : i32} : (tensor<2x3xi8>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

func.func @matmul(%a: tensor<2x3x4xi8>, %b: tensor<2x4x5xi8>) -> tensor<2x3x5xi32> {
  %az = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %bz = "tosa.const"() <{values = dense<-2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.matmul %a, %b, %az, %bz : (tensor<2x3x4xi8>, tensor<2x4x5xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2x3x5xi32>
  return %0 : tensor<2x3x5xi32>
}

func.func @conv2d(%a: tensor<1x6x5x2xf32>, %w: tensor<3x2x2x2xf32>, %b: tensor<3xf32>) -> tensor<1x4x4x3xf32> {
  %z = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %0 = tosa.conv2d %a, %w, %b, %z, %z {acc_type = f32, pad = array<i64: 1, 1, 0, 1>, stride = array<i64: 2, 1>, dilation = array<i64: 1, 2>} : (tensor<1x6x5x2xf32>, tensor<3x2x2x2xf32>, tensor<3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x4x4x3xf32>
  return %0 : tensor<1x4x4x3xf32>
}

func.func @conv3d(%a: tensor<1x3x3x3x2xf32>, %w: tensor<2x2x1x2x2xf32>, %b: tensor<1xf32>) -> tensor<1x2x3x2x2xf32> {
  %z = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %0 = tosa.conv3d %a, %w, %b, %z, %z {acc_type = f32, pad = array<i64: 0, 0, 0, 0, 0, 0>, stride = array<i64: 1, 1, 1>, dilation = array<i64: 1, 1, 1>} : (tensor<1x3x3x3x2xf32>, tensor<2x2x1x2x2xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x3x2x2xf32>
  return %0 : tensor<1x2x3x2x2xf32>
}

func.func @depthwise(%a: tensor<1x4x4x2xf32>, %w: tensor<2x3x2x2xf32>, %b: tensor<4xf32>) -> tensor<1x4x2x4xf32> {
  %z = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %0 = tosa.depthwise_conv2d %a, %w, %b, %z, %z {acc_type = f32, pad = array<i64: 1, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>} : (tensor<1x4x4x2xf32>, tensor<2x3x2x2xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x4x2x4xf32>
  return %0 : tensor<1x4x2x4xf32>
}

func.func @pools(%a: tensor<1x4x4x1xi8>, %b: tensor<1x4x4x1xf32>) -> (tensor<1x2x3x1xi8>, tensor<1x2x3x1xi8>, tensor<1x2x3x1xf32>) {
  %in = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %z = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %0 = tosa.max_pool2d %a {kernel = array<i64: 3, 2>, stride = array<i64: 2, 1>, pad = array<i64: 1, 0, 0, 0>} : (tensor<1x4x4x1xi8>) -> tensor<1x2x3x1xi8>
  %1 = tosa.avg_pool2d %a, %in, %in {acc_type = i32, kernel = array<i64: 3, 2>, stride = array<i64: 2, 1>, pad = array<i64: 1, 0, 0, 0>} : (tensor<1x4x4x1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x3x1xi8>
  %2 = tosa.avg_pool2d %b, %z, %z {acc_type = f32, kernel = array<i64: 3, 2>, stride = array<i64: 2, 1>, pad = array<i64: 1, 0, 0, 0>} : (tensor<1x4x4x1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x3x1xf32>
  return %0, %1, %2 : tensor<1x2x3x1xi8>, tensor<1x2x3x1xi8>, tensor<1x2x3x1xf32>
}

func.func @resize(%a: tensor<1x3x2x1xi8>) -> (tensor<1x5x4x1xi8>, tensor<1x5x4x1xi32>) {
  %scale = tosa.const_shape {values = dense<[4, 2, 3, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %zero = tosa.const_shape {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.resize %a, %scale, %zero, %zero {mode = NEAREST_NEIGHBOR} : (tensor<1x3x2x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x5x4x1xi8>
  %1 = tosa.resize %a, %scale, %zero, %zero {mode = BILINEAR} : (tensor<1x3x2x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x5x4x1xi32>
  return %0, %1 : tensor<1x5x4x1xi8>, tensor<1x5x4x1xi32>
}

func.func @apply_scale(%a: i32) -> (i32, i32) {
  %multiplier = arith.constant 1518500250 : i32
  %shift = arith.constant 35 : i8
  %0 = tosa.apply_scale %a, %multiplier, %shift {rounding_mode = SINGLE_ROUND} : (i32, i32, i8) -> i32
  %1 = tosa.apply_scale %a, %multiplier, %shift {rounding_mode = DOUBLE_ROUND} : (i32, i32, i8) -> i32
  return %0, %1 : i32, i32
}
