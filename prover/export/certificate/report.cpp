#include "prover/export/certificate/report.hpp"

#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "prover/export/certificate/format.hpp"
#include "prover/export/size_limit.hpp"
#include "prover/export/term_text.hpp"
#include "prover/kernel/binding.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip::certificate {
namespace {

// The text of such a number is rounded, or drops the sign of a zero.
bool is_inexact(Term constant) {
  return constant.type().is_in(kComplexFloats) ||
         (constant.type() == Base::Complex && !constant.value().as<Cyclotomic>().rational_parts());
}

// A number, a length or a position is an int unless its type stands before it.
std::string with_type(Term term) {
  const Type element = term.type().element();
  if (is_blank(term)) return "<any " + term.type().to_string() + ">";
  if (element.is_in({Base::Bool, Base::Int})) return "";
  if (term.is(Kind::Constant)) {
    const std::string text =
        is_inexact(term) ? encode_atom(term.value(), element).dump() : to_source(term.value(), element);
    return fmt::format("({} : {})", text, element.to_string());
  }
  if (!term.is(Kind::Len) && !term.is(Kind::Iota)) return "";
  return fmt::format("({} <any {}> : {})", term.is(Kind::Len) ? "len" : "iota", term[0].type().to_string(),
                     term.is(Kind::Len) ? element.to_string() : term.type().to_string());
}

std::string typed(Term variable) {
  return fmt::format("({} : {})", variable.name(), variable.type().to_string());
}

class Report {
 public:
  explicit Report(TermStore& store) : store_(store) {}

  std::string on(std::span<const Theorem> theorems) {
    for (const Theorem& theorem : theorems) {
      put(0, "checked " + theorem.name());
      std::vector<Term> sides;
      for (const Rule& claim : theorem.claims()) {
        put_rule(claim, 1, "");
        std::ranges::copy(terms_of(claim), std::back_inserter(sides));
      }
      const std::vector<const Function*> functions = functions_of(sides);
      if (!functions.empty()) put(0, "with the functions");
      for (const Function* function : functions) put_function(*function);
      put_foundations(theorem.foundations());
    }
    return std::move(text_);
  }

 private:
  void put(std::size_t depth, const std::string& line) {
    text_ += std::string(2 * depth, ' ') + line + "\n";
    require_export_size(text_.size());
  }

  void put_wheres(const TextWithWheres& shared, std::size_t depth) {
    for (const auto& [name, text] : shared.wheres) put(depth + 1, fmt::format("where {} = {}", name, text));
  }

  void put_rule(const Rule& rule, std::size_t depth, std::string lead) {
    if (rule.is_quantified()) {
      std::vector<std::string> bound;
      for (const int level : rule.levels)
        bound.push_back("(level " + Level::of_variable(level).to_string() + ")");
      std::ranges::transform(rule.variables, std::back_inserter(bound), typed);
      put(depth++, fmt::format("{}for all {}:", std::exchange(lead, ""), fmt::join(bound, " ")));
    } else if (!rule.premises.empty() && !lead.empty()) {
      put(depth++, std::exchange(lead, "") + "it holds that");
    }
    for (const Rule& premise : rule.premises)
      put_rule(premise, depth, &premise == rule.premises.data() ? "given that " : "and that ");
    if (!rule.premises.empty()) lead = "it follows that ";
    const TextWithWheres left = shared_text(rule.left, {}, options_);
    const TextWithWheres right =
        is_truth(rule.right) ? TextWithWheres() : shared_text(rule.right, {}, options_);
    if (left.wheres.empty() && right.wheres.empty())
      return put(depth, lead + left.text + (right.text.empty() ? "" : " = " + right.text));
    put(depth, lead + left.text);
    put_wheres(left, depth);
    if (!right.text.empty()) put(depth, "= " + right.text);
    put_wheres(right, depth);
  }

  void put_function(const Function& function) {
    put(1, fmt::format("{} : {}{}", to_source(function, {}), signature_of(function),
                       function.is_opaque ? ", any such function" : ""));
    for (const Clause& clause : function.clauses) {
      const TextWithWheres body = shared_text(clause.body, {}, options_);
      const bool mentions_levels = std::ranges::any_of(
          subterms(clause.body), [](Term term) { return with_type(term).find('<') != std::string::npos; });
      // The levels of its lists are a clause's condition.
      const auto with_level = [&](Term term) {
        const bool is_plain = !term.level().is_constant() && term.level().offset == 0 && !mentions_levels;
        return term.is(Kind::Variable) && term.type().is_list() && !is_plain ? typed(term) : "";
      };
      put(1,
          full_text(store_.call(function, clause.patterns), {.abbreviate = with_level}) + " = " + body.text);
      put_wheres(body, 1);
    }
  }

  void put_foundations(const Foundations& foundations) {
    put(0, "resting on");
    put(1, fmt::format("the kernel's rules{}{}", foundations.axioms.empty() ? "" : ", and the axioms ",
                       fmt::join(foundations.axioms, ", ")));
    if (!foundations.lemmas.empty())
      put(1, fmt::format("lemmas, also checked: {}", fmt::join(foundations.lemmas, ", ")));
    for (const std::string& law : foundations.laws) put(1, "the law: " + law);
    for (const std::string& fact : foundations.solver_facts) put(1, "Z3, for: " + fact);
    if (foundations.uses_evaluation) put(1, "the evaluator");
  }

  TermStore& store_;
  PrintOptions options_{.abbreviate = with_type};
  std::string text_;
};

}  // namespace

std::string report_on(TermStore& store, std::span<const Theorem> theorems) {
  return Report(store).on(theorems);
}

}  // namespace tiezip::certificate
