#layout = #hal.pipeline.layout<constants = 2, bindings = [#hal.pipeline.binding<storage_buffer, ReadOnly>, #hal.pipeline.binding<storage_buffer>]>
#same = affine_map<(i, j) -> (i, j)>
!halves = !iree_tensor_ext.dispatch.tensor<readonly:tensor<2x?xi32>>
!row = !iree_tensor_ext.dispatch.tensor<readwrite:tensor<?xi32>>
func.func @f() {
  %first = hal.interface.constant.load layout(#layout) ordinal(0) : i32
  %second = hal.interface.constant.load layout(#layout) ordinal(1) : i32
  %half = arith.index_castui %first : i32 to index
  %room = arith.index_castui %second : i32 to index
  %count = arith.addi %half, %half : index
  %in = hal.interface.binding.subspan layout(#layout) binding(0) flags(ReadOnly) : !halves{%half}
  %out = hal.interface.binding.subspan layout(#layout) binding(1) : !row{%room}
  %x = iree_tensor_ext.dispatch.tensor.load %in, offsets = [0, 0], sizes = [2, %half], strides = [1, 1]
      : !halves{%half} -> tensor<2x?xi32>
  %e = tensor.empty(%half) : tensor<2x?xi32>
  %doubled = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<2x?xi32>) outs(%e : tensor<2x?xi32>) {
  ^bb0(%a: i32, %unused: i32):
    %b = arith.addi %a, %a : i32
    linalg.yield %b : i32
  } -> tensor<2x?xi32>
  %flat = tensor.collapse_shape %doubled [[0, 1]] : tensor<2x?xi32> into tensor<?xi32>
  iree_tensor_ext.dispatch.tensor.store %flat, %out, offsets = [0], sizes = [%count], strides = [1]
      : tensor<?xi32> -> !row{%room}
  return
}
