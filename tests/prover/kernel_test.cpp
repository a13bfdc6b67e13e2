#include "prover/kernel/kernel.hpp"

#include "prover/search/prove.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "rewriter/terms/traversal.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

using namespace tiezip;
using namespace tiezip::inference;

namespace {

// One theorem about the permutations, true or not.
struct Claim {
  explicit Claim(const std::string& theorem)
      : spec(test::spec_from("import \"permutations.pwl\"\ntheorem t " + theorem + "\n")) {}

  std::shared_ptr<const Spec> spec;
  TermStore store;
  Budget budget;
  ProofKernel kernel{store, budget};
  Specialiser specialiser{*spec, store, Purpose::Proving};
  Statement statement = specialiser.statement(spec->file.claims.back());
  Rule rule = claims_of(store, statement).front();
  Goal goal = kernel.goal_of(rule);

  bool accepts(const Proof& proof) {
    try {
      kernel.certify("t", {rule}, {proof});
      return true;
    } catch (const Rejected&) {
      return false;
    }
  }
  bool by_algebra() { return accepts({Calculate{{{.from = goal.left, .to = goal.right}}}}); }
  bool by_solver() {
    Solver solver;
    for (const Rule& fact : goal.facts) solver.facts.push_back(fact.name);
    return accepts({solver});
  }
  std::optional<Theorem> search() { return prove(store, statement, {}, {}, budget).theorem; }
};

Calculate by_fact(const Goal& goal, const std::string& name) {
  return {{{Reason::Fact, name, Direction::Forward, {}, goal.left, goal.right}}};
}

// A function on lists of int, whose clauses are made by hand.
struct Handmade {
  TermStore store;
  Budget budget;
  Type list = Type::list(Base::Int, Level::of_variable(0));
  Function& f =
      store.add_function({.name = "f", .spelling = {.text = "f"}, .parameters = {list}, .result = list});
  Term p = store.variable("p", list);
  Term q = store.variable("q", list);
  Term one = store.single(store.variable("x", Base::Int));
  Term tie = store.join(Constructor::Tie, p, q);
  Term zip = store.join(Constructor::Zip, p, q);

  bool is_admitted(std::vector<Clause> clauses) {
    f.clauses = std::move(clauses);
    const Term call = store.call(f, {p});
    try {
      ProofKernel(store, budget).certify("t", {general_rule("t", call, call)}, {{Calculate{}}});
      return true;
    } catch (const Rejected&) {
      return false;
    }
  }
};

}  // namespace

TEST_CASE("the kernel admits definitions itself") {
  Handmade h;
  const Clause base{{h.one}, h.one};
  const Term swapped = h.store.join(Constructor::Tie, h.store.call(h.f, {h.q}), h.p);
  CHECK(h.is_admitted({base, {{h.tie}, swapped}}));
  CHECK_FALSE(h.is_admitted({base, {{h.tie}, swapped}, {{h.zip}, h.zip}}));
  CHECK_FALSE(h.is_admitted({{{h.tie}, swapped}}));
  CHECK_FALSE(h.is_admitted({base, {{h.tie}, h.store.apply(Op::Negate, {h.store.call(h.f, {h.zip})})}}));
  CHECK_FALSE(h.is_admitted(
      {base, {{h.store.join(Constructor::Tie, h.p, h.p)}, h.store.join(Constructor::Tie, h.p, h.p)}}));
  CHECK_FALSE(h.is_admitted({{{h.p}, h.q}}));
  CHECK_FALSE(h.is_admitted({base, {{h.tie}, h.p}}));
}

TEST_CASE("a list is not one generic element") {
  CHECK(Claim("(p q : [int]) : le p q + ge p q = p + q").by_solver());
  CHECK(Claim("(p : [int]) : p >= 0 => first p + last p >= 0").by_solver());
  CHECK_FALSE(Claim("(p : [int]) : first p = last p").by_solver());
  CHECK_FALSE(Claim("(p : [int]) : first p >= 0 => p >= 0").by_solver());
  CHECK_FALSE(Claim("(p q : [int]) : rev p >= q => p >= q").by_solver());

  Claim signs("(p : [int]) : p >= 0 || p < 0");
  CHECK_THROWS_AS(signs.kernel.refine(signs.goal, Cases{signs.goal.left[0], "case"}), Rejected);

  Claim lifted("f (p : [int]) : (forall x, f x = x) => f p = p");
  CHECK(lifted.accepts({by_fact(lifted.goal, "H1")}));
  Claim conditional("f (p : [int]) : (forall x, x > 0 => f x = x) => f p = p");
  CHECK_FALSE(conditional.accepts({by_fact(conditional.goal, "H1")}));
}

