#loc2 = loc("<stdin>":1:14)
#loc3 = loc("<stdin>":1:37)
#loc4 = loc("<stdin>":1:60)
#loc6 = loc("<stdin>":4:8)
#loc7 = loc("<stdin>":4:17)
#loc8 = loc("<stdin>":4:26)
#map = affine_map<(d0, d1, d2) -> (d0, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d1, d2)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
"builtin.module"() ({
  "func.func"() <{function_type = (tensor<3x3xf32>, tensor<3x3xf32>, tensor<3x3xf32>) -> tensor<3x3xf32>, sym_name = "f"}> ({
  ^bb0(%arg0: tensor<3x3xf32> loc("<stdin>":1:14), %arg1: tensor<3x3xf32> loc("<stdin>":1:37), %arg2: tensor<3x3xf32> loc("<stdin>":1:60)):
    %0 = "linalg.generic"(%arg0, %arg1, %arg2) <{indexing_maps = [#map, #map1, #map2], iterator_types = [#linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>, #linalg.iterator_type<reduction>], operandSegmentSizes = array<i32: 2, 1>}> ({
    ^bb0(%arg3: f32 loc("<stdin>":4:8), %arg4: f32 loc("<stdin>":4:17), %arg5: f32 loc("<stdin>":4:26)):
      %1 = "arith.mulf"(%arg3, %arg4) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32 loc(#loc9)
      %2 = "arith.addf"(%arg5, %1) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32 loc(#loc10)
      "linalg.yield"(%2) : (f32) -> () loc(#loc11)
    }) : (tensor<3x3xf32>, tensor<3x3xf32>, tensor<3x3xf32>) -> tensor<3x3xf32> loc(#loc5)
    "func.return"(%0) : (tensor<3x3xf32>) -> () loc(#loc12)
  }) : () -> () loc(#loc1)
}) : () -> () loc(#loc)
#loc = loc("<stdin>":0:0)
#loc1 = loc("<stdin>":1:1)
#loc5 = loc("<stdin>":2:8)
#loc9 = loc("<stdin>":5:10)
#loc10 = loc("<stdin>":6:10)
#loc11 = loc("<stdin>":7:5)
#loc12 = loc("<stdin>":9:3)

