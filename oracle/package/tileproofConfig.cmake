# Defines the shared libraries tileproof::oracle, ::prove, ::harness and ::kernels, the same with
# _static, the command tileproof::tileproof, and tileproof_add_gate().
include("${CMAKE_CURRENT_LIST_DIR}/tileproofTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/tileproofGate.cmake")
