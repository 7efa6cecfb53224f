module {
  func.func @f(%arg0: memref<2x4xf32, #gpu.address_space<global>>, %arg1: memref<2x4xf32, #gpu.address_space<private>>, %arg2: index, %arg3: f32) -> f32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %cst = arith.constant 0.000000e+00 : f32
    %alloca = memref.alloca(%arg2) : memref<?x4xf32, #gpu.address_space<private>>
    scf.for %arg4 = %c0 to %arg2 step %c1 {
      %1 = vector.transfer_read %arg0[%arg4, %c0], %cst {in_bounds = [true]} : memref<2x4xf32, #gpu.address_space<global>>, vector<4xf32>
      vector.transfer_write %1, %alloca[%arg4, %c0] {in_bounds = [true]} : vector<4xf32>, memref<?x4xf32, #gpu.address_space<private>>
    }
    scf.for %arg4 = %c0 to %arg2 step %c1 {
      %1 = vector.transfer_read %alloca[%arg4, %c0], %cst {in_bounds = [true]} : memref<?x4xf32, #gpu.address_space<private>>, vector<4xf32>
      vector.transfer_write %1, %arg1[%arg4, %c0] {in_bounds = [true]} : vector<4xf32>, memref<2x4xf32, #gpu.address_space<private>>
    }
    %0 = math.erf %arg3 : f32
    return %0 : f32
  }
}