TEST_CASE("the laws of the roots of unity are listed, and kept from types that lack them") {
  const auto theorem = Claim("(p : [complex]) : twiddles p * twiddles p = roots p").search();
  REQUIRE(theorem);
  CHECK(theorem->foundations().laws.contains("complex has a root of unity of each order 2^n"));
  CHECK(Claim("(p : [mod17]) : twiddles p / twiddles p * p = p").by_algebra());
  CHECK_FALSE(Claim("(p : [c128]) : twiddles p * twiddles p = roots p").by_algebra());
  // Z3 knows that mod3 has no square root of -1, and the axioms would give it one.
  CHECK_FALSE(Claim("(p : [mod3]) : twiddles p + p = p + twiddles p").by_solver());
}

TEST_CASE("a proof about roots modulo a prime may assume no law, however deep in its premises") {
  Claim claim("(p : [mod3]) : (forall (x : mod3), x ^ 3 = x) => twiddles p * p = p * twiddles p");
  const auto implies_false = [&](const Rule& premise) {
    return Rule{.name = "H1",
                .premises = {premise},
                .left = claim.store.boolean(false),
                .right = claim.store.boolean(true)};
  };
  CHECK_FALSE(claim.by_algebra());
  claim.rule.premises = {implies_false(implies_false(claim.rule.premises[0]))};
  CHECK_FALSE(claim.by_algebra());
  claim.rule.premises.clear();
  CHECK(claim.by_algebra());
}

TEST_CASE("twiddles, roots and iota are lists, which do not pass a permutation") {
  const std::string list = GENERATE("twiddles", "roots", "iota");
  Claim claim("(p : [complex]) : rev (" + list + " p * p) = " + list + " p * rev p");
  CHECK_FALSE(claim.by_algebra());
  CHECK_FALSE(claim.search());

  const Term c = claim.store.variable("c", Base::Complex);
  const Substitution scalar{{claim.goal.right[0], c}};
  const Rule law = general_rule("law", substitute(claim.store, claim.goal.left, scalar),
                                substitute(claim.store, claim.goal.right, scalar));
  CHECK(is_instance(law, law.left, law.right));
  CHECK_FALSE(is_instance(law, claim.goal.left, claim.goal.right));
}

TEST_CASE("the hypothesis holds one level down, and nowhere else") {
  Claim claim("p : rev p = p");
  const Goal step = claim.kernel.refine(claim.goal, Induction{0, {}, "IH"}).back();
  CHECK_THROWS_AS(claim.kernel.refine(step, by_fact(step, "IH")), Rejected);
  const Bindings same_level{.terms = {{claim.goal.right, step.right}}, .levels = {{0, step.right.level()}}};
  CHECK_THROWS_AS(claim.kernel.refine(step, Use{"IH", same_level, "again"}), Rejected);
  CHECK_THROWS_AS(claim.kernel.refine(step, Use{"IH", {.terms = same_level.terms}, "again"}), Rejected);

  const Term half = claim.store.half(Constructor::Tie, 0, step.right);
  CHECK(claim.kernel.refine(step, Use{"IH", {.terms = {{claim.goal.right, half}}}, "half"}).size() == 1);
}

TEST_CASE("a hypothesis about the list is a premise of the induction hypothesis") {
  Claim claim("(p : [int]) : first p > 0 => last p > 0");
  const Goal step = claim.kernel.refine(claim.goal, Induction{0, {}, "IH"}).back();
  CHECK(step.fact("IH")->premises.size() == 1);
  CHECK_FALSE(claim.search());
}

