tileproof_test(pairs SOURCES pairs_test.c LIBRARIES tileproof::prove)
tileproof_test(verdicts SOURCES verdicts_test.c LIBRARIES tileproof::prove)
