// Each @NAME.VERDICT is compared with @NAME. The verdicts follow from docs/verdicts.md.

// Loops whose iterations each run an inner loop on rows of their own.
func.func @argmax(%x: tensor<8x?xf32>, %best: tensor<8xf32>, %at: tensor<8xi32>) -> tensor<8xi32> {
  %r:2 = iree_linalg_ext.arg_compare dimension(1) ins(%x : tensor<8x?xf32>)
      outs(%best, %at : tensor<8xf32>, tensor<8xi32>) {
  ^bb0(%a: f32, %b: f32):
    %wins = arith.cmpf ogt, %a, %b : f32
    iree_linalg_ext.yield %wins : i1
  } -> tensor<8xf32>, tensor<8xi32>
  return %r#1 : tensor<8xi32>
}
func.func @argmax.proved(%x: tensor<8x?xf32>, %best: tensor<8xf32>, %at: tensor<8xi32>) -> tensor<8xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %step = arith.constant 4 : index
  %end = arith.constant 8 : index
  %n = tensor.dim %x, %c1 : tensor<8x?xf32>
  %all:2 = scf.for %i = %c0 to %end step %step iter_args(%v = %best, %p = %at)
      -> (tensor<8xf32>, tensor<8xi32>) {
    %xs = tensor.extract_slice %x[%i, 0] [4, %n] [1, 1] : tensor<8x?xf32> to tensor<4x?xf32>
    %vs = tensor.extract_slice %v[%i] [4] [1] : tensor<8xf32> to tensor<4xf32>
    %ps = tensor.extract_slice %p[%i] [4] [1] : tensor<8xi32> to tensor<4xi32>
    %r:2 = iree_linalg_ext.arg_compare dimension(1) ins(%xs : tensor<4x?xf32>)
        outs(%vs, %ps : tensor<4xf32>, tensor<4xi32>) {
    ^bb0(%a: f32, %b: f32):
      %wins = arith.cmpf ogt, %a, %b : f32
      iree_linalg_ext.yield %wins : i1
    } -> tensor<4xf32>, tensor<4xi32>
    %v2 = tensor.insert_slice %r#0 into %v[%i] [4] [1] : tensor<4xf32> into tensor<8xf32>
    %p2 = tensor.insert_slice %r#1 into %p[%i] [4] [1] : tensor<4xi32> into tensor<8xi32>
    scf.yield %v2, %p2 : tensor<8xf32>, tensor<8xi32>
  }
  return %all#1 : tensor<8xi32>
}
func.func @argmax.refuted.first_rows_twice(%x: tensor<8x?xf32>, %best: tensor<8xf32>, %at: tensor<8xi32>) -> tensor<8xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %step = arith.constant 4 : index
  %end = arith.constant 8 : index
  %n = tensor.dim %x, %c1 : tensor<8x?xf32>
  %all:2 = scf.for %i = %c0 to %end step %step iter_args(%v = %best, %p = %at)
      -> (tensor<8xf32>, tensor<8xi32>) {
    %xs = tensor.extract_slice %x[0, 0] [4, %n] [1, 1] : tensor<8x?xf32> to tensor<4x?xf32>
    %vs = tensor.extract_slice %v[%i] [4] [1] : tensor<8xf32> to tensor<4xf32>
    %ps = tensor.extract_slice %p[%i] [4] [1] : tensor<8xi32> to tensor<4xi32>
    %r:2 = iree_linalg_ext.arg_compare dimension(1) ins(%xs : tensor<4x?xf32>)
        outs(%vs, %ps : tensor<4xf32>, tensor<4xi32>) {
    ^bb0(%a: f32, %b: f32):
      %wins = arith.cmpf ogt, %a, %b : f32
      iree_linalg_ext.yield %wins : i1
    } -> tensor<4xf32>, tensor<4xi32>
    %v2 = tensor.insert_slice %r#0 into %v[%i] [4] [1] : tensor<4xf32> into tensor<8xf32>
    %p2 = tensor.insert_slice %r#1 into %p[%i] [4] [1] : tensor<4xi32> into tensor<8xi32>
    scf.yield %v2, %p2 : tensor<8xf32>, tensor<8xi32>
  }
  return %all#1 : tensor<8xi32>
}
func.func @argmax.refuted.starts_from_other_tile(%x: tensor<8x?xf32>, %best: tensor<8xf32>, %at: tensor<8xi32>) -> tensor<8xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %step = arith.constant 4 : index
  %end = arith.constant 8 : index
  %n = tensor.dim %x, %c1 : tensor<8x?xf32>
  %all:2 = scf.for %i = %c0 to %end step %step iter_args(%v = %best, %p = %at)
      -> (tensor<8xf32>, tensor<8xi32>) {
    %xs = tensor.extract_slice %x[%i, 0] [4, %n] [1, 1] : tensor<8x?xf32> to tensor<4x?xf32>
    %vs = tensor.extract_slice %v[0] [4] [1] : tensor<8xf32> to tensor<4xf32>
    %ps = tensor.extract_slice %p[%i] [4] [1] : tensor<8xi32> to tensor<4xi32>
    %r:2 = iree_linalg_ext.arg_compare dimension(1) ins(%xs : tensor<4x?xf32>)
        outs(%vs, %ps : tensor<4xf32>, tensor<4xi32>) {
    ^bb0(%a: f32, %b: f32):
      %wins = arith.cmpf ogt, %a, %b : f32
      iree_linalg_ext.yield %wins : i1
    } -> tensor<4xf32>, tensor<4xi32>
    %v2 = tensor.insert_slice %r#0 into %v[%i] [4] [1] : tensor<4xf32> into tensor<8xf32>
    %p2 = tensor.insert_slice %r#1 into %p[%i] [4] [1] : tensor<4xi32> into tensor<8xi32>
    scf.yield %v2, %p2 : tensor<8xf32>, tensor<8xi32>
  }
  return %all#1 : tensor<8xi32>
}

