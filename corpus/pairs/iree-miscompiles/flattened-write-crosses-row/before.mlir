func.func @f(%out: memref<2x4xf32>, %lanes: vector<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  vector.transfer_write %lanes, %out[%c0, %c1] : vector<4xf32>, memref<2x4xf32>
  return
}
