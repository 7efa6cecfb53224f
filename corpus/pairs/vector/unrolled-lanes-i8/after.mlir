module {
  func.func @f(%arg0: tensor<8x12xi8>, %arg1: tensor<12x8xi8>, %arg2: tensor<8x8xi32>) -> tensor<8x8xi32> {
    %0 = ub.poison : i32
    %1 = ub.poison : i8
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %c12 = arith.constant 12 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %c3 = arith.constant 3 : index
    %2 = scf.for %arg3 = %c0 to %c8 step %c2 iter_args(%arg4 = %arg2) -> (tensor<8x8xi32>) {
      %3 = scf.for %arg5 = %c0 to %c8 step %c4 iter_args(%arg6 = %arg4) -> (tensor<8x8xi32>) {
        %4 = scf.for %arg7 = %c0 to %c12 step %c3 iter_args(%arg8 = %arg6) -> (tensor<8x8xi32>) {
          %extracted_slice = tensor.extract_slice %arg0[%arg3, %arg7] [2, 3] [1, 1] : tensor<8x12xi8> to tensor<2x3xi8>
          %extracted_slice_0 = tensor.extract_slice %arg1[%arg7, %arg5] [3, 4] [1, 1] : tensor<12x8xi8> to tensor<3x4xi8>
          %extracted_slice_1 = tensor.extract_slice %arg8[%arg3, %arg5] [2, 4] [1, 1] : tensor<8x8xi32> to tensor<2x4xi32>
          %5 = vector.transfer_read %extracted_slice[%c0, %c0], %1 {in_bounds = [true, true]} : tensor<2x3xi8>, vector<2x3xi8>
          %6 = vector.extract %5[0] : vector<3xi8> from vector<2x3xi8>
          %7 = vector.extract %5[1] : vector<3xi8> from vector<2x3xi8>
          %8:3 = vector.to_elements %6 : vector<3xi8>
          %9:3 = vector.to_elements %7 : vector<3xi8>
          %10 = vector.from_elements %8#0, %8#1, %8#2, %8#0, %8#1, %8#2, %8#0, %8#1, %8#2, %8#0, %8#1, %8#2, %9#0, %9#1, %9#2, %9#0, %9#1, %9#2, %9#0, %9#1, %9#2, %9#0, %9#1, %9#2 : vector<2x4x3xi8>
          %11 = vector.transfer_read %extracted_slice_0[%c0, %c0], %1 {in_bounds = [true, true]} : tensor<3x4xi8>, vector<3x4xi8>
          %12 = vector.extract %11[0, 0] : i8 from vector<3x4xi8>
          %13 = vector.extract %11[0, 1] : i8 from vector<3x4xi8>
          %14 = vector.extract %11[0, 2] : i8 from vector<3x4xi8>
          %15 = vector.extract %11[0, 3] : i8 from vector<3x4xi8>
          %16 = vector.extract %11[1, 0] : i8 from vector<3x4xi8>
          %17 = vector.extract %11[1, 1] : i8 from vector<3x4xi8>
          %18 = vector.extract %11[1, 2] : i8 from vector<3x4xi8>
          %19 = vector.extract %11[1, 3] : i8 from vector<3x4xi8>
          %20 = vector.extract %11[2, 0] : i8 from vector<3x4xi8>
          %21 = vector.extract %11[2, 1] : i8 from vector<3x4xi8>
          %22 = vector.extract %11[2, 2] : i8 from vector<3x4xi8>
          %23 = vector.extract %11[2, 3] : i8 from vector<3x4xi8>
          %24 = vector.from_elements %12, %16, %20, %13, %17, %21, %14, %18, %22, %15, %19, %23, %12, %16, %20, %13, %17, %21, %14, %18, %22, %15, %19, %23 : vector<2x4x3xi8>
          %25 = vector.transfer_read %extracted_slice_1[%c0, %c0], %0 {in_bounds = [true, true]} : tensor<2x4xi32>, vector<2x4xi32>
          %26 = arith.extsi %10 : vector<2x4x3xi8> to vector<2x4x3xi32>
          %27 = arith.extsi %24 : vector<2x4x3xi8> to vector<2x4x3xi32>
          %28 = vector.extract %26[0, 0] : vector<3xi32> from vector<2x4x3xi32>
          %29 = vector.extract %27[0, 0] : vector<3xi32> from vector<2x4x3xi32>
          %30 = vector.extract %25[0, 0] : i32 from vector<2x4xi32>
          %31 = arith.muli %28, %29 : vector<3xi32>
          %32 = vector.reduction <add>, %31, %30 : vector<3xi32> into i32
          %33 = vector.extract %26[0, 1] : vector<3xi32> from vector<2x4x3xi32>
          %34 = vector.extract %27[0, 1] : vector<3xi32> from vector<2x4x3xi32>
          %35 = vector.extract %25[0, 1] : i32 from vector<2x4xi32>
          %36 = arith.muli %33, %34 : vector<3xi32>
          %37 = vector.reduction <add>, %36, %35 : vector<3xi32> into i32
          %38 = vector.extract %26[0, 2] : vector<3xi32> from vector<2x4x3xi32>
          %39 = vector.extract %27[0, 2] : vector<3xi32> from vector<2x4x3xi32>
          %40 = vector.extract %25[0, 2] : i32 from vector<2x4xi32>
          %41 = arith.muli %38, %39 : vector<3xi32>
          %42 = vector.reduction <add>, %41, %40 : vector<3xi32> into i32
          %43 = vector.extract %26[0, 3] : vector<3xi32> from vector<2x4x3xi32>
          %44 = vector.extract %27[0, 3] : vector<3xi32> from vector<2x4x3xi32>
          %45 = vector.extract %25[0, 3] : i32 from vector<2x4xi32>
          %46 = arith.muli %43, %44 : vector<3xi32>
          %47 = vector.reduction <add>, %46, %45 : vector<3xi32> into i32
          %48 = vector.extract %26[1, 0] : vector<3xi32> from vector<2x4x3xi32>
          %49 = vector.extract %27[1, 0] : vector<3xi32> from vector<2x4x3xi32>
          %50 = vector.extract %25[1, 0] : i32 from vector<2x4xi32>
          %51 = arith.muli %48, %49 : vector<3xi32>
          %52 = vector.reduction <add>, %51, %50 : vector<3xi32> into i32
          %53 = vector.extract %26[1, 1] : vector<3xi32> from vector<2x4x3xi32>
          %54 = vector.extract %27[1, 1] : vector<3xi32> from vector<2x4x3xi32>
          %55 = vector.extract %25[1, 1] : i32 from vector<2x4xi32>
          %56 = arith.muli %53, %54 : vector<3xi32>
          %57 = vector.reduction <add>, %56, %55 : vector<3xi32> into i32
          %58 = vector.extract %26[1, 2] : vector<3xi32> from vector<2x4x3xi32>
          %59 = vector.extract %27[1, 2] : vector<3xi32> from vector<2x4x3xi32>
          %60 = vector.extract %25[1, 2] : i32 from vector<2x4xi32>
          %61 = arith.muli %58, %59 : vector<3xi32>
          %62 = vector.reduction <add>, %61, %60 : vector<3xi32> into i32
          %63 = vector.extract %26[1, 3] : vector<3xi32> from vector<2x4x3xi32>
          %64 = vector.extract %27[1, 3] : vector<3xi32> from vector<2x4x3xi32>
          %65 = vector.extract %25[1, 3] : i32 from vector<2x4xi32>
          %66 = arith.muli %63, %64 : vector<3xi32>
          %67 = vector.reduction <add>, %66, %65 : vector<3xi32> into i32
          %68 = vector.from_elements %32, %37, %42, %47, %52, %57, %62, %67 : vector<2x4xi32>
          %69 = vector.transfer_write %68, %extracted_slice_1[%c0, %c0] {in_bounds = [true, true]} : vector<2x4xi32>, tensor<2x4xi32>
          %inserted_slice = tensor.insert_slice %69 into %arg8[%arg3, %arg5] [2, 4] [1, 1] : tensor<2x4xi32> into tensor<8x8xi32>
          scf.yield %inserted_slice : tensor<8x8xi32>
        }
        scf.yield %4 : tensor<8x8xi32>
      }
      scf.yield %3 : tensor<8x8xi32>
    }
    return %2 : tensor<8x8xi32>
  }
  module attributes {transform.with_named_sequence} {
  }
}

