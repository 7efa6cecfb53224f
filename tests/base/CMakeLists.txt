tileproof_test(base SOURCES base_test.c LIBRARIES tileproof::oracle)
