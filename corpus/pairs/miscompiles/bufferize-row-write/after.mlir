module {
  func.func @f(%arg0: memref<2x2xi32>, %arg1: vector<2xi32>) -> (memref<2x2xi32>, memref<2x2xi32>) {
    %c0 = arith.constant 0 : index
    %c0_0 = arith.constant 0 : index
    %alloc = memref.alloc() {alignment = 64 : i64} : memref<2x2xi32>
    vector.transfer_write %arg1, %alloc[%c0_0, %c0] {in_bounds = [true]} : vector<2xi32>, memref<2x2xi32>
    return %arg0, %alloc : memref<2x2xi32>, memref<2x2xi32>
  }
}

