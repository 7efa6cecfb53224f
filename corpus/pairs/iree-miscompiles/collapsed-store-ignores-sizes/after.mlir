#map = affine_map<()[s0] -> (s0 ceildiv 2)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
#pipeline_layout = #hal.pipeline.layout<constants = 2, bindings = [#hal.pipeline.binding<storage_buffer, ReadOnly>, #hal.pipeline.binding<storage_buffer>]>
module {
  func.func @f() {
    %0 = hal.interface.constant.load layout(#pipeline_layout) ordinal(0) : i32
    %1 = hal.interface.constant.load layout(#pipeline_layout) ordinal(1) : i32
    %2 = arith.index_castui %0 : i32 to index
    %3 = arith.index_castui %1 : i32 to index
    %4 = hal.interface.binding.subspan layout(#pipeline_layout) binding(0) flags(ReadOnly) : !iree_tensor_ext.dispatch.tensor<readonly:tensor<2x?xi32>>{%2}
    %5 = affine.apply #map()[%3]
    %6 = hal.interface.binding.subspan layout(#pipeline_layout) binding(1) : !iree_tensor_ext.dispatch.tensor<readwrite:tensor<2x?xi32>>{%5}
    %7 = iree_tensor_ext.dispatch.tensor.load %4, offsets = [0, 0], sizes = [2, %2], strides = [1, 1] : !iree_tensor_ext.dispatch.tensor<readonly:tensor<2x?xi32>>{%2} -> tensor<2x?xi32>
    %8 = tensor.empty(%2) : tensor<2x?xi32>
    %9 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%7 : tensor<2x?xi32>) outs(%8 : tensor<2x?xi32>) {
    ^bb0(%in: i32, %out: i32):
      %10 = arith.addi %in, %in : i32
      linalg.yield %10 : i32
    } -> tensor<2x?xi32>
    iree_tensor_ext.dispatch.tensor.store %9, %6, offsets = [0, 0], sizes = [2, %5], strides = [1, 1] : tensor<2x?xi32> -> !iree_tensor_ext.dispatch.tensor<readwrite:tensor<2x?xi32>>{%5}
    return
  }
}
