memref.global "private" constant @digits : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>

func.func private @fresh() -> memref<2x3xi32> {
  %digits = memref.get_global @digits : memref<2x3xi32>
  %0 = bufferization.clone %digits : memref<2x3xi32> to memref<2x3xi32>
  return %0 : memref<2x3xi32>
}

// gives: 2x3: 1 2 3 4 9 6
func.func @store_through_views() -> memref<2x3xi32> {
  %m = call @fresh() : () -> memref<2x3xi32>
  %flat = memref.collapse_shape %m [[0, 1]] : memref<2x3xi32> into memref<6xi32>
  %even = memref.subview %flat[0] [3] [2] : memref<6xi32> to memref<3xi32, strided<[2]>>
  %nine = arith.constant 9 : i32
  affine.store %nine, %even[2] : memref<3xi32, strided<[2]>>
  return %m : memref<2x3xi32>
}

// gives: 2: 2 5
func.func @reinterpret_as_a_column() -> memref<2xi32, strided<[3], offset: 1>> {
  %m = call @fresh() : () -> memref<2x3xi32>
  %0 = memref.reinterpret_cast %m to offset: [1], sizes: [2], strides: [3]
      : memref<2x3xi32> to memref<2xi32, strided<[3], offset: 1>>
  return %0 : memref<2xi32, strided<[3], offset: 1>>
}

// gives: 2: ? 7
func.func @new_memory_is_undefined() -> memref<2xi32> {
  %m = memref.alloc() : memref<2xi32>
  %seven = arith.constant 7 : i32
  affine.store %seven, %m[1] : memref<2xi32>
  return %m : memref<2xi32>
}

// gives: 2x3: 1 3 6 4 9 15
func.func @recurrence() -> memref<2x3xi32> {
  %m = call @fresh() : () -> memref<2x3xi32>
  affine.parallel (%i) = (0) to (2) {
    affine.for %j = 1 to 3 {
      %0 = affine.load %m[%i, %j - 1] : memref<2x3xi32>
      %1 = affine.load %m[%i, %j] : memref<2x3xi32>
      %2 = arith.addi %0, %1 : i32
      affine.store %2, %m[%i, %j] : memref<2x3xi32>
    }
  }
  return %m : memref<2x3xi32>
}

// undefined: two iterations race
func.func @race() -> memref<2x3xi32> {
  %m = call @fresh() : () -> memref<2x3xi32>
  affine.parallel (%j) = (1) to (3) {
    %0 = affine.load %m[0, %j - 1] : memref<2x3xi32>
    affine.store %0, %m[0, %j] : memref<2x3xi32>
  }
  return %m : memref<2x3xi32>
}

// undefined: freed
func.func @use_after_free() -> i32 {
  %m = call @fresh() : () -> memref<2x3xi32>
  memref.dealloc %m : memref<2x3xi32>
  %0 = affine.load %m[0, 0] : memref<2x3xi32>
  return %0 : i32
}

// undefined: index 3 in dimension 1
func.func @past_the_end_of_a_row() -> i32 {
  %m = call @fresh() : () -> memref<2x3xi32>
  %0 = affine.load %m[0, 3] : memref<2x3xi32>
  return %0 : i32
}

// gives: 128
func.func @while() -> i32 {
  %one = arith.constant 1 : i32
  %bound = arith.constant 100 : i32
  %0 = scf.while (%x = %one) : (i32) -> i32 {
    %goes_on = arith.cmpi slt, %x, %bound : i32
    scf.condition(%goes_on) %x : i32
  } do {
  ^bb0(%x: i32):
    %twice = arith.addi %x, %x : i32
    scf.yield %twice : i32
  }
  return %0 : i32
}

util.global private @given = 6 : i32
util.global private @square : i32
util.initializer {
  %0 = util.global.load @given : i32
  %1 = arith.muli %0, %0 : i32
  util.global.store %1, @square : i32
  util.return
}

// gives: 36
func.func @initializer() -> i32 {
  %0 = util.global.load @square : i32
  return %0 : i32
}
