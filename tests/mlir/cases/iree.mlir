#encoding = #iree_encoding.encoding<operand_index = 0, op_type = matmul,
    element_types = [i32, i32, i32], iteration_sizes = [?, 4, 2]>

util.global private @weights {inlining_policy = #util.inline.never}
    = dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi32>
"util.global"() <{initial_value = 7 : i32, sym_name = "seven", type = i32}> : () -> ()

util.func private @rows() -> tensor<?x2xi32> {
  %0 = util.global.load immutable @weights : tensor<3x2xi32>
  %1 = tensor.cast %0 : tensor<3x2xi32> to tensor<?x2xi32>
  util.return %1 : tensor<?x2xi32>
}

util.func private @through_wrappers(%n: index) -> tensor<?x2xi32> {
  %t = util.call @rows() : () -> tensor<?x2xi32>
  %0 = iree_tensor_ext.compute_barrier.start %t : tensor<?x2xi32>{%n} -> tensor<?x2xi32>
  %1 = iree_encoding.set_encoding %0 encoding_dims{%n} : tensor<?x2xi32> -> tensor<?x2xi32, #encoding>
  %2 = flow.dispatch.region[%n] -> (tensor<?x2xi32>{%n}) {
    %a = arith.addi %1, %1 : tensor<?x2xi32, #encoding>
    %b = iree_encoding.unset_encoding %a encoding_dims{%n}
        : tensor<?x2xi32, #encoding> -> tensor<?x2xi32>{%n}
    flow.return %b : tensor<?x2xi32>
  } count(%w: index) -> (index, index, index) {
    flow.return %w, %w, %w : index, index, index
  }
  %3 = util.optimization_barrier %2 : tensor<?x2xi32>
  %4 = flow.tensor.clone %3 : tensor<?x2xi32>{%n}
  util.return %4 : tensor<?x2xi32>
}

// gives: 3x2: 2 4 6 8 10 12
util.func public @wrappers() -> tensor<?x2xi32> {
  %c3 = arith.constant 3 : index
  %0 = util.call @through_wrappers(%c3) : (index) -> tensor<?x2xi32>
  util.return %0 : tensor<?x2xi32>
}

// undefined: said to have size 2, but has size 3
util.func public @wrong_size() -> tensor<?x2xi32> {
  %c2 = arith.constant 2 : index
  %0 = util.call @through_wrappers(%c2) : (index) -> tensor<?x2xi32>
  util.return %0 : tensor<?x2xi32>
}

// gives: 2x2: 1 2 3 4
util.func public @an_export_may_leave_out_the_last_rows() -> !hal.buffer_view {
  %c2 = arith.constant 2 : index
  %t = util.call @rows() : () -> tensor<?x2xi32>
  %0 = hal.tensor.export %t "output" : tensor<?x2xi32>{%c2} -> !hal.buffer_view
  util.return %0 : !hal.buffer_view
}

// undefined: said to have size 4, but has size 3
util.func public @but_may_not_add_any() -> !hal.buffer_view {
  %c4 = arith.constant 4 : index
  %t = util.call @rows() : () -> tensor<?x2xi32>
  %0 = hal.tensor.export %t : tensor<?x2xi32>{%c4} -> !hal.buffer_view
  util.return %0 : !hal.buffer_view
}

// gives: 2x3: 1 2 3 4 5 6 | 1x2: 3 4 | 3x2: 1 2 3 7 5 6 | 1: ?
util.func public @flow(%done: !hal.fence)
    -> (tensor<2x?xi32>, tensor<1x2xi32>, tensor<?x2xi32>, tensor<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %x = util.global.load @seven : i32
  %t = util.call @rows() : () -> tensor<?x2xi32>
  %0 = flow.tensor.reshape %t : tensor<?x2xi32>{%c3} -> tensor<2x?xi32>{%c3}
  %1 = flow.tensor.slice %t[%c1, %c0 for %c1, %c2] : tensor<?x2xi32>{%c3} -> tensor<1x2xi32>
  %u = flow.tensor.splat %x : tensor<?x1xi32>{%c1}
  %2 = flow.tensor.update %u, %t[%c1, %c1] : tensor<?x1xi32>{%c1} -> %t as tensor<?x2xi32>{%c3}
  %e = flow.tensor.empty : tensor<?xi32>{%c1}
  %3 = hal.tensor.barrier join(%e : tensor<?xi32>) => %done : !hal.fence
  util.return %0, %1, %2, %3 : tensor<2x?xi32>, tensor<1x2xi32>, tensor<?x2xi32>, tensor<?xi32>
}

// undefined: not contiguous
util.func public @a_column_is_no_run_of_bytes() -> tensor<3x1xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %t = util.call @rows() : () -> tensor<?x2xi32>
  %0 = flow.tensor.slice %t[%c0, %c0 for %c3, %c1] : tensor<?x2xi32>{%c3} -> tensor<3x1xi32>
  util.return %0 : tensor<3x1xi32>
}
