// Each @NAME.VERDICT is compared with @NAME. The verdicts follow from docs/verdicts.md.

func.func @softmax(%x: tensor<6xf32>) -> tensor<6xf32> {
  %r = linalg.softmax dimension(0) ins(%x : tensor<6xf32>) outs(%x : tensor<6xf32>) -> tensor<6xf32>
  return %r : tensor<6xf32>
}
func.func @softmax.proved(%x: tensor<6xf32>) -> tensor<6xf32> {
  %low = arith.constant dense<0xFF800000> : tensor<f32>
  %m = linalg.reduce { arith.maximumf } ins(%x : tensor<6xf32>) outs(%low : tensor<f32>) dimensions = [0]
  %mx = linalg.broadcast ins(%m : tensor<f32>) outs(%x : tensor<6xf32>) dimensions = [0]
  %d = arith.subf %x, %mx : tensor<6xf32>
  %w = math.exp %d : tensor<6xf32>
  %zero = arith.constant dense<0.0> : tensor<f32>
  %s = linalg.reduce { arith.addf } ins(%w : tensor<6xf32>) outs(%zero : tensor<f32>) dimensions = [0]
  %all = linalg.broadcast ins(%s : tensor<f32>) outs(%x : tensor<6xf32>) dimensions = [0]
  %r = arith.divf %w, %all : tensor<6xf32>
  return %r : tensor<6xf32>
}
func.func @softmax.refuted.unshifted(%x: tensor<6xf32>) -> tensor<6xf32> {
  %w = math.exp %x : tensor<6xf32>
  %zero = arith.constant dense<0.0> : tensor<f32>
  %s = linalg.reduce { arith.addf } ins(%w : tensor<6xf32>) outs(%zero : tensor<f32>) dimensions = [0]
  %all = linalg.broadcast ins(%s : tensor<f32>) outs(%x : tensor<6xf32>) dimensions = [0]
  %r = arith.divf %w, %all : tensor<6xf32>
  return %r : tensor<6xf32>
}
func.func @softmax.refuted.minimum(%x: tensor<6xf32>) -> tensor<6xf32> {
  %low = arith.constant dense<0x7F800000> : tensor<f32>
  %m = linalg.reduce { arith.minimumf } ins(%x : tensor<6xf32>) outs(%low : tensor<f32>) dimensions = [0]
  %mx = linalg.broadcast ins(%m : tensor<f32>) outs(%x : tensor<6xf32>) dimensions = [0]
  %d = arith.subf %x, %mx : tensor<6xf32>
  %w = math.exp %d : tensor<6xf32>
  %zero = arith.constant dense<0.0> : tensor<f32>
  %s = linalg.reduce { arith.addf } ins(%w : tensor<6xf32>) outs(%zero : tensor<f32>) dimensions = [0]
  %all = linalg.broadcast ins(%s : tensor<f32>) outs(%x : tensor<6xf32>) dimensions = [0]
  %r = arith.divf %w, %all : tensor<6xf32>
  return %r : tensor<6xf32>
}
func.func @softmax.proved.reciprocal(%x: tensor<6xf32>) -> tensor<6xf32> {
  %low = arith.constant dense<0xFF800000> : tensor<f32>
  %m = linalg.reduce { arith.maxnumf } ins(%x : tensor<6xf32>) outs(%low : tensor<f32>) dimensions = [0]
  %mx = linalg.broadcast ins(%m : tensor<f32>) outs(%x : tensor<6xf32>) dimensions = [0]
  %d = arith.subf %x, %mx : tensor<6xf32>
  %w = math.exp %d : tensor<6xf32>
  %zero = arith.constant dense<0.0> : tensor<f32>
  %s = linalg.reduce { arith.addf } ins(%w : tensor<6xf32>) outs(%zero : tensor<f32>) dimensions = [0]
  %all = linalg.broadcast ins(%s : tensor<f32>) outs(%x : tensor<6xf32>) dimensions = [0]
  %one = arith.constant dense<1.0> : tensor<6xf32>
  %q = arith.divf %one, %all : tensor<6xf32>
  %r = arith.mulf %q, %w : tensor<6xf32>
  return %r : tensor<6xf32>
}
func.func @softmax.proved.base_two(%x: tensor<6xf32>) -> tensor<6xf32> {
  %low = arith.constant dense<0xFF800000> : tensor<f32>
  %m = linalg.reduce { arith.maximumf } ins(%x : tensor<6xf32>) outs(%low : tensor<f32>) dimensions = [0]
  %mx = linalg.broadcast ins(%m : tensor<f32>) outs(%x : tensor<6xf32>) dimensions = [0]
  %d = arith.subf %x, %mx : tensor<6xf32>
  %c = arith.constant dense<1.44269504> : tensor<6xf32>
  %l = arith.mulf %d, %c : tensor<6xf32>
  %w = math.exp2 %l : tensor<6xf32>
  %zero = arith.constant dense<0.0> : tensor<f32>
  %s = linalg.reduce { arith.addf } ins(%w : tensor<6xf32>) outs(%zero : tensor<f32>) dimensions = [0]
  %all = linalg.broadcast ins(%s : tensor<f32>) outs(%x : tensor<6xf32>) dimensions = [0]
  %r = arith.divf %w, %all : tensor<6xf32>
  return %r : tensor<6xf32>
}
func.func @softmax.refuted.base_two(%x: tensor<6xf32>) -> tensor<6xf32> {
  %low = arith.constant dense<0xFF800000> : tensor<f32>
  %m = linalg.reduce { arith.maximumf } ins(%x : tensor<6xf32>) outs(%low : tensor<f32>) dimensions = [0]
  %mx = linalg.broadcast ins(%m : tensor<f32>) outs(%x : tensor<6xf32>) dimensions = [0]
  %d = arith.subf %x, %mx : tensor<6xf32>
  %c = arith.constant dense<1.44> : tensor<6xf32>
  %l = arith.mulf %d, %c : tensor<6xf32>
  %w = math.exp2 %l : tensor<6xf32>
  %zero = arith.constant dense<0.0> : tensor<f32>
  %s = linalg.reduce { arith.addf } ins(%w : tensor<6xf32>) outs(%zero : tensor<f32>) dimensions = [0]
  %all = linalg.broadcast ins(%s : tensor<f32>) outs(%x : tensor<6xf32>) dimensions = [0]
  %r = arith.divf %w, %all : tensor<6xf32>
  return %r : tensor<6xf32>
}

