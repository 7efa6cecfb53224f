func.func private @matrix() -> tensor<2x3xi32> {
  %0 = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  return %0 : tensor<2x3xi32>
}

// gives: 2x3: 5 6 9 9 9 9 | 3x2: 1 4 2 5 3 6 | 2x2: 2 2 5 5 | 5
func.func @read() -> (vector<2x3xi32>, vector<3x2xi32>, vector<2x2xi32>, vector<i32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant 9 : i32
  %t = call @matrix() : () -> tensor<2x3xi32>
  %0 = vector.transfer_read %t[%c1, %c1], %pad : tensor<2x3xi32>, vector<2x3xi32>
  %1 = vector.transfer_read %t[%c0, %c0], %pad {permutation_map = affine_map<(i, j) -> (j, i)>}
      : tensor<2x3xi32>, vector<3x2xi32>
  %2 = vector.transfer_read %t[%c0, %c1], %pad
      {in_bounds = [true, true], permutation_map = affine_map<(i, j) -> (i, 0)>}
      : tensor<2x3xi32>, vector<2x2xi32>
  %3 = vector.transfer_read %t[%c1, %c1], %pad : tensor<2x3xi32>, vector<i32>
  return %0, %1, %2, %3 : vector<2x3xi32>, vector<3x2xi32>, vector<2x2xi32>, vector<i32>
}

// A mask is laid out as the tensor is, not as the vector.
// gives: 3x2: 1 9 2 9 9 9 | 2x3: 10 30 3 4 5 6
func.func @masks_of_transposing_transfers() -> (vector<3x2xi32>, tensor<2x3xi32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 9 : i32
  %t = call @matrix() : () -> tensor<2x3xi32>
  %m = vector.constant_mask [1, 2] : vector<2x3xi1>
  %v = arith.constant dense<[[10, 20], [30, 40], [50, 60]]> : vector<3x2xi32>
  %0 = vector.transfer_read %t[%c0, %c0], %pad, %m
      {permutation_map = affine_map<(i, j) -> (j, i)>} : tensor<2x3xi32>, vector<3x2xi32>
  %1 = vector.transfer_write %v, %t[%c0, %c0], %m
      {permutation_map = affine_map<(i, j) -> (j, i)>} : vector<3x2xi32>, tensor<2x3xi32>
  return %0, %1 : vector<3x2xi32>, tensor<2x3xi32>
}

// gives: 2x3: 1 2 3 4 5 7
func.func @clipped_write() -> tensor<2x3xi32> {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %t = call @matrix() : () -> tensor<2x3xi32>
  %v = arith.constant dense<[7, 8]> : vector<2xi32>
  %0 = vector.transfer_write %v, %t[%c1, %c2] : vector<2xi32>, tensor<2x3xi32>
  return %0 : tensor<2x3xi32>
}

func.func private @read_lanes(%row: index, %column: index, %count: index) -> vector<4xi32> {
  %pad = ub.poison : i32
  %t = call @matrix() : () -> tensor<2x3xi32>
  %m = vector.create_mask %count : vector<4xi1>
  %0 = vector.mask %m {
    vector.transfer_read %t[%row, %column], %pad {in_bounds = [true]} : tensor<2x3xi32>, vector<4xi32>
  } : vector<4xi1> -> vector<4xi32>
  return %0 : vector<4xi32>
}

// gives: 4: 5 6 ? ?
func.func @masked_lanes_may_be_out_of_bounds() -> vector<4xi32> {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %0 = call @read_lanes(%c1, %c1, %c2) : (index, index, index) -> vector<4xi32>
  return %0 : vector<4xi32>
}

// undefined: reaches index 3 of a dimension of size 3
func.func @unmasked_lanes_may_not() -> vector<4xi32> {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %0 = call @read_lanes(%c1, %c1, %c3) : (index, index, index) -> vector<4xi32>
  return %0 : vector<4xi32>
}

// undefined: reaches index 2 of a dimension of size 2
func.func @only_vector_dimensions_clip() -> tensor<2x3xi32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %t = call @matrix() : () -> tensor<2x3xi32>
  %v = arith.constant dense<0> : vector<2xi32>
  %0 = vector.transfer_write %v, %t[%c2, %c0] : vector<2xi32>, tensor<2x3xi32>
  return %0 : tensor<2x3xi32>
}

// undefined: reaches index -1
func.func @only_the_end_clips() -> vector<2xi32> {
  %c0 = arith.constant 0 : index
  %before = arith.constant -1 : index
  %pad = arith.constant 9 : i32
  %t = call @matrix() : () -> tensor<2x3xi32>
  %0 = vector.transfer_read %t[%c0, %before], %pad : tensor<2x3xi32>, vector<2xi32>
  return %0 : vector<2xi32>
}

