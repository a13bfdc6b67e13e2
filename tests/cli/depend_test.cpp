#include <random>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "exec/native/races.hpp"
#include "rewriter/base/error.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

namespace tiezip::test {
namespace {

Outcome depend(const std::string& text) {
  const TempFolder folder;
  return run_tiezip({"depend", folder.write("nests.loop", text), "--json"});
}

// Such as "j:split i:no", for a loop that is parallel by splitting and one that is not parallel.
std::string summary(const Outcome& outcome) {
  INFO(outcome.err);
  REQUIRE(outcome.exit != 2);
  const auto report = nlohmann::json::parse(outcome.out);
  std::vector<std::string> words;
  for (const auto& loop : report["loops"]) {
    const std::string verdict = loop["parallel"].is_null() ? "?"
                                : loop["parallel"] == true ? loop.value("decided_by", "")
                                                           : "no";
    words.push_back(loop.value("variable", "") + ":" + verdict);
  }
  return fmt::to_string(fmt::join(words, " "));
}

// for j = 0 to rows; for i = slope*j + low to high; a[write] = a[read], for 1 <= s <= 3.
struct RandomNest {
  using Subscript = std::array<long, 5>;  // times j, s*j, i, s and 1
  long rows, slope, low, high;
  std::array<Subscript, 2> subscripts;

  explicit RandomNest(std::mt19937& random) {
    const auto pick = [&](std::initializer_list<long> values) {
      return values.begin()[random() % values.size()];
    };
    rows = pick({0, 2, 3, 5}), slope = pick({0, 0, 0, 1}), low = pick({-2, 0, 0, 1}),
    high = pick({1, 2, 4, 6});
    subscripts[0] = {pick({0, 1, 5, 7, 10, -12}), pick({0, 0, 0, 1, 8}), pick({0, 1, 1, -1, 2, 3}), 0, 0};
    subscripts[1] = subscripts[0];
    subscripts[1][pick({0, 2, 3, 3})] += pick({0, 0, 1, -1, 2});
    subscripts[1][4] = pick({0, 1, -3, 5, 7, 100});
  }

  std::string text() const {
    const auto index = [](const Subscript& k) {
      return fmt::format("{}*j + {}*s*j + {}*i + {}*s + {}", k[0], k[1], k[2], k[3], k[4]);
    };
    return fmt::format("for j = 0 to {}\n  for i = {}*j + {} to {}\n    a[{}] = a[{}]\n", rows, slope, low,
                       high, index(subscripts[0]), index(subscripts[1]));
  }

  long place(bool writes, long s, long j, long i) const {
    const Subscript& k = subscripts[writes ? 0 : 1];
    return k[0] * j + k[1] * s * j + k[2] * i + k[3] * s + k[4];
  }