func.func @unshifted(%x: tensor<6xf32>) -> tensor<6xf32> {
  %w = math.exp %x : tensor<6xf32>
  %zero = arith.constant dense<0.0> : tensor<f32>
  %s = linalg.reduce { arith.addf } ins(%w : tensor<6xf32>) outs(%zero : tensor<f32>) dimensions = [0]
  %all = linalg.broadcast ins(%s : tensor<f32>) outs(%x : tensor<6xf32>) dimensions = [0]
  %r = arith.divf %w, %all : tensor<6xf32>
  return %r : tensor<6xf32>
}
func.func @unshifted.proved(%x: tensor<6xf32>) -> tensor<6xf32> {
  %low = arith.constant dense<0xFF800000> : tensor<f32>
  %m = linalg.reduce { arith.maximumf } ins(%x : tensor<6xf32>) outs(%low : tensor<f32>) dimensions = [0]
  %mx = linalg.broadcast ins(%m : tensor<f32>) outs(%x : tensor<6xf32>) dimensions = [0]
  %d = arith.subf %x, %mx : tensor<6xf32>
  %w = math.exp %d : tensor<6xf32>
  %zero = arith.constant dense<0.0> : tensor<f32>
  %s = linalg.reduce { arith.addf } ins(%w : tensor<6xf32>) outs(%zero : tensor<f32>) dimensions = [0]
  %all = linalg.broadcast ins(%s : tensor<f32>) outs(%x : tensor<6xf32>) dimensions = [0]
  %r = arith.divf %w, %all : tensor<6xf32>
  return %r : tensor<6xf32>
}