func.func @scan(%x: memref<4x?xi32>, %out: memref<4x?xi32>, %last: memref<4xi32>) {
  iree_linalg_ext.scan dimension(1) inclusive(true) ins(%x : memref<4x?xi32>)
      outs(%out, %last : memref<4x?xi32>, memref<4xi32>) {
  ^bb0(%a: i32, %b: i32):
    %r = arith.subi %a, %b : i32
    iree_linalg_ext.yield %r : i32
  }
  return
}
func.func @scan.proved(%x: memref<4x?xi32>, %out: memref<4x?xi32>, %last: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %n = memref.dim %x, %c1 : memref<4x?xi32>
  scf.for %i = %c0 to %c4 step %c1 {
    scf.for %j = %c0 to %n step %c1 {
      %e = memref.load %x[%i, %j] : memref<4x?xi32>
      %is_first = arith.cmpi eq, %j, %c0 : index
      scf.if %is_first {
        memref.store %e, %out[%i, %j] : memref<4x?xi32>
      } else {
        %before = arith.subi %j, %c1 : index
        %old = memref.load %out[%i, %before] : memref<4x?xi32>
        %new = arith.subi %old, %e : i32
        memref.store %new, %out[%i, %j] : memref<4x?xi32>
        memref.store %new, %last[%i] : memref<4xi32>
      }
    }
  }
  return
}
func.func @scan.refuted.reads_first_row(%x: memref<4x?xi32>, %out: memref<4x?xi32>, %last: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %n = memref.dim %x, %c1 : memref<4x?xi32>
  scf.for %i = %c0 to %c4 step %c1 {
    scf.for %j = %c0 to %n step %c1 {
      %e = memref.load %x[%i, %j] : memref<4x?xi32>
      %is_first = arith.cmpi eq, %j, %c0 : index
      scf.if %is_first {
        memref.store %e, %out[%i, %j] : memref<4x?xi32>
      } else {
        %before = arith.subi %j, %c1 : index
        %old = memref.load %out[%c0, %before] : memref<4x?xi32>
        %new = arith.subi %old, %e : i32
        memref.store %new, %out[%i, %j] : memref<4x?xi32>
        memref.store %new, %last[%i] : memref<4xi32>
      }
    }
  }
  return
}

