func.func @f() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %in = hal.interface.binding.subspan layout(#hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>, #hal.pipeline.binding<storage_buffer>]>) binding(0) : memref<2x4xf32>
  %out = hal.interface.binding.subspan layout(#hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>, #hal.pipeline.binding<storage_buffer>]>) binding(1) : memref<4xf32>
  %lanes = vector.transfer_read %in[%c0, %c1], %zero : memref<2x4xf32>, vector<4xf32>
  vector.store %lanes, %out[%c0] : memref<4xf32>, vector<4xf32>
  return
}
