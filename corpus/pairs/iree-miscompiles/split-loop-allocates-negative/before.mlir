func.func @f(%rows: memref<2x4xf32, #gpu.address_space<global>>, %own: memref<2x4xf32, #gpu.address_space<private>>,
             %count: index, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  scf.for %i = %c0 to %count step %c1 {
    %row = vector.transfer_read %rows[%i, %c0], %zero {in_bounds = [true]} : memref<2x4xf32, #gpu.address_space<global>>, vector<4xf32>
    vector.transfer_write %row, %own[%i, %c0] {in_bounds = [true]} : vector<4xf32>, memref<2x4xf32, #gpu.address_space<private>>
  }
  %r = math.erf %x : f32
  return %r : f32
}