func.func @long(%x: tensor<1000xf32>) -> tensor<1000xf32> {
  %low = arith.constant dense<0xFF800000> : tensor<f32>
  %m = linalg.reduce { arith.maximumf } ins(%x : tensor<1000xf32>) outs(%low : tensor<f32>) dimensions = [0]
  %mx = linalg.broadcast ins(%m : tensor<f32>) outs(%x : tensor<1000xf32>) dimensions = [0]
  %d = arith.subf %x, %mx : tensor<1000xf32>
  %w = math.exp %d : tensor<1000xf32>
  %zero = arith.constant dense<0.0> : tensor<f32>
  %s = linalg.reduce { arith.addf } ins(%w : tensor<1000xf32>) outs(%zero : tensor<f32>) dimensions = [0]
  %all = linalg.broadcast ins(%s : tensor<f32>) outs(%x : tensor<1000xf32>) dimensions = [0]
  %r = arith.divf %w, %all : tensor<1000xf32>
  return %r : tensor<1000xf32>
}
func.func @long.refuted.partial_maximum(%x: tensor<1000xf32>) -> tensor<1000xf32> {
  %part = tensor.extract_slice %x[0] [992] [1] : tensor<1000xf32> to tensor<992xf32>
  %low = arith.constant dense<0xFF800000> : tensor<f32>
  %m = linalg.reduce { arith.maximumf } ins(%part : tensor<992xf32>) outs(%low : tensor<f32>) dimensions = [0]
  %mx = linalg.broadcast ins(%m : tensor<f32>) outs(%x : tensor<1000xf32>) dimensions = [0]
  %d = arith.subf %x, %mx : tensor<1000xf32>
  %w = math.exp %d : tensor<1000xf32>
  %zero = arith.constant dense<0.0> : tensor<f32>
  %s = linalg.reduce { arith.addf } ins(%w : tensor<1000xf32>) outs(%zero : tensor<f32>) dimensions = [0]
  %all = linalg.broadcast ins(%s : tensor<f32>) outs(%x : tensor<1000xf32>) dimensions = [0]
  %r = arith.divf %w, %all : tensor<1000xf32>
  return %r : tensor<1000xf32>
}
func.func @long.refuted.maximum_from_zero(%x: tensor<1000xf32>) -> tensor<1000xf32> {
  %low = arith.constant dense<0.0> : tensor<f32>
  %m = linalg.reduce { arith.maximumf } ins(%x : tensor<1000xf32>) outs(%low : tensor<f32>) dimensions = [0]
  %mx = linalg.broadcast ins(%m : tensor<f32>) outs(%x : tensor<1000xf32>) dimensions = [0]
  %d = arith.subf %x, %mx : tensor<1000xf32>
  %w = math.exp %d : tensor<1000xf32>
  %zero = arith.constant dense<0.0> : tensor<f32>
  %s = linalg.reduce { arith.addf } ins(%w : tensor<1000xf32>) outs(%zero : tensor<f32>) dimensions = [0]
  %all = linalg.broadcast ins(%s : tensor<f32>) outs(%x : tensor<1000xf32>) dimensions = [0]
  %r = arith.divf %w, %all : tensor<1000xf32>
  return %r : tensor<1000xf32>
}

func.func @exponential(%x: tensor<256xbf16>) -> tensor<256xbf16> {
  %r = math.exp %x : tensor<256xbf16>
  return %r : tensor<256xbf16>
}
func.func @exponential.proved(%x: tensor<256xbf16>) -> tensor<256xbf16> {
  %c = arith.constant dense<1.442695> : tensor<256xbf16>
  %m = arith.mulf %x, %c : tensor<256xbf16>
  %r = math.exp2 %m : tensor<256xbf16>
  return %r : tensor<256xbf16>
}
