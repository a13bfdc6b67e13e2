#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

namespace tiezip::test {
namespace {

using Catch::Matchers::Contains;

Outcome derive(const std::string& subject, const std::string& steps = "10000") {
  return run_tiezip({"derive", source_path("tests/specs/coral.fp"), subject, "--max-steps", steps});
}

}  // namespace

TEST_CASE("derive rewrites an FP function, and names each law", "[fp_algebra]") {
  CHECK(derive("(aa f):(aa sub1):id").out ==
        "  (aa f):(aa sub1):id\n"
        "= (aa f):(aa -:[id, '1']):id  -- definition of sub1\n"
        "= (aa f):(aa -:[id, '1'])  -- id-before\n"
        "= (aa f:-:[id, '1'])  -- aa-fusion\n");
  CHECK_THAT(derive("ip:'<<1, 2>, <3, 4>>'").out, Contains("= '11'  -- evaluation\n"));
  CHECK_THAT(derive("fact").out, Contains("*:[fact:-:[id, '1'], id])  -- definition of sub1\n"));
}

TEST_CASE("derive takes an FP equation from its left side to its right, or says why not", "[fp_algebra]") {
  const Outcome loop = derive("final = (not:null:tl -> final:tl; 1)");
  CHECK(loop.exit == 0);
  CHECK_THAT(loop.out, Contains("-- while\n") &&
                           Contains("= (not:null:tl -> final:tl; 1)  -- definition of final, backwards\n"));
  const Outcome open = derive("1:[f, g] = f");
  CHECK(open.exit == 3);
  CHECK(open.out == "  1:[f, g]\n? f  -- not shown\n");
  CHECK_THAT(open.err, Contains("`select` does not apply"));
  const Outcome wrong = derive("1:[id, tl] = id");
  CHECK(wrong.exit == 1);
  CHECK_THAT(wrong.err, Contains("on 0 the left side gives ⊥, and the right 0"));
  CHECK(derive("'1':(while '*t*'; id) = '1'").exit == 3);
}

TEST_CASE("derive does not expand FP's conditions past its steps", "[fp_algebra]") {
  std::string chain = "f";
  for (int i = 0; i < 25; ++i) chain += ":(p -> g; h)";
  CHECK(derive(chain + ":id = " + chain).out == "  " + chain + ":id\n= " + chain + "  -- id-before\n");
}

TEST_CASE("derive refuses a bad FP function, and a long calculation", "[fp_algebra]") {
  CHECK_THAT(derive("f = g = h").err, Contains("1:7") && Contains("the end of the equation"));
  CHECK(derive("f:(").exit == 2);
  CHECK_THAT(derive("mm", "1").err, Contains("more than 1 steps"));
}

}  // namespace tiezip::test
