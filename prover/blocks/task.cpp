#include "prover/blocks/task.hpp"

#include <utility>

#include <fmt/format.h>

#include "prover/blocks/tidy.hpp"
#include "prover/kernel/binding.hpp"
#include "prover/kernel/scalar_view.hpp"
#include "prover/search/transport.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

bool is_same_rule(const Rule& a, const Rule& b) {
  return a.left == b.left && a.right == b.right && a.variables == b.variables && a.levels == b.levels &&
         std::ranges::equal(a.premises, b.premises, is_same_rule);
}

// The functions and element types of some terms, which tell one version of a theorem from another.
using Traits = std::set<std::variant<const Function*, Type>>;

Traits traits_of(std::span<const Term> terms) {
  Traits traits;
  for (const Function* function : functions_of(terms)) traits.insert(function);
  for (const Term term : subterms(terms)) traits.insert(term.type().element());
  return traits;
}

}  // namespace

std::vector<Task> Task::branch(Inference inference) {
  std::vector<Goal> goals = setting_->kernel.refine(goal_, inference);
  *proof_ = {std::move(inference), std::vector<Proof>(goals.size())};
  std::vector<Task> tasks;
  for (Proof& proof : std::exchange(proof_, nullptr)->subproofs)
    tasks.emplace_back(*setting_, std::move(goals[tasks.size()]), proof).hints = hints;
  return tasks;
}

std::vector<Task> Task::hand_over() {
  std::vector<Task> copy{*this};
  proof_ = nullptr;
  return copy;
}

std::vector<Task> Task::advance(Inference inference) {
  std::vector<Task> tasks = branch(std::move(inference));
  if (!tasks.empty()) {
    *this = std::move(tasks.back());
    tasks.pop_back();
  }
  return tasks;
}

void Task::tidy_up() {
  inference::Calculate calculation;
  const Term left = tidy(store(), goal_.left, &calculation.left);
  const Term right = tidy(store(), goal_.right, &calculation.right);
  if (left == right || left != goal_.left || right != goal_.right) advance(std::move(calculation));
}

void Task::tidy_up(const std::string& fact, bool drops_lengths) {
  const Rule* const known = goal_.fact(fact);
  if (!known || !known->premises.empty()) return;
  const FreeNames needed = free_names(tidy(store(), known->left), tidy(store(), known->right));
  Rule restated = *known;
  Bindings blanks;
  std::erase_if(restated.variables, [&](Term variable) {
    if (!drops_lengths || !variable.type().is_list() || needed.variables.contains(variable)) return false;
    blanks.terms.emplace_back(variable, blank(store(), variable.type()));
    return true;
  });
  const Step by_fact{.reason = Reason::Fact,
                     .rule = fact,
                     .from = instantiate(store(), known->left, blanks),
                     .to = instantiate(store(), known->right, blanks)};
  inference::Calculate steps;
  restated.left = tidy(store(), by_fact.from, &steps.left);
  restated.right = tidy(store(), by_fact.to, &steps.right);
  if (is_same_rule(restated, *known)) return;
  steps = {reversed(steps.left), reversed(steps.right)};
  steps.left.push_back(by_fact);
  advance(inference::Have{std::move(restated)})[0].branch(std::move(steps));
}

void Task::solve(const std::vector<std::string>& facts) {
  if (tidy_up(); is_done()) return;
  for (const std::string& fact : facts) {
    tidy_up(fact, true);
    const Rule* const known = goal_.fact(fact);
    if (!known || !has_scalar_view(*known))
      throw Rejected(fmt::format("the solver needs an instance of `{}`, which `use` gives", fact));
  }
  try {
    branch(inference::Solver{facts});
  } catch (const Rejected&) {
    throw Rejected("the solver does not show this" +
                   (facts.empty() ? "" : fmt::format(" from {}", fmt::join(facts, ", "))));
  }
}

void Task::search(const Span& span) {
  ProofSearch found = find_proof(setting_->kernel, goal_, setting_->lemmas, hints, setting_->budget);
  if (!found.proof) throw BlockFailure{span.line(), std::move(found.stuck)};
  *std::exchange(proof_, nullptr) = std::move(*found.proof);
}

void Task::search_briefly(const Span& span) {
  hints.induction = false;
  search(span);
}

