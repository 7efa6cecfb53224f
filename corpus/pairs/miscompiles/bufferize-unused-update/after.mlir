module {
  func.func @f(%arg0: i1, %arg1: memref<4x4xi32>) -> memref<4x4xi32> {
    %0 = scf.if %arg0 -> (memref<4x4xi32>) {
      scf.yield %arg1 : memref<4x4xi32>
    } else {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %alloc = memref.alloc() {alignment = 64 : i64} : memref<4x4xi32>
      %alloc_0 = memref.alloc() {alignment = 64 : i64} : memref<4x4xi32>
      %1:2 = scf.for %arg2 = %c0 to %c2 step %c1 iter_args(%arg3 = %alloc, %arg4 = %alloc_0) -> (memref<4x4xi32>, memref<4x4xi32>) {
        %alloc_1 = memref.alloc() {alignment = 64 : i64} : memref<4x4xi32>
        memref.copy %arg1, %alloc_1 : memref<4x4xi32> to memref<4x4xi32>
        %alloc_2 = memref.alloc() {alignment = 64 : i64} : memref<4x4xi32>
        memref.copy %arg1, %alloc_2 : memref<4x4xi32> to memref<4x4xi32>
        scf.yield %alloc_1, %alloc_2 : memref<4x4xi32>, memref<4x4xi32>
      }
      scf.forall (%arg2) = (0) to (4) step (2) {
        %subview = memref.subview %1#1[0, 0] [2, 4] [1, 1] : memref<4x4xi32> to memref<2x4xi32, strided<[4, 1]>>
        %subview_1 = memref.subview %1#0[%arg2, 0] [2, 4] [1, 1] : memref<4x4xi32> to memref<2x4xi32, strided<[4, 1], offset: ?>>
        linalg.sub ins(%subview_1, %subview : memref<2x4xi32, strided<[4, 1], offset: ?>>, memref<2x4xi32, strided<[4, 1]>>) outs(%subview_1 : memref<2x4xi32, strided<[4, 1], offset: ?>>)
      }
      scf.yield %1#0 : memref<4x4xi32>
    }
    return %0 : memref<4x4xi32>
  }
}

