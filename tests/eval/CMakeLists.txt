foreach(name bounds bulk whole)
  tileproof_test(${name} SOURCES ${name}_test.c LIBRARIES tileproof::oracle PkgConfig::MPFR)
endforeach()
