#include <stdio.h>

#include "fft.h"
#include "totals.h"

int main(void) {
  double signal[16][2] = {{0}};
  for (int i = 0; i < 16; ++i) signal[i][0] = i;
  void* plan = fft_create(1);
  if (!plan) return 1;
  fft_run(plan, signal[0], signal[0]);
  fft_destroy(plan);
  printf("%.6f %+.6fi\n", signal[1][0], signal[1][1]);

  int64_t sums[4] = {4, 1, 3, 7};
  plan = totals_create(1);
  if (!plan) return 1;
  totals_run(plan, sums, sums);
  totals_destroy(plan);
  printf("%d %d %d %d\n", (int)sums[0], (int)sums[1], (int)sums[2], (int)sums[3]);
}
