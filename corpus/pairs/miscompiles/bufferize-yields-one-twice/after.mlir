module {
  func.func @f(%arg0: i32, %arg1: memref<2x2xi32>) -> memref<2x2xi32> {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %alloc = memref.alloc() {alignment = 64 : i64} : memref<2x2xi32>
    %0:2 = scf.for %arg2 = %c0 to %c2 step %c1 iter_args(%arg3 = %arg1, %arg4 = %alloc) -> (memref<2x2xi32>, memref<2x2xi32>) {
      %alloc_0 = memref.alloc() {alignment = 64 : i64} : memref<2x2xi32>
      linalg.map outs(%alloc_0 : memref<2x2xi32>)
        (%init: i32) {
          linalg.yield %arg0 : i32
        }
      scf.yield %alloc_0, %alloc_0 : memref<2x2xi32>, memref<2x2xi32>
    }
    linalg.matmul ins(%0#1, %0#1 : memref<2x2xi32>, memref<2x2xi32>) outs(%0#0 : memref<2x2xi32>)
    return %0#0 : memref<2x2xi32>
  }
}