func.func private @gather(%count: index) -> vector<3xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = call @matrix() : () -> tensor<2x3xi32>
  %steps = arith.constant dense<[3, 0, 5]> : vector<3xi8>
  %rest = arith.constant dense<9> : vector<3xi32>
  %m = vector.create_mask %count : vector<3xi1>
  %0 = vector.gather %t[%c0, %c1] [%steps], %m, %rest
      : tensor<2x3xi32>, vector<3xi8>, vector<3xi1>, vector<3xi32> into vector<3xi32>
  return %0 : vector<3xi32>
}

// gives: 3: 5 2 9 | 3: 5 8 8
func.func @gather_and_pass_through() -> (vector<3xi32>, vector<3xi32>) {
  %c2 = arith.constant 2 : index
  %0 = call @gather(%c2) : (index) -> vector<3xi32>
  %m = vector.constant_mask [1] : vector<3xi1>
  %rest = arith.constant dense<8> : vector<3xi32>
  %1 = vector.mask %m, %rest { vector.yield %0 : vector<3xi32> } : vector<3xi1> -> vector<3xi32>
  return %0, %1 : vector<3xi32>, vector<3xi32>
}

// undefined: reads element 6 of 6
func.func @gather_past_the_end() -> vector<3xi32> {
  %c3 = arith.constant 3 : index
  %0 = call @gather(%c3) : (index) -> vector<3xi32>
  return %0 : vector<3xi32>
}

// gives: -24 | -2 | 4 | 3: 15 27 39 | 2: 2 -1
func.func @reductions() -> (i32, i32, i32, vector<3xi32>, vector<2xi32>) {
  %v = arith.constant dense<[3, -2, 4]> : vector<3xi32>
  %c1 = arith.constant 1 : i32
  %0 = vector.reduction <mul>, %v : vector<3xi32> into i32
  %1 = vector.reduction <maxui>, %v, %c1 : vector<3xi32> into i32
  %2 = vector.reduction <maxsi>, %v, %c1 : vector<3xi32> into i32
  %a = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
  %columns = arith.constant dense<[10, 20, 30]> : vector<3xi32>
  %3 = vector.multi_reduction <add>, %a, %columns [0] : vector<2x3xi32> to vector<3xi32>
  %rows = arith.constant dense<-1> : vector<2xi32>
  %m = vector.constant_mask [1, 2] : vector<2x3xi1>
  %4 = vector.mask %m {
    %r = vector.multi_reduction <maxsi>, %a, %rows [1] : vector<2x3xi32> to vector<2xi32>
    vector.yield %r : vector<2xi32>
  } : vector<2x3xi1> -> vector<2xi32>
  return %0, %1, %2, %3, %4 : i32, i32, i32, vector<3xi32>, vector<2xi32>
}

// gives: nan | 2
func.func @the_two_maxima() -> (f32, f32) {
  %v = arith.constant dense<[0x7FC00000, 2.0]> : vector<2xf32>
  %0 = vector.reduction <maximumf>, %v fastmath<contract> : vector<2xf32> into f32
  %1 = vector.reduction <maxnumf>, %v : vector<2xf32> into f32
  return %0, %1 : f32, f32
}

#matvec = {
  indexing_maps = [affine_map<(m, k) -> (k, m)>, affine_map<(m, k) -> (k)>, affine_map<(m, k) -> (m)>],
  iterator_types = ["parallel", "reduction"]
}

// gives: 2: -199 602 | 2: 101 2
func.func @contract_extends_before_it_multiplies() -> (vector<2xi32>, vector<2xi32>) {
  %a = arith.constant dense<[[1, 2], [-3, 4]]> : vector<2x2xi8>
  %b = arith.constant dense<100> : vector<2xi8>
  %c = arith.constant dense<[1, 2]> : vector<2xi32>
  %0 = vector.contract #matvec %a, %b, %c : vector<2x2xi8>, vector<2xi8> into vector<2xi32>
  %m = vector.constant_mask [1, 1] : vector<2x2xi1>
  %1 = vector.mask %m {
    vector.contract #matvec %a, %b, %c : vector<2x2xi8>, vector<2xi8> into vector<2xi32>
  } : vector<2x2xi1> -> vector<2xi32>
  return %0, %1 : vector<2xi32>, vector<2xi32>
}

