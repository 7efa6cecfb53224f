tileproof_test(kernel_arguments SOURCES arguments_test.c adapter.c LIBRARIES tileproof::kernels)
tileproof_test(kernel_values SOURCES values_test.c adapter.c
  LIBRARIES tileproof::kernels tileproof::oracle)
tileproof_test(kernel_sweep SOURCES sweep_test.c adapter.c
  LIBRARIES tileproof::kernels tileproof::oracle)
add_subdirectory(paths)
set_tests_properties(kernel_values PROPERTIES
  ENVIRONMENT LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp)