// An iteration may read other elements than it writes, if no earlier one has written those.
func.func @swap_pairs(%x: tensor<64xi32>) -> tensor<64xi32> {
  %r = tensor.generate {
  ^bb0(%i: index):
    %j = affine.apply affine_map<(i) -> (i + 1 - (i mod 2) * 2)>(%i)
    %e = tensor.extract %x[%j] : tensor<64xi32>
    tensor.yield %e : i32
  } : tensor<64xi32>
  return %r : tensor<64xi32>
}
func.func @swap_pairs.proved(%x: tensor<64xi32>) -> tensor<64xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %step = arith.constant 2 : index
  %end = arith.constant 64 : index
  %r = scf.for %i = %c0 to %end step %step iter_args(%t = %x) -> (tensor<64xi32>) {
    %j = arith.addi %i, %c1 : index
    %a = tensor.extract %t[%i] : tensor<64xi32>
    %b = tensor.extract %t[%j] : tensor<64xi32>
    %half = tensor.insert %b into %t[%i] : tensor<64xi32>
    %new = tensor.insert %a into %half[%j] : tensor<64xi32>
    scf.yield %new : tensor<64xi32>
  }
  return %r : tensor<64xi32>
}
func.func @swap_pairs.refuted.reads_what_it_wrote(%x: tensor<64xi32>) -> tensor<64xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %step = arith.constant 1 : index
  %end = arith.constant 64 : index
  %r = scf.for %i = %c0 to %end step %step iter_args(%t = %x) -> (tensor<64xi32>) {
    %j = affine.apply affine_map<(i) -> (i + 1 - (i mod 2) * 2)>(%i)
    %a = tensor.extract %t[%j] : tensor<64xi32>
    %new = tensor.insert %a into %t[%i] : tensor<64xi32>
    scf.yield %new : tensor<64xi32>
  }
  return %r : tensor<64xi32>
}

// A store at an index that is read from a tensor.
func.func @scatter(%values: memref<?xi32>, %at: memref<?xi32>, %table: memref<8xi32>) {
  iree_linalg_ext.scatter dimension_map = [0] unique_indices(false)
      ins(%values, %at : memref<?xi32>, memref<?xi32>) outs(%table : memref<8xi32>) {
  ^bb0(%new: i32, %old: i32):
    %r = arith.addi %new, %old : i32
    iree_linalg_ext.yield %r : i32
  }
  return
}
func.func @scatter.proved(%values: memref<?xi32>, %at: memref<?xi32>, %table: memref<8xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %values, %c0 : memref<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    %new = memref.load %values[%i] : memref<?xi32>
    %number = memref.load %at[%i] : memref<?xi32>
    %j = arith.index_cast %number : i32 to index
    %old = memref.load %table[%j] : memref<8xi32>
    %r = arith.addi %new, %old : i32
    memref.store %r, %table[%j] : memref<8xi32>
  }
  return
}
func.func @scatter.refuted.adds_to_first(%values: memref<?xi32>, %at: memref<?xi32>, %table: memref<8xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %values, %c0 : memref<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    %new = memref.load %values[%i] : memref<?xi32>
    %number = memref.load %at[%i] : memref<?xi32>
    %j = arith.index_cast %number : i32 to index
    %old = memref.load %table[%c0] : memref<8xi32>
    %r = arith.addi %new, %old : i32
    memref.store %r, %table[%j] : memref<8xi32>
  }
  return
}

// An integer that is summed n times is n times itself.
func.func @centred(%x: tensor<?xi32>, %zero_point: i32) -> i32 {
  %start = arith.constant dense<0> : tensor<i32>
  %s = linalg.reduce ins(%x : tensor<?xi32>) outs(%start : tensor<i32>) dimensions = [0]
    (%e: i32, %sum: i32) {
      %d = arith.subi %e, %zero_point : i32
      %r = arith.addi %sum, %d : i32
      linalg.yield %r : i32
    }
  %total = tensor.extract %s[] : tensor<i32>
  return %total : i32
}
func.func @centred.proved(%x: tensor<?xi32>, %zero_point: i32) -> i32 {
  %start = arith.constant dense<0> : tensor<i32>
  %s = linalg.reduce ins(%x : tensor<?xi32>) outs(%start : tensor<i32>) dimensions = [0]
    (%e: i32, %sum: i32) {
      %r = arith.addi %sum, %e : i32
      linalg.yield %r : i32
    }
  %total = tensor.extract %s[] : tensor<i32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = tensor.dim %x, %c0 : tensor<?xi32>
  %n = arith.maxsi %size, %c0 : index
  %count = arith.index_cast %n : index to i32
  %all = arith.muli %zero_point, %count : i32
  %result = arith.subi %total, %all : i32
  return %result : i32
}
func.func @centred.refuted.counts_one_at_least(%x: tensor<?xi32>, %zero_point: i32) -> i32 {
  %start = arith.constant dense<0> : tensor<i32>
  %s = linalg.reduce ins(%x : tensor<?xi32>) outs(%start : tensor<i32>) dimensions = [0]
    (%e: i32, %sum: i32) {
      %r = arith.addi %sum, %e : i32
      linalg.yield %r : i32
    }
  %total = tensor.extract %s[] : tensor<i32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = tensor.dim %x, %c0 : tensor<?xi32>
  %n = arith.maxsi %size, %c1 : index
  %count = arith.index_cast %n : index to i32
  %all = arith.muli %zero_point, %count : i32
  %result = arith.subi %total, %all : i32
  return %result : i32
}

