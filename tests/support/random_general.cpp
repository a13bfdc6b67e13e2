#include "tests/support/random_general.hpp"

#include <random>
#include <vector>

#include <fmt/core.h>

namespace tiezip::test {
namespace {

using Choices = std::vector<std::string>;

class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed) {}

  RandomGeneral spec() {
    type_ = pick({"i64", "i32", "u8", "u64", "f64", "mod998244353", "int"});
    stays_in_place_ = below(3) == 0;
    // T stands for the element type.
    std::string source = "import \"permutations.pwl\"\none : [T]^n -> [T]^n\none [x] = [3 * x + 1]\n";
    if (below(4) == 0) source += clause("one ((p J q) J (u J v))", "(L J L) J (L J L)");
    source += clause("one (p J q)", "L J L");
    source += "other : T -> [T]^n -> [T]^n\nother c [x] = [if x == c then x else x - c]\n";
    source += clause("other c (p J q)", "L J L");
    source += "of_two : [T]^n -> [T]^n -> [T]^n\nof_two [x] [y] = [x - 2 * y]\n";
    source += clause("of_two (p J q) (u J v)", "L J L");
    source += "scalar : [T]^n -> T\nscalar [x] = x + 2\n" + clause("scalar (p J q)", "first L - S");
    source += "longer : [T]^n -> [T]^(n+1)\nlonger [x] = [x, 1 - x]\n";
    source += clause("longer (p J q)", pick({"(L J L) J longer L", "longer L J (L J L)"}));
    source += "both : T -> [T]^n -> ([T]^n, T)\nboth c [x] = ([x + c], x)\n";
    source += clause("both c (p J q)", "(L J L, S)");
    source += "main : [T]^n -> [T]^n -> ([T]^n, T, [T]^(n+1))\n" + clause("main p q", "(one L, S, longer L)");
    for (std::size_t at = 0; (at = source.find('T', at)) != std::string::npos;) source.replace(at, 1, type_);
    return {source, type_};
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }
  std::string pick(const Choices& choices) { return choices[below(choices.size())]; }

  std::string clause(const std::string& head, const std::string& body) {
    lists_ = head.find('u') == std::string::npos ? Choices{"p", "q"} : Choices{"p", "q", "u", "v"};
    scalars_ = head.find(" c ") == std::string::npos ? Choices{"1", "5"} : Choices{"c", "c", "2"};
    calls_left_ = 3;
    const std::string patterns = expand(head, 0);
    const std::string first = expand(call(), 1);
    const std::string second = expand(pick({call(), "L"}), 1);
    lists_.insert(lists_.end(), {"a", "a", "b", "b"});
    if (stays_in_place_) lists_ = {"a", "b"};
    return fmt::format("{} = {}\n", patterns, expand(body, 2)) +
           fmt::format("  where a = {}; b = {}\n", first, second);
  }

  std::string call() {
    --calls_left_;
    if (stays_in_place_) return pick({"one L", "one L", "other S L"});
    return pick({"one L", "other S L", "of_two L L", "if C then one L else other S L", "fst (both S L)",
                 "zip_left (longer L)"});
  }

  std::string list(int depth) {
    if (depth <= 0 || below(5) == 0) return pick(lists_);
    if (stays_in_place_)
      return pick({"L + L", "L - 2 * L", "rev L", "rev L", "L + iota L", "inv L", "L + S"});
    if (calls_left_ > 0 && below(4) == 0) return call();
    return pick({"L + L", "L - S", "rev L", "inv L", "rr L", "L + iota L", "if C then L else L",
                 "if L == L then L else S", "tie_right (L >< L)",
                 type_.starts_with("mod") ? "twiddles L * L" : "ge L L"});
  }

  std::string scalar(int depth) {
    if (depth <= 0 || stays_in_place_) return pick(scalars_);
    if (calls_left_ > 0 && below(3) == 0) {
      --calls_left_;
      return pick({"scalar L", "snd (both S L)", "if C then scalar L else 1 + scalar L",
                   "if C then scalar L else if C then S else snd (both S L)"});
    }
    return pick({"first L", "last L", "len L", "S + S", "S - 1"});
  }

  // Fills in each L with a list, S with a scalar, C with a condition and J with a constructor.
  std::string expand(const std::string& form, int depth) {
    std::string text;
    for (const char letter : form) {
      switch (letter) {
        case 'L': text += "(" + expand(list(depth), depth - 1) + ")"; break;
        case 'S': text += "(" + expand(scalar(depth), depth - 1) + ")"; break;
        case 'C': text += expand(pick({"len p > 2", "u8 (first L) < 128", "u8 (last L) % 2 == 0"}), 0); break;
        case 'J': text += pick({"|", "><"}); break;
        default: text += letter;
      }
    }
    return text;
  }

  std::mt19937_64 random_;
  std::string type_;
  bool stays_in_place_ = false;
  Choices lists_;
  Choices scalars_;
  int calls_left_ = 0;
};

}  // namespace

RandomGeneral random_general(std::uint64_t seed) { return Generator(seed).spec(); }

}  // namespace tiezip::test
