/* A stand-in for a compiler: prints the file that its first argument names. */
#include <stdio.h>

int main(int argc, char **argv) {
  FILE *file = argc > 1 ? fopen(argv[1], "r") : NULL;
  if (!file) return 1;
  for (int c; (c = getc(file)) != EOF;) putchar(c);
  return fclose(file);
}
