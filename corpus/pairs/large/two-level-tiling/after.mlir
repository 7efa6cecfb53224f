#map = affine_map<(d0) -> (-d0 + 4096, 192)>
#map1 = affine_map<(d0) -> (-d0 + 4096, 320)>
#map2 = affine_map<(d0)[s0] -> (-d0 + s0, 6)>
#map3 = affine_map<(d0)[s0] -> (-d0 + s0, 7)>
module {
  func.func @f(%arg0: tensor<4096x4096xf32>, %arg1: tensor<4096x4096xf32>, %arg2: tensor<4096x4096xf32>) -> tensor<4096x4096xf32> {
    %c7 = arith.constant 7 : index
    %c16 = arith.constant 16 : index
    %c6 = arith.constant 6 : index
    %c0 = arith.constant 0 : index
    %c4096 = arith.constant 4096 : index
    %c192 = arith.constant 192 : index
    %c256 = arith.constant 256 : index
    %c320 = arith.constant 320 : index
    %0 = scf.for %arg3 = %c0 to %c4096 step %c192 iter_args(%arg4 = %arg2) -> (tensor<4096x4096xf32>) {
      %1 = scf.for %arg5 = %c0 to %c4096 step %c256 iter_args(%arg6 = %arg4) -> (tensor<4096x4096xf32>) {
        %2 = scf.for %arg7 = %c0 to %c4096 step %c320 iter_args(%arg8 = %arg6) -> (tensor<4096x4096xf32>) {
          %3 = affine.min #map(%arg3)
          %4 = affine.min #map1(%arg7)
          %extracted_slice = tensor.extract_slice %arg0[%arg3, %arg7] [%3, %4] [1, 1] : tensor<4096x4096xf32> to tensor<?x?xf32>
          %extracted_slice_0 = tensor.extract_slice %arg1[%arg7, %arg5] [%4, 256] [1, 1] : tensor<4096x4096xf32> to tensor<?x256xf32>
          %extracted_slice_1 = tensor.extract_slice %arg8[%arg3, %arg5] [%3, 256] [1, 1] : tensor<4096x4096xf32> to tensor<?x256xf32>
          %5 = scf.for %arg9 = %c0 to %3 step %c6 iter_args(%arg10 = %extracted_slice_1) -> (tensor<?x256xf32>) {
            %6 = scf.for %arg11 = %c0 to %c256 step %c16 iter_args(%arg12 = %arg10) -> (tensor<?x256xf32>) {
              %7 = scf.for %arg13 = %c0 to %4 step %c7 iter_args(%arg14 = %arg12) -> (tensor<?x256xf32>) {
                %8 = affine.min #map2(%arg9)[%3]
                %9 = affine.min #map3(%arg13)[%4]
                %extracted_slice_2 = tensor.extract_slice %extracted_slice[%arg9, %arg13] [%8, %9] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
                %extracted_slice_3 = tensor.extract_slice %extracted_slice_0[%arg13, %arg11] [%9, 16] [1, 1] : tensor<?x256xf32> to tensor<?x16xf32>
                %extracted_slice_4 = tensor.extract_slice %arg14[%arg9, %arg11] [%8, 16] [1, 1] : tensor<?x256xf32> to tensor<?x16xf32>
                %10 = linalg.matmul ins(%extracted_slice_2, %extracted_slice_3 : tensor<?x?xf32>, tensor<?x16xf32>) outs(%extracted_slice_4 : tensor<?x16xf32>) -> tensor<?x16xf32>
                %inserted_slice_5 = tensor.insert_slice %10 into %arg14[%arg9, %arg11] [%8, 16] [1, 1] : tensor<?x16xf32> into tensor<?x256xf32>
                scf.yield %inserted_slice_5 : tensor<?x256xf32>
              }
              scf.yield %7 : tensor<?x256xf32>
            }
            scf.yield %6 : tensor<?x256xf32>
          }
          %inserted_slice = tensor.insert_slice %5 into %arg8[%arg3, %arg5] [%3, 256] [1, 1] : tensor<?x256xf32> into tensor<4096x4096xf32>
          scf.yield %inserted_slice : tensor<4096x4096xf32>
        }
        scf.yield %2 : tensor<4096x4096xf32>
      }
      scf.yield %1 : tensor<4096x4096xf32>
    }
    return %0 : tensor<4096x4096xf32>
  }
}

