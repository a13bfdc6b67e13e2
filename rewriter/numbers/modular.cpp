#include "rewriter/numbers/modular.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <set>

#include <fmt/core.h>

#include "rewriter/base/error.hpp"

namespace tiezip {
namespace {

// Pollard's rho method, for an odd composite.
std::uint64_t find_divisor(std::uint64_t composite) {
  for (std::uint64_t increment = 1;; ++increment) {
    const auto next = [&](Residue x) { return x * x + Residue{increment, composite}; };
    Residue slow{increment + 1, composite};
    Residue fast = slow;
    std::uint64_t divisor = 1;
    while (divisor == 1) {
      slow = next(slow);
      fast = next(next(fast));
      divisor = std::gcd((slow - fast).value, composite);
    }
    if (divisor != composite) return divisor;
  }
}

void collect_prime_factors(std::uint64_t number, std::set<std::uint64_t>& primes) {
  for (std::uint64_t small = 2; small < 100; ++small) {
    for (; number % small == 0; number /= small) primes.insert(small);
  }
  if (number == 1) return;
  if (Integer(number).is_prime()) {
    primes.insert(number);
    return;
  }
  const std::uint64_t divisor = find_divisor(number);
  collect_prime_factors(divisor, primes);
  collect_prime_factors(number / divisor, primes);
}

Residue least_primitive_root(std::uint64_t prime) {
  std::set<std::uint64_t> factors;
  collect_prime_factors(prime - 1, factors);
  Residue candidate{1, prime};
  const auto falls_short = [&](std::uint64_t factor) {
    return candidate.raised_to((prime - 1) / factor).value == 1;
  };
  while (std::ranges::any_of(factors, falls_short)) ++candidate.value;
  return candidate;
}

}  // namespace

Residue Residue::raised_to(std::uint64_t exponent) const {
  Residue result{1, modulus};
  for (Residue square = *this; exponent != 0; exponent /= 2, square = square * square) {
    if (exponent % 2 == 1) result = result * square;
  }
  return result;
}

Residue root_of_unity(std::uint64_t prime, int order_level) {
  const int highest = std::countr_zero(prime - 1);
  if (order_level > highest) {
    throw Error(
        fmt::format("mod{} has no root of unity of order {}: the longest length it can transform is {}",
                    prime, std::uint64_t{1} << order_level, std::uint64_t{1} << highest),
        "use a shorter list, or a prime P with more factors of two in P - 1, such as 998244353");
  }
  thread_local std::map<std::uint64_t, Residue> generators;
  if (!generators.contains(prime)) generators[prime] = least_primitive_root(prime);
  return generators[prime].raised_to((prime - 1) >> order_level);
}

}  // namespace tiezip
