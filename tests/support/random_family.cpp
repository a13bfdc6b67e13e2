#include "tests/support/random_family.hpp"

#include <random>
#include <vector>

#include <fmt/core.h>

namespace tiezip::test {
namespace {

using Choices = std::vector<std::string>;

class Generator {
 public:
  Generator(std::uint64_t seed, bool is_mixed) : random_(seed), is_mixed_(is_mixed) {}

  RandomFamily family() {
    atom_ = pick({"int", "int", "i64", "i32", "u8", "i16", "u64", "f32", "f64", "rat", "mod998244353"});
    is_pair_ = below(4) == 0;
    is_cross_ = below(2) == 0;
    members_ = (is_mixed_ ? 2 : 1) + below(3);
    for (std::size_t i = 0; i < members_; ++i) {
      if (is_mixed_) is_cross_ = i == 1 ? !is_cross_ : below(2) == 0;
      add_member("f" + std::to_string(i));
    }
    return {source_, "f0", element(), is_cross_};
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }
  std::string pick(const Choices& choices) { return choices[below(choices.size())]; }
  bool is_modular() const { return atom_.starts_with("mod"); }
  std::string element() const { return is_pair_ ? fmt::format("({0}, {0})", atom_) : atom_; }

  // An expression in x and y. Only types of a fixed size multiply them, so that exact numbers stay small.
  std::string scalar() {
    Choices choices{"x + y", "x - y", "y - x", "2 * x + y", "x + 1", "3 * y", "if x == y then x else y + 2"};
    if (!is_modular()) choices.insert(choices.end(), {"ge x y", "le x y"});
    if (is_modular() || atom_[0] == 'u') choices.emplace_back("x * y + 1");
    return pick(choices);
  }

  std::string positional() {
    Choices choices{"x + iota x", "y - iota y * x", "x + len x * y", "y + len (x | y)"};
    if (is_modular()) choices.insert(choices.end(), {"x + twiddles y * y", "roots x * x - y"});
    return pick(choices);
  }

  std::string adjuster(const std::string& name, const std::string& neutral) {
    const std::size_t kind = below(8);
    if (kind < 2) return neutral;
    if (kind == 2) return pick({"pi0", "pi1"});
    if (is_pair_) {
      const std::string first = scalar();
      source_ += fmt::format("{} (x, a) (b, y) = ({}, {})\n", name, first, pick({"a", "b", "a - b", "x"}));
    } else {
      source_ += fmt::format("{} x y = {}\n", name, kind == 3 ? positional() : scalar());
    }
    return name;
  }

  std::string callee() {
    const std::size_t kind = below(6);
    if (kind < 2) return kind == 0 ? "id" : "inv";
    return "f" + std::to_string(below(members_));
  }

  void add_member(const std::string& name) {
    const bool is_tie = below(2) == 0;
    const std::string split = is_tie ? "|" : "><";
    const std::string join = is_tie == is_cross_ ? "><" : "|";
    const std::string t = below(2) == 0 ? "id" : name + "_t";
    if (t != "id") source_ += t + (is_pair_ ? " (x, y) = (y, x + 1)\n" : " x = 3 * x + 1\n");
    const std::string g = adjuster(name + "_g", "pi0");
    const std::string h = adjuster(name + "_h", "pi1");
    const std::string k = adjuster(name + "_k", "pi0");
    const std::string j = adjuster(name + "_j", "pi1");
    std::string f0 = callee();
    std::string f1 = callee();
    if (is_mixed_ && name == "f0") (below(2) == 0 ? f0 : f1) = "f1";
    source_ += fmt::format("{0} : [{1}] -> [{1}]\n", name, element());
    if (below(2) == 0) {
      source_ += fmt::format("{} = {} ({}) {} {} {} {} {} {} {}\n\n", name, is_cross_ ? "CDF" : "HDF", split,
                             t, f0, f1, g, h, k, j);
      return;
    }
    source_ +=
        fmt::format("{0} [x] = [{1} x]\n{0} (p {2} q) = {3} v w {4} {5} v w\n", name, t, split, k, join, j);
    source_ += fmt::format("  where v = {} ({} p q); w = {} ({} p q)\n\n", f0, g, f1, h);
  }

  std::mt19937_64 random_;
  bool is_mixed_;
  std::string atom_;
  bool is_pair_ = false;
  bool is_cross_ = false;
  std::size_t members_ = 0;
  std::string source_;
};

}  // namespace

RandomFamily random_family(std::uint64_t seed) { return Generator(seed, false).family(); }

RandomFamily random_mixed_family(std::uint64_t seed) { return Generator(seed, true).family(); }

}  // namespace tiezip::test