std::vector<Warrant> Task::warrants(const std::string& name) const {
  std::vector<Warrant> found;
  for (const Theorem& lemma : setting_->lemmas) {
    for (const Rule& claim : lemma.claims()) {
      if (lemma.name() == name || claim.name == name) found.push_back({claim, lemma});
    }
  }
  if (found.size() > 1) {
    const Traits own = traits_of(std::array{goal_.left, goal_.right});
    std::multimap<std::ptrdiff_t, Warrant, std::greater<>> by_nearness;
    for (Warrant& warrant : std::exchange(found, {})) {
      const auto shared = std::ranges::count_if(traits_of(terms_of(warrant.rule)),
                                                [&](const auto& trait) { return own.contains(trait); });
      by_nearness.emplace(shared, std::move(warrant));
    }
    for (auto& [shared, warrant] : by_nearness) found.push_back(std::move(warrant));
  }
  const Rule* const fact = goal_.fact(name);
  if (fact &&
      std::ranges::none_of(found, [&](const Warrant& warrant) { return is_same_rule(*fact, warrant.rule); }))
    found.insert(found.begin(), {*fact});
  return found;
}

std::vector<Warrant> Task::warrants(const ast::Word& name) const {
  std::vector<Warrant> found = warrants(name.text);
  if (found.empty())
    fail(name.span, fmt::format("`{}` is no fact here, and no earlier theorem that is proved", name.text));
  return found;
}

void Task::carry_over(const std::string& lemma, std::span<const Term> terms) {
  std::vector<Theorem>& lemmas = setting_->lemmas;
  const auto general = std::ranges::find(lemmas, lemma, &Theorem::name);
  if (general == lemmas.end()) return;
  for (const Theorem& version : instances_for(store(), *general, terms, setting_->budget)) {
    const auto is_it = [&](const Theorem& known) {
      return is_same_rule(known.claims()[0], version.claims()[0]);
    };
    // No other block can cite it by the theorem's name, so a derived one must spell it out.
    if (std::ranges::none_of(lemmas, is_it))
      lemmas.push_back(setting_->kernel.certify(lemma + kInstanceSuffix, version.claims(), version.proofs()));
  }
}

void Task::cite(const Warrant& warrant) {
  const Rule* const fact = goal_.fact(warrant.rule.name);
  if (warrant.theorem && !(fact && is_same_rule(*fact, warrant.rule)))
    advance(inference::Cite{*warrant.theorem});
}

std::string Task::fresh_name(const std::string& stem) const {
  std::string name = stem;
  for (int number = 1; goal_.fact(name); ++number) name = stem + std::to_string(number);
  return name;
}

Term Task::variable(const ast::Word& name) const {
  const auto found = std::ranges::find(goal_.variables, name.text, &Term::name);
  if (found == goal_.variables.end())
    fail(name.span, fmt::format("`{}` is no variable of this goal", name.text));
  return *found;
}

Context Task::context() const {
  Context context{goal_.variables, setting_->statement.functions};
  for (const auto* variables : {&goal_.variables, &setting_->statement.variables})
    std::ranges::transform(*variables, std::back_inserter(context.types), &Term::type);
  for (const Function* function : context.functions) {
    context.types.push_back(function->result);
    std::ranges::copy(function->parameters, std::back_inserter(context.types));
  }
  return context;
}

Term Task::term(const ast::Expr& expr, Type like) const {
  const Term term = setting_->specialiser.term(expr, context(), like);
  return term.type().is_scalar() ? fill_to(store(), term, like) : term;
}

void Task::fail(const Span& span, const std::string& reason) const {
  fail(span, reason, goal_.left, goal_.right);
}

void Task::fail(const Span& span, const std::string& reason, Term left, Term right) const {
  throw BlockFailure{span.line(), {{goal_.variables, goal_.facts, left, right}, reason}};
}

void Task::at(const Span& span, const std::function<void()>& work) const {
  try {
    work();
  } catch (const Rejected& fault) {
    fail(span, fault.what());
  } catch (const Error& error) {
    fail(span, error.remedy().empty() ? error.what() : fmt::format("{} ({})", error.what(), error.remedy()));
  }
}

}  // namespace tiezip
