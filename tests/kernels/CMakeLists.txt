tileproof_test(kernel_arguments SOURCES arguments_test.c adapter.c LIBRARIES tileproof::kernels)
tileproof_test(kernel_values SOURCES values_test.c adapter.c
  LIBRARIES tileproof::kernels tileproof::oracle)
tileproof_test(kernel_sweep SOURCES sweep_test.c adapter.c
  LIBRARIES tileproof::kernels tileproof::oracle)
add_subdirectory(paths)
