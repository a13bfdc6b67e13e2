#include <random>
#include <set>

#include "rewriter/syntax/lexer.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "workspace/editing/colouring.hpp"
#include "workspace/editing/later_errors.hpp"
#include "workspace/editing/meaning.hpp"
#include "workspace/editing/spec_outline.hpp"
#include "workspace/editing/stored_text.hpp"
#include "workspace/specs.hpp"

namespace tiezip {
namespace {

std::string parts_in(TextRole role, const std::string& line) {
  std::string parts;
  for (const ColouredRange& range : colour_spec_line(line)) {
    if (range.role == role) parts += line.substr(range.begin, range.end - range.begin) + ';';
  }
  return parts;
}

const std::string kSpec = R"(import "permutations.pwl"
twice [x]     = [x + x]
twice (p | q) = v | twice q
  where v = twice p
hide rev = rev + 1
again op p = op (first p) (last p)
theorem mirrored p : rev (twice p) = twice (rev p)
proof
  using rev_rev
example twice [1, 2] = [2, 5]
)";

}  // namespace

TEST_CASE("each faulty declaration gets its error, and none that only depends on one") {
  const auto faulty_lines = [](const std::string& text) {
    std::set<std::size_t> lines;
    try {
      SpecLoader(library_folder()).load("spec.pwl", text);
    } catch (const Error& first) {
      Budget budget;
      lines.insert(first.location()->line);
      for (const Error& error : later_errors("spec.pwl", text, first, budget))
        lines.insert(error.location()->line);
    }
    return lines;
  };
  CHECK(faulty_lines(R"(f [x] = [x]
f (p | q) = v ++ v
  where v = f p
g p = f p
theorem t p : g p = p
proof
  induct p
example 1 + true = 2
example [1, 2, 3] = 1
h [x] = [x]
h (p | q) = v | v
where v = h p
fine p = inv p
k p = fien p)") == std::set<std::size_t>{2, 8, 9, 12, 14});
  CHECK(faulty_lines("import \"nowhere.pwl\"\nf p = g p") == std::set<std::size_t>{1});
  CHECK(faulty_lines("# a note\nf p = g p") == std::set<std::size_t>{1, 2});
}

TEST_CASE("a line is coloured as the lexer reads it, also past a fault", "[editing]") {
  const std::string line = "f (p ⋈ q) = if π₀ 1.5e3 # then i64 x | q -- a | b";
  CHECK(parts_in(TextRole::Declared, line) == "f;");
  CHECK(parts_in(TextRole::Constructor, line) == "⋈;|;");
  CHECK(parts_in(TextRole::Keyword, line) == "if;then;");
  CHECK(parts_in(TextRole::Builtin, line) == "π₀;");
  CHECK(parts_in(TextRole::Literal, line) == "1.5e3;");
  CHECK(parts_in(TextRole::Type, line) == "i64;");
  CHECK(parts_in(TextRole::Comment, line) == "-- a | b;");
  CHECK(parts_in(TextRole::Comment, "import \"a--b.pwl\"").empty());
  CHECK(parts_in(TextRole::Keyword, "  induct on p by zip") == "induct;on;by;zip;");
  CHECK(parts_in(TextRole::Keyword, "split on = mod4 on").empty());
}

TEST_CASE("each abbreviation gives a symbol of the language", "[editing]") {
  for (const SymbolAbbreviation& each : symbol_abbreviations()) {
    CHECK(tokenise(Source("", std::string(each.symbol))).at(0).text == each.plain);
    CHECK(std::ranges::count_if(symbol_abbreviations(), [&](const SymbolAbbreviation& other) {
            return other.typed.starts_with(each.typed);
          }) == 1);
  }
}

TEST_CASE("saving keeps the bytes of all that was not edited", "[editing]") {
  const std::string stored = "\xEF\xBB\xBF-- caf\xE9\r\na = 1\nb = 2\r\nc = 3";
  const std::string wide("\xFE\xFF\0x\0\r\0\n", 8);
  CHECK(editable_text(wide) == "x\n");
  CHECK(stored_text("x\né", wide) == wide + std::string("\0\xE9", 2));
  CHECK(editable_text(stored) == "-- caf\uFFFD\na = 1\nb = 2\nc = 3");
  CHECK(stored_text("new\n-- caf\uFFFD\na = 1\nb = 5\nc = 3\nd", stored) ==
        "\xEF\xBB\xBFnew\r\n-- caf\xE9\r\na = 1\nb = 5\r\nc = 3\r\nd");

  std::mt19937 random(1);
  const auto any_text = [&] {
    const std::array<std::string, 8> pieces{"a", "b", "\n", "\n", "\r", "\r\n", "\xFF", "\u2029"};
    std::string text;
    for (std::size_t i = random() % 12; i > 0; --i) text += pieces[random() % pieces.size()];
    return text;
  };
  for (int trial = 0; trial < 2000; ++trial) {
    const std::string before = any_text();
    const std::string edited = editable_text(any_text());
    REQUIRE(stored_text(editable_text(before), before) == before);
    REQUIRE(editable_text(stored_text(edited, before)) == edited);
  }
}

TEST_CASE("a name has its type, its level and its origin", "[editing]") {
  const auto spec = test::spec_from(kSpec);
  const auto at = [&](const std::string& text) { return meaning_at(*spec, kSpec.find(text)).value(); };
  CHECK(at("twice q").type == "[int]^n -> [int]^n");
  CHECK(at("twice q").origin->line == 2);
  CHECK(at("x + x").type == "int");
  CHECK(at("q\n  where").type == "[int]^n");
  CHECK(at("v | ").type == "[int]^n");
  CHECK(at("v | ").origin->line == 4);
  CHECK(at("rev + 1").origin->line == 5);
  CHECK(at("op (first").type == "a -> a -> b");
  CHECK(at("first p").type == "[a]^n -> a");
  CHECK_FALSE(at("first p").origin);
  CHECK(at("p) = twice").type == "[int]^n");
  CHECK(at("rev (twice").origin->file.ends_with("permutations.pwl"));
  CHECK(at("rev_rev").kind == "a theorem");
  CHECK(at("permutations").origin->line == 1);
  CHECK_FALSE(meaning_at(*spec, kSpec.find("+ 1")));
}

TEST_CASE("text that is in no file is outlined and verified claim by claim", "[editing]") {
  std::map<std::size_t, std::vector<ClaimResult>> found;
  VerifyRequest request{.loaded = test::spec_from(kSpec)};
  request.found = [&](const ClaimResult& result) { found[result.line].push_back(result); };
  verify(request);
  const std::vector<OutlineEntry> entries = outline_entries(*request.loaded);
  REQUIRE(entries.size() == 5);
  CHECK(entries[0].last_line == 4);
  CHECK(entries[3].text == "theorem mirrored p : rev (twice p) = twice (rev p)");
  CHECK(entries[4].title == "twice [1, 2] = [2, 5]");
  CHECK(weakest_verdict(found[entries[0].line]) == Verdict::Proved);
  CHECK_FALSE(weakest_verdict(found[entries[1].line]));
  CHECK(weakest_verdict(found[entries[3].line]) == Verdict::Proved);
  CHECK(weakest_verdict(found[entries[4].line]) == Verdict::Refuted);
}

}  // namespace tiezip
