/* Calls four exports, on the columns in the folder that its first argument names. */
#define _POSIX_C_SOURCE 200809L
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fft.h"
#include "product.h"
#include "sums.h"
#include "survey.h"

enum { kLong = 1 << 14, kShort = 32 };

static const char *folder;

static FILE *open_column(const char *name, const char *mode) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE *file = fopen(path, mode);
  if (!file) exit(1);
  return file;
}

/* It is aligned for one item, and for nothing wider. */
static void *room(size_t item, size_t count) { return (char *)malloc(item * (count + 1)) + item; }

static void *load(const char *name, size_t item, size_t count) {
  FILE *file = open_column(name, "rb");
  void *items = room(item, count);
  if (fread(items, item, count, file) != count) exit(1);
  fclose(file);
  return items;
}

static void save(const char *name, const void *items, size_t item, size_t count) {
  FILE *file = open_column(name, "wb");
  fwrite(items, item, count, file);
  fclose(file);
}

static void call_fft(int in_place) {
  double *in = load("fft.in0", sizeof(double), 2 * kLong);
  double *out = in_place ? in : room(sizeof(double), 2 * kLong);
  void *plan = fft_create(2);
  fft_run(plan, in, out);
  fft_destroy(plan);
  save("fft.out0", out, sizeof(double), 2 * kLong);
}

/* The parent's threads are asleep by the time of the fork. The child has none of them. */
static void call_fft_in_child(int runs) {
  double *in = load("fft.in0", sizeof(double), 2 * kLong);
  double *out = room(sizeof(double), 2 * kLong), *again = room(sizeof(double), 2 * kLong);
  void *plan = fft_create(2);
  fft_run(plan, in, out);
  poll(NULL, 0, 20);
  if (fork() == 0) {
    alarm(60);
    if (runs) fft_run(plan, in, again);
    fft_destroy(plan);
    _exit(runs && memcmp(out, again, sizeof(double) * 2 * kLong) != 0);
  }
  int status = 1;
  wait(&status);
  if (status != 0) exit(1);
  fft_destroy(plan);
}

static void call_product(int in_place) {
  uint32_t *first = load("product.in0", 4, kShort);
  uint32_t *second = load("product.in1", 4, kShort);
  uint32_t *out = in_place ? second : room(4, kShort);
  void *plan = product_create(0);
  product_run(plan, first, second, out);
  product_destroy(plan);
  save("product.out0", out, 4, kShort);
}

static void call_survey(int in_place) {
  uint8_t *keys = load("survey.in0", 1, kShort);
  double *weights = load("survey.in1", sizeof(double), kShort);
  uint8_t *flags = load("survey.in2", 1, kShort);
  survey_tuple0 pairs[kShort], other_pairs[kShort];
  for (int i = 0; i < kShort; ++i) pairs[i] = (survey_tuple0){keys[i], weights[i]};
  survey_tuple0 *new_pairs = in_place ? pairs : other_pairs;
  uint8_t *new_flags = in_place ? flags : room(1, kShort);
  double total = 0;
  void *plan = survey_create(1);
  survey_run(plan, pairs, flags, new_pairs, new_flags, &total);
  survey_destroy(plan);
  for (int i = 0; i < kShort; ++i) {
    keys[i] = new_pairs[i].f0;
    weights[i] = new_pairs[i].f1;
  }
  save("survey.out0", keys, 1, kShort);
  save("survey.out1", weights, sizeof(double), kShort);
  save("survey.out2", new_flags, 1, kShort);
  save("survey.out3", &total, sizeof total, 1);
}

static void call_sums(int aborts) {
  int64_t list[4] = {4, 1, 3, 7};
  void *plan = lf_0_create(1);
  lf_0_run(plan, list, list);
  for (int i = 0; i < 4; ++i) printf("%d ", (int)list[i]);
  list[0] = INT64_MAX;
  if (aborts) lf_0_run(plan, list, list);
  puts(lf_0_try_run(plan, list, list));
  lf_0_destroy(plan);
}

int main(int argc, char **argv) {
  if (argc != 3) return 1;
  folder = argv[1];
  const int in_place = strcmp(argv[2], "in place") == 0;
  call_fft(in_place);
  call_fft_in_child(in_place);
  call_product(in_place);
  call_survey(in_place);
  call_sums(strcmp(argv[2], "overflow") == 0);
  return 0;
}
