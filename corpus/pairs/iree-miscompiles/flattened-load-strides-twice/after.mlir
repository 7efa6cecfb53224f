func.func @f() {
  %c10 = arith.constant 10 : index
  %c0 = arith.constant 0 : index
  %0 = hal.interface.binding.subspan layout(<bindings = [#hal.pipeline.binding<storage_buffer>, #hal.pipeline.binding<storage_buffer>]>) binding(0) : memref<4x8xf32>
  %1 = hal.interface.binding.subspan layout(<bindings = [#hal.pipeline.binding<storage_buffer>, #hal.pipeline.binding<storage_buffer>]>) binding(1) : memref<1xf32>
  %reinterpret_cast = memref.reinterpret_cast %0 to offset: [0], sizes: [32], strides: [2] : memref<4x8xf32> to memref<32xf32, strided<[2]>>
  %2 = memref.load %reinterpret_cast[%c10] : memref<32xf32, strided<[2]>>
  memref.store %2, %1[%c0] : memref<1xf32>
  return
}
