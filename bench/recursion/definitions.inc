// Included once for each meaning of RECURSIVE.

RECURSIVE Int fib(Int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

RECURSIVE Int choose(Int n, Int k) { return k == 0 || k == n ? 1 : choose(n - 1, k - 1) + choose(n - 1, k); }

RECURSIVE Int notched(Int n);
RECURSIVE Int whole(Int n) { return n < 2 ? 1 - n : whole(n - 2) + notched(n - 1) + notched(n - 1); }
RECURSIVE Int notched(Int n) { return n < 2 ? n : whole(n - 1) + notched(n - 2); }

RECURSIVE Int place(Int full, Int cols, Int left, Int right, Int open) {
  if (cols == full) return 1;
  if (open == 0) return 0;
  const Int square = open & -open;
  const Int next_cols = cols | square;
  const Int next_left = (left | square) << 1;
  const Int next_right = (right | square) >> 1;
  return place(full, next_cols, next_left, next_right, full ^ (full & (next_cols | next_left | next_right))) +
         place(full, cols, left, right, open - square);
}

Int queens(Int n) {
  const Int full = (Int{1} << n) - 1;
  return place(full, 0, 0, 0, full);
}

RECURSIVE Int tak(Int x, Int y, Int z) {
  return y < x ? tak(tak(x - 1, y, z), tak(y - 1, z, x), tak(z - 1, x, y)) : z;
}

RECURSIVE Int ackermann(Int m, Int n) {
  if (m == 0) return n + 1;
  return n == 0 ? ackermann(m - 1, 1) : ackermann(m - 1, ackermann(m, n - 1));
}

constexpr Recursions kAll{fib, choose, whole, queens, tak, ackermann};
