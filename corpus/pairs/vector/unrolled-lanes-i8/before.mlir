func.func @f(%a0: tensor<8x12xi8>, %a1: tensor<12x8xi8>, %a2: tensor<8x8xi32>) -> tensor<8x8xi32> {
%r = linalg.matmul ins(%a0, %a1 : tensor<8x12xi8>, tensor<12x8xi8>) outs(%a2 : tensor<8x8xi32>) -> tensor<8x8xi32>
return %r : tensor<8x8xi32>
}