// A row that is stored element by element, at a place that is read from a buffer.
func.func @placed(%table: memref<?x?xi32>, %rows: memref<?xi32>, %new: memref<?x?xi32>) {
  iree_linalg_ext.scatter dimension_map = [0] unique_indices(false)
      ins(%new, %rows : memref<?x?xi32>, memref<?xi32>) outs(%table : memref<?x?xi32>) {
  ^bb0(%a: i32, %b: i32):
    iree_linalg_ext.yield %a : i32
  }
  return
}
func.func @placed.proved(%table: memref<?x?xi32>, %rows: memref<?xi32>, %new: memref<?x?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = memref.dim %new, %c0 : memref<?x?xi32>
  %width = memref.dim %new, %c1 : memref<?x?xi32>
  scf.for %i = %c0 to %count step %c1 {
    scf.for %j = %c0 to %width step %c1 {
      %e = memref.load %new[%i, %j] : memref<?x?xi32>
      %r = memref.load %rows[%i] : memref<?xi32>
      %row = arith.index_cast %r : i32 to index
      memref.store %e, %table[%row, %j] : memref<?x?xi32>
    }
  }
  return
}
func.func @placed.refuted.backwards(%table: memref<?x?xi32>, %rows: memref<?xi32>, %new: memref<?x?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = memref.dim %new, %c0 : memref<?x?xi32>
  %width = memref.dim %new, %c1 : memref<?x?xi32>
  scf.for %i = %c0 to %count step %c1 {
    %back = affine.apply affine_map<(i)[n] -> (n - 1 - i)>(%i)[%count]
    scf.for %j = %c0 to %width step %c1 {
      %e = memref.load %new[%back, %j] : memref<?x?xi32>
      %r = memref.load %rows[%back] : memref<?xi32>
      %row = arith.index_cast %r : i32 to index
      memref.store %e, %table[%row, %j] : memref<?x?xi32>
    }
  }
  return
}

// Where no lane is set, the index does not matter.
func.func @maybe_stored(%a: memref<8xi32>, %i: index, %is_wanted: i1, %v: vector<2xi32>) {
  %mask = vector.broadcast %is_wanted : i1 to vector<2xi1>
  vector.maskedstore %a[%i], %mask, %v : memref<8xi32>, vector<2xi1>, vector<2xi32>
  return
}
func.func @maybe_stored.tested(%a: memref<8xi32>, %i: index, %is_wanted: i1, %v: vector<2xi32>) {
  %mask = vector.broadcast %is_wanted : i1 to vector<2xi1>
  %poison = ub.poison : index
  %at = arith.select %is_wanted, %i, %poison : index
  vector.maskedstore %a[%at], %mask, %v : memref<8xi32>, vector<2xi1>, vector<2xi32>
  return
}
func.func @maybe_stored.refuted(%a: memref<8xi32>, %i: index, %is_wanted: i1, %v: vector<2xi32>) {
  %mask = vector.broadcast %is_wanted : i1 to vector<2xi1>
  %poison = ub.poison : index
  %at = arith.select %is_wanted, %poison, %i : index
  vector.maskedstore %a[%at], %mask, %v : memref<8xi32>, vector<2xi1>, vector<2xi32>
  return
}
