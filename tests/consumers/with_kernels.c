#include <stdio.h>
#include <tileproof/kernels.h>

int main(void) {
  const float a[2][3] = {{1, 2, 3}, {4, 5, 6}}, b[3][2] = {{1, 2}, {3, 4}, {5, 6}};
  float c[2][2] = {{0}};
  const tp_strided lhs = tp_strided_matrix(a, TP_F32, 2, 3, 3, 1),
                   rhs = tp_strided_matrix(b, TP_F32, 3, 2, 2, 1),
                   out = tp_strided_matrix(c, TP_F32, 2, 2, 2, 1);
  tp_launch launch = TP_LAUNCH_INIT;
  if (tp_matmul(&lhs, &rhs, &out, TP_STORE_OVERWRITE, &launch) != TP_OK) {
    puts(launch.problem);
    return 1;
  }
  printf("%g %g %g %g, by %s\n", c[0][0], c[0][1], c[1][0], c[1][1], launch.ran);
  return 0;
}