// (1 + 2^-12)^2 - (1 + 2^-11) is 2^-24, which a product rounded to f32 loses.
// gives: 2x1: 6 12 | 2: 2 5 | 1: 5.96046e-08 | 1x1: 5.96046e-08
func.func @products() -> (vector<2x1xf32>, vector<2xf32>, vector<1xf32>, vector<1x1xf32>) {
  %a = arith.constant dense<[2.0, 4.0]> : vector<2xf32>
  %b = arith.constant dense<3.0> : vector<1xf32>
  %c = arith.constant dense<[1.0, 5.0]> : vector<2xf32>
  %one = arith.constant 1.0 : f32
  %0 = vector.outerproduct %a, %b : vector<2xf32>, vector<1xf32>
  %1 = vector.outerproduct %a, %one, %c {kind = #vector.kind<maxnumf>} : vector<2xf32>, f32
  %x = arith.constant dense<1.000244140625> : vector<1xf32>
  %y = arith.constant dense<-1.00048828125> : vector<1xf32>
  %2 = vector.fma %x, %x, %y : vector<1xf32>
  %z = vector.broadcast %y : vector<1xf32> to vector<1x1xf32>
  %3 = vector.outerproduct %x, %x, %z : vector<1xf32>, vector<1xf32>
  return %0, %1, %2, %3 : vector<2x1xf32>, vector<2xf32>, vector<1xf32>, vector<1x1xf32>
}

// gives: 1x2x2: 1 1 2 2 | 3x1x2: 1 4 2 5 3 6 | 3: 0 1 2 | 2: 7 7
func.func @shapes() -> (vector<1x2x2xi32>, vector<3x1x2xi32>, vector<3xindex>, vector<2xi32>) {
  %a = arith.constant dense<[[1], [2]]> : vector<2x1xi32>
  %0 = vector.broadcast %a : vector<2x1xi32> to vector<1x2x2xi32>
  %b = arith.constant dense<[1, 2, 3, 4, 5, 6]> : vector<6xi32>
  %c = vector.shape_cast %b : vector<6xi32> to vector<1x2x3xi32>
  %1 = vector.transpose %c, [2, 0, 1] : vector<1x2x3xi32> to vector<3x1x2xi32>
  %2 = vector.step : vector<3xindex>
  %c7 = arith.constant 7 : i32
  %3 = vector.splat %c7 : vector<2xi32>
  return %0, %1, %2, %3 : vector<1x2x2xi32>, vector<3x1x2xi32>, vector<3xindex>, vector<2xi32>
}

// gives: 3: 4 ? 1 | 4: 1 3 2 4 | 2: 3 4 | 3x1: 2 1 2
func.func @shuffles() -> (vector<3xi32>, vector<4xi32>, vector<2xi32>, vector<3x1xi32>) {
  %a = arith.constant dense<[1, 2]> : vector<2xi32>
  %b = arith.constant dense<[3, 4]> : vector<2xi32>
  %0 = vector.shuffle %a, %b [3, -1, 0] : vector<2xi32>, vector<2xi32>
  %1 = vector.interleave %a, %b : vector<2xi32> -> vector<4xi32>
  %even, %odd = vector.deinterleave %1 : vector<4xi32> -> vector<2xi32>
  %e:2 = vector.to_elements %even : vector<2xi32>
  %3 = vector.from_elements %e#1, %e#0, %e#1 : vector<3x1xi32>
  return %0, %1, %odd, %3 : vector<3xi32>, vector<4xi32>, vector<2xi32>, vector<3x1xi32>
}

// gives: 3: 4 5 6 | 6 | ? | 5 | 2x3: 4 5 6 4 5 6 | 3: 4 6 6
func.func @positions() -> (vector<3xi32>, i32, i32, i32, vector<2x3xi32>, vector<3xi32>) {
  %a = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : i32
  %0 = vector.extract %a[1] : vector<2x3xi32>
  %1 = vector.extract %a[1, %c2] : i32 from vector<2x3xi32>
  %2 = vector.extract %a[%c2, 0] : i32 from vector<2x3xi32>
  %3 = vector.extractelement %0[%c1 : i32] : vector<3xi32>
  %4 = vector.insert %0, %a[0] : vector<3xi32> into vector<2x3xi32>
  %5 = vector.insertelement %1, %0[%c1 : i32] : vector<3xi32>
  return %0, %1, %2, %3, %4, %5 : vector<3xi32>, i32, i32, i32, vector<2x3xi32>, vector<3xi32>
}

// gives: 2x2: 2 3 5 6 | 1x3: 4 5 6 | 2x3: 1 2 3 4 8 9
func.func @strided_slices() -> (vector<2x2xi32>, vector<1x3xi32>, vector<2x3xi32>) {
  %a = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
  %b = arith.constant dense<[8, 9]> : vector<2xi32>
  %0 = vector.extract_strided_slice %a {offsets = [0, 1], sizes = [2, 2], strides = [1, 1]}
      : vector<2x3xi32> to vector<2x2xi32>
  %1 = vector.extract_strided_slice %a offsets = [1], sizes = [1], strides = [1]
      : vector<2x3xi32> to vector<1x3xi32>
  %2 = vector.insert_strided_slice %b, %a {offsets = [1, 1], strides = [1]}
      : vector<2xi32> into vector<2x3xi32>
  return %0, %1, %2 : vector<2x2xi32>, vector<1x3xi32>, vector<2x3xi32>
}
