#include "bench/recursion/peers.hpp"

namespace tiezip::bench {
namespace {

using Int = Recursions::Int;

namespace optimised {
#define RECURSIVE
#include "bench/recursion/definitions.inc"
#undef RECURSIVE
}  // namespace optimised

namespace literal {
#ifdef __clang__
#define RECURSIVE __attribute__((noinline))
#else
#define RECURSIVE __attribute__((noipa))
#endif
#include "bench/recursion/definitions.inc"  // NOLINT(readability-duplicate-include)
}  // namespace literal

}  // namespace

Recursions optimised_recursions() { return optimised::kAll; }
Recursions literal_recursions() { return literal::kAll; }

}  // namespace tiezip::bench
