func.func @f() {
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %cst = arith.constant 0.000000e+00 : f32
  %0 = hal.interface.binding.subspan layout(<bindings = [#hal.pipeline.binding<storage_buffer>, #hal.pipeline.binding<storage_buffer>]>) binding(0) : memref<2x4xf32>
  %1 = hal.interface.binding.subspan layout(<bindings = [#hal.pipeline.binding<storage_buffer>, #hal.pipeline.binding<storage_buffer>]>) binding(1) : memref<4xf32>
  %reinterpret_cast = memref.reinterpret_cast %0 to offset: [0], sizes: [8], strides: [1] : memref<2x4xf32> to memref<8xf32, strided<[1]>>
  %2 = vector.transfer_read %reinterpret_cast[%c1], %cst {in_bounds = [true]} : memref<8xf32, strided<[1]>>, vector<4xf32>
  vector.store %2, %1[%c0] : memref<4xf32>, vector<4xf32>
  return
}
