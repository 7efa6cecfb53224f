foreach(name allocation threads)
  tileproof_test(${name} SOURCES ${name}_test.c workloads.c
    LIBRARIES tileproof::prove tileproof::kernels -pthread)
endforeach()
target_link_options(allocation_test PRIVATE LINKER:--wrap=malloc,--wrap=tp_alloc)

add_test(NAME outputs COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/outputs_test.py)
set_tests_properties(outputs PROPERTIES
  ENVIRONMENT "TILEPROOF=$<TARGET_FILE:tileproof>;MOCK_OPT=$<TARGET_FILE:mock-opt>")
