tileproof_test(base SOURCES base_test.c LIBRARIES tileproof::oracle)
tileproof_test(formats SOURCES formats_test.c LIBRARIES tileproof::oracle PkgConfig::MPFR)
tileproof_test(npy SOURCES npy_test.c LIBRARIES tileproof::oracle)