  bool has_collision(bool of_outer) const {
    std::vector<std::pair<long, long>> iterations;
    for (long j = 0; j <= rows; ++j) {
      for (long i = slope * j + low; i <= high; ++i) iterations.emplace_back(j, i);
    }
    for (long s = 1; s <= 3; ++s) {
      for (const auto& [j, i] : iterations) {
        for (const auto& [k, l] : iterations) {
          if (of_outer ? j == k : j != k || i == l) continue;
          if (place(true, s, j, i) == place(true, s, k, l) || place(true, s, j, i) == place(false, s, k, l))
            return true;
        }
      }
    }
    return false;
  }
};

}  // namespace

TEST_CASE("depend answers as the sample's comments do", "[depend]") {
  const Outcome outcome = run_tiezip({"depend", source_path("tests/specs/loops.loop"), "--json"});
  CHECK(outcome.exit == 0);
  CHECK(summary(outcome) == "j:split i:split j:split i:split i:gcd j:no i:gcd");
}

TEST_CASE("each test decides what the cheaper ones cannot", "[depend]") {
  CHECK(summary(depend("for i = 0 to 9\n a[i] = a[i + 10]")) == "i:banerjee");
  CHECK(summary(depend("for i = 0 to 9\n a[i] = a[i + 9]")) == "i:no");
  CHECK(summary(depend("for j = 0 to 2\n for i = 0 to 99\n  a[5*j + 3*i] = 0")) == "j:split i:gcd");
  CHECK(summary(depend("for j = 0 to 3\n for i = 0 to 99\n  a[5*j + 3*i] = 0")) == "j:no i:gcd");
  CHECK(summary(depend("for i = 0 to 7\n a[3*i % 8] = 0")) == "i:z3");
  CHECK(summary(depend("symbol n\nfor i = 0 to n\n for j = 0 to i - 1\n  a[i, j] = a[j][i]")) ==
        "i:z3 j:banerjee");
  CHECK(summary(depend("symbol s\nfor i = 0 to 9\n a[s*i] = 0")) == "i:no");
  CHECK(summary(depend("symbol s > 0\nfor i = 0 to 9\n a[s*i] = 0")) == "i:split");
  CHECK(summary(depend("for i = 0 to 9\n t += 0.5 * sqrt(a[i])")) == "i:no");
}

TEST_CASE("a subscript that depends on the data decides nothing", "[depend]") {
  const Outcome outcome = depend("for i = 0 to 9\n a[b[i]] = i\nfor k = 0 to 9\n c[k] = d[b[k]]");
  CHECK(summary(outcome) == "i:? k:gcd");
  CHECK(outcome.exit == 3);
}

TEST_CASE("depend agrees with brute force, and its witnesses collide", "[depend]") {
  std::mt19937 random(6);
  std::vector<RandomNest> nests;
  std::string text = "symbol s >= 1, s <= 3\n";
  while (nests.size() < 120) text += nests.emplace_back(random).text();
  const auto report = nlohmann::json::parse(depend(text).out);
  std::map<std::string, int> deciders;
  for (std::size_t i = 0; i < 2 * nests.size(); ++i) {
    const RandomNest& nest = nests[i / 2];
    const auto& loop = report["loops"].at(i);
    CAPTURE(nest.text(), loop);
    REQUIRE(loop["parallel"] == !nest.has_collision(i % 2 == 0));
    ++deciders[loop["decided_by"]];
    if (loop["parallel"] == true) continue;
    const auto& witness = loop["witness"];
    const auto place = [&](const char* iteration, int reference) {
      return nest.place(witness["references"][reference]["writes"], witness["symbols"]["s"],
                        witness[iteration]["j"], witness[iteration]["i"]);
    };
    CHECK(place("first", 0) == place("second", 1));
    CHECK(witness["first"][loop.value("variable", "")] < witness["second"][loop.value("variable", "")]);
  }
  CHECK(deciders.size() == 4);
}

TEST_CASE("a loop file reads the same however it was saved", "[depend]") {
  CHECK(summary(depend("\xEF\xBB\xBF"
                       "for i = 0 to 9\r\n\r\n\ta[2*i] =\xC2\xA0"
                       "a[2*i + 1] \r\n")) == "i:gcd");
}

TEST_CASE("a faulty loop file gets a message with its place", "[depend]") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"for i = 0 to n\n a[i] = 0", ":1:14: error: `n` is neither a symbol"},
      {"for i = 0 to 9\na[i] = 0", ":1:1: error: this loop has no body"},
      {"for i = 0 to 9\n   a[i] = 0\n  b[i] = 0", ":3:3: error: this line's indentation"},
      {"for i = 0 to 9\n a[i] = a[i, 0]", "number of subscripts"},
      {"symbol s >= 3, m >= s, m <= 2\nfor i = 0 to 9\n a[0] = i", "no values of the symbols"},
      {"for i = 0 to 9\n i = 0", "cannot be assigned"},
      {"for i = 0 to 9\n a[2i] = 0", "a product needs its `*`"},
      {"for i = 0 to 9\n a[i / 2] = 0", "write `//`"},
      {"for i = 0 to 9\n a[" + std::string(100000, '(') + "i] = 0", "nests deeper"},
  }));
  const Outcome outcome = depend(text);
  CHECK(outcome.exit == 2);
  CHECK_CONTAINS(outcome.err, message);
}

TEST_CASE("footprints that overlap are refused", "[depend]") {
  const auto check = [](long stride, long shift) {
    native::require_race_free({4, 2}, {{0, true, 0, {stride, 1024}, {{8, 1}, {2, 512}}},
                                       {0, false, shift + 7, {stride, 1024}, {{8, -1}}},
                                       {1, false, 0, {0, 0}, {{64, 1}}}});
  };
  CHECK_NOTHROW(check(8, 0));
  CHECK_NOTHROW(check(16, 8));
  CHECK_THROWS_AS(check(7, 0), ClaimFailed);
  CHECK_THROWS_AS(check(8, 1), ClaimFailed);
}

}  // namespace tiezip::test
