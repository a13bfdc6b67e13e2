#include "prover/blocks/calculation.hpp"

#include <fmt/format.h>

#include "prover/blocks/tidy.hpp"
#include "rewriter/terms/print.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

bool names(const ast::Line& line, std::string_view word) {
  return std::ranges::count(line.reasons, word, &ast::Word::text) > 0;
}

std::string listed(std::span<const ast::Word> words) {
  std::vector<std::string> texts;
  for (const ast::Word& word : words) texts.push_back(word.text);
  return fmt::format("{}", fmt::join(texts, ", "));
}

class Calculation {
 public:
  explicit Calculation(Task& task) : task_(task), store_(task.store()), kernel_(task.setting().kernel) {}

  void run(std::span<const ast::Line> lines) {
    const Term left = task_.goal().left;
    const Term right = task_.goal().right;
    Term current = term_of(lines[0]);
    const bool is_left = current == tidy(store_, left);
    if (!is_left && current != tidy(store_, right))
      task_.fail(lines[0].span, "a calculation starts from one side of the goal, but this is neither");
    tidy(store_, is_left ? left : right, &steps_);
    task_.listener().reached(current, is_left);
    for (const ast::Line& line : lines.subspan(1)) {
      task_.listener().line(line);
      const Term next = term_of(line);
      task_.listener().reached(next, is_left);
      task_.at(line.span, [&] { justify(line, current, next); });
      current = next;
    }
    inference::Calculate calculation{.left = std::move(steps_)};
    tidy(store_, is_left ? right : left, &calculation.right);
    if (!is_left) std::swap(calculation.left, calculation.right);
    task_.advance(std::move(calculation));
  }

 private:
  Term term_of(const ast::Line& line) {
    const Type type = task_.goal().left.type();
    Term term;
    task_.at(line.span, [&] { term = task_.term(line.term, type); });
    if (term.type() != type) {
      task_.fail(line.span, fmt::format("this line has the type {}, but the goal has {}",
                                        term.type().to_string(), type.to_string()));
    }
    return tidy(store_, term);
  }

  void justify(const ast::Line& line, Term from, Term to) {
    Reasons reasons = reasons_of(line, from, to);
    if (names(line, "solver") || names(line, "auto")) return prove_apart(line, reasons, from, to);
    // A law of an operator serves algebra only once it is a fact.
    if (reasons.algebra)
      std::ranges::for_each(reasons.warrants, [&](const Warrant& warrant) { task_.cite(warrant); });
    auto hops = find_hops(kernel_, task_.goal(), reasons, from, to, task_.setting().budget);
    if (!hops && !reasons.warrants.empty()) {
      for (const ast::Word& word : line.reasons) task_.carry_over(word.text, std::array{from, to});
      reasons = reasons_of(line, from, to);
      hops = find_hops(kernel_, task_.goal(), reasons, from, to, task_.setting().budget);
    }
    if (!hops)
      task_.fail(line.span, fmt::format("this step does not follow by {}", listed(line.reasons)), from, to);
    std::vector<Step> steps;
    for (const Hop& hop : *hops) {
      const std::string fact = hop.warrant ? prepare(hop, line.span) : "";
      for (const Step& step : hop.steps) {
        steps.push_back(step);
        if (step.reason == Reason::Fact) steps.back().rule = fact;
      }
    }
    kernel_.refine({task_.goal().variables, task_.goal().facts, from, to},
                   inference::Calculate{.left = steps});
    std::ranges::move(steps, std::back_inserter(steps_));
  }

  Reasons reasons_of(const ast::Line& line, Term from, Term to) const {
    Reasons reasons{.algebra = names(line, "algebra"),
                    .evaluation = names(line, "evaluation"),
                    .simplification = names(line, "simplification")};
    const std::vector<const Function*> functions = functions_of(std::array{from, to});
    for (const ast::Word& word : line.reasons) {
      const std::vector<Warrant> warrants = task_.warrants(word.text);
      reasons.warrants.insert(reasons.warrants.end(), warrants.begin(), warrants.end());
      if (word.text != "algebra") reasons.built_in.insert(word.text);
      constexpr std::array kMethods{"algebra",        "arithmetic", "backwards", "evaluation",
                                    "simplification", "solver",     "auto"};
      if (warrants.empty() && from != to && std::ranges::count(kAxiomNames, word.text) == 0 &&
          std::ranges::count(kMethods, word.text) == 0 &&
          std::ranges::count(functions, word.text, &Function::name) == 0) {
        task_.fail(
            word.span,
            fmt::format(
                "`{}` is no function of this step, no axiom, no fact and no earlier theorem that is proved",
                word.text),
            from, to);
      }
    }
    return reasons;
  }

  // Makes the hop's rule a fact without premises, and gives its name.
  std::string prepare(const Hop& hop, const Span& span) {
    const Rule& rule = hop.warrant->rule;
    task_.cite(*hop.warrant);
    // Citing the same theorem at another type hides this one, so that it needs a name of its own.
    if (rule.premises.empty() && task_.warrants(rule.name).size() == 1) return rule.name;
    std::string name = task_.fresh_name(rule.name + "'");
    for (Task& premise : task_.advance(inference::Use{rule.name, hop.bindings, name}))
      premise.search_briefly(span);
    if (!task_.goal().fact(name)->premises.empty())
      task_.fail(span,
                 fmt::format("this step leaves a variable of `{}` open; give it with `use`", rule.name));
    return name;
  }

  void prove_apart(const ast::Line& line, const Reasons& reasons, Term from, Term to) {
    const std::string name = task_.fresh_name(fmt::format("line{}", line.span.line()));
    Task step = task_.advance(inference::Have{{.name = name, .left = from, .right = to}})[0];
    std::vector<std::string> facts;
    for (const Warrant& warrant : reasons.warrants) {
      step.cite(warrant);
      facts.push_back(warrant.rule.name);
    }
    step.at(line.span, [&] {
      if (names(line, "auto")) return step.search(line.span);
      step.solve(facts);
    });
    steps_.push_back({.reason = Reason::Fact, .rule = name, .from = from, .to = to});
  }

  Task& task_;
  TermStore& store_;
  ProofKernel& kernel_;
  std::vector<Step> steps_;
};

}  // namespace

void calculate(Task& task, std::span<const ast::Line> lines) { Calculation(task).run(lines); }

}  // namespace tiezip
