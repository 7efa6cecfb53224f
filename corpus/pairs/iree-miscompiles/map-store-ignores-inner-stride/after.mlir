module {
  func.func @f(%arg0: tensor<1x2xf32>, %arg1: memref<2x4xf32>, %arg2: index) {
    %cst = arith.constant dense<4> : vector<1x1xindex>
    %0 = ub.poison : f32
    %c0 = arith.constant 0 : index
    %subview = memref.subview %arg1[0, 0] [2, 2] [1, %arg2] : memref<2x4xf32> to memref<2x2xf32, strided<[4, ?]>>
    %1 = vector.transfer_read %arg0[%c0, %c0], %0 {in_bounds = [true, true]} : tensor<1x2xf32>, vector<1x2xf32>
    %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %subview : memref<2x2xf32, strided<[4, ?]>> -> memref<f32>, index, index, index, index, index
    %reinterpret_cast = memref.reinterpret_cast %arg1 to offset: [0], sizes: [4], strides: [1] : memref<2x4xf32> to memref<4xf32, strided<[1]>>
    %2 = vector.step : vector<1xindex>
    %3 = vector.shape_cast %2 : vector<1xindex> to vector<1x1xindex>
    %4 = arith.muli %3, %cst : vector<1x1xindex>
    %5 = vector.broadcast %strides#1 : index to vector<1xindex>
    %6 = arith.muli %2, %5 : vector<1xindex>
    %7 = vector.shape_cast %6 : vector<1xindex> to vector<1x1xindex>
    %8 = arith.addi %4, %7 : vector<1x1xindex>
    %9 = vector.extract %8[0, 0] : index from vector<1x1xindex>
    %10 = vector.shape_cast %1 : vector<1x2xf32> to vector<2xf32>
    vector.store %10, %reinterpret_cast[%9] : memref<4xf32, strided<[1]>>, vector<2xf32>
    return
  }
}