TEST_CASE("n + 1 does not match a level that may be 0") {
  Claim claim("(p : [int]) : len p = 2 * len p");
  CHECK_THROWS_AS(
      claim.kernel.refine(claim.goal, Split{claim.rule.variables[0], Constructor::Tie, {"u", "v"}}),
      Rejected);
  CHECK_THROWS_AS(claim.kernel.refine(claim.goal, Split{claim.rule.variables[0], Constructor::Tie, {"x"}}),
                  Rejected);
  CHECK_FALSE(claim.accepts(
      {Calculate{{{Reason::Axiom, "len", Direction::Forward, {}, claim.goal.left, claim.goal.right}}}}));
}

TEST_CASE("variables are not confused") {
  Claim claim("(p q : [int]) : rev (p | q) = p | q");
  const Goal base = claim.kernel.refine(claim.goal, Induction{}).front();
  CHECK_THROWS_AS(claim.kernel.refine(base, Split{base.variables[0], Constructor::Tie, {"q"}}), Rejected);

  // A lemma that binds x may not use what is assumed of the fixed x.
  Claim positive("(x : int) : x > 0 => x > 0");
  const Rule for_all{.name = "all",
                     .variables = positive.goal.variables,
                     .left = positive.goal.left,
                     .right = positive.goal.right};
  CHECK(positive.kernel.refine(positive.goal, Have{for_all}).front().facts.empty());
}

TEST_CASE("each type has only its own laws") {
  CHECK(Claim("(x y z : i8) : (x + y) * z = z * y + x * z").by_algebra());
  CHECK(Claim("(x : u8) : 128 * x + 128 * x = 0").by_algebra());
  CHECK(Claim("(x : int) : x < x + 1").by_solver());
  CHECK(Claim("(p : [rat]) : len p * p / len p = p").by_algebra());
  const std::string falsehood =
      GENERATE("(x y z : f64) : x + (y + z) = (x + y) + z", "(x : f64) : x - x = 0", "(x : f32) : x == x",
               "(x y : f64) : ge x y = ge y x", "(x : i8) : x < x + 1", "(x : rat) : x / x = 1",
               "(x : complex) : x / x = 1", "(p : [mod2]) : len p * p / len p = p",
               "(x y : int) : 2 ^ (x + y) = 2 ^ x * 2 ^ y", "(x : int) : x // 2 * 2 = x",
               "op x y z : op x (op y z) = op (op x y) z", "op x y : associative op => op x y = op y x",
               "op x y : commutative op => op x (op x y) = op (op x x) y");
  INFO(falsehood);
  CHECK_FALSE(Claim(falsehood).by_algebra());
  CHECK_FALSE(Claim(falsehood).by_solver());
}

TEST_CASE("contradictory hypotheses stay in the theorem") {
  Claim absurd("(x : int) : x > 0, x < 0 => x = 7");
  const auto theorem = absurd.search();
  REQUIRE(theorem);
  const Rule& claim = theorem->claims().front();
  CHECK(claim.premises.size() == 2);
  CHECK_THROWS_AS(absurd.kernel.certify("bare", {general_rule("bare", claim.left, claim.right)},
                                        {{Cite{*theorem}, {{by_fact(absurd.goal, "t")}}}}),
                  Rejected);
}

TEST_CASE("small tests prove nothing") {
  CHECK_FALSE(Claim(": ls . ls . ls . ls . ls . ls = id").search());
  CHECK(Claim("p : len p <= 8 => ls (ls (ls (ls (ls (ls p))))) = p").search());
  CHECK_FALSE(Claim("p : len p <= 16 => ls (ls (ls (ls (ls (ls p))))) = p").search());
}

TEST_CASE("a proof with a piece cut out is rejected") {
  Claim claim(": inv . rev = rev . inv");
  const auto theorem = claim.search();
  REQUIRE(theorem);
  CHECK(theorem->foundations().definitions.contains("rev"));
  CHECK(theorem->foundations().axioms.contains("L3"));
  Proof proof = theorem->proofs().front();
  REQUIRE(claim.accepts(proof));
  for (std::vector<Proof*> pending{&proof}; !pending.empty();) {
    Proof& node = *pending.back();
    pending.pop_back();
    const Proof whole = node;
    node = {Calculate{}};
    CHECK_FALSE(claim.accepts(proof));
    node = whole;
    for (Proof& subproof : node.subproofs) pending.push_back(&subproof);
  }
}
