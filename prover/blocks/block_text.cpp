#include "prover/blocks/block_text.hpp"

#include <fmt/format.h>

#include "prover/blocks/tidy.hpp"
#include "prover/kernel/binding.hpp"
#include "rewriter/terms/print.hpp"

namespace tiezip {
namespace {

using outline::Branch;

// The reasons of a calculation stand in one column, unless a term is longer than this.
constexpr std::size_t kWidestAligned = 72;
constexpr std::size_t kLongestStuckTerm = 1000;

std::string listed(std::span<const std::string> items) { return fmt::format("{}", fmt::join(items, ", ")); }

std::string text_of(std::span<const outline::Setting> settings) {
  std::vector<std::string> items;
  for (const auto& [variable, value] : settings) {
    const std::string text = to_source(value);
    items.push_back(text == variable.name() ? text : variable.name() + " = " + text);
  }
  return listed(items);
}

std::string text_of(std::span<const Term> variables) {
  std::vector<std::string> names;
  std::ranges::transform(variables, std::back_inserter(names), &Term::name);
  return listed(names);
}

// Writes a claim among the variables of a goal, whose lists name the levels that it does not bind.
class ClaimWriter {
 public:
  explicit ClaimWriter(std::span<const Term> context, PrintOptions options = {})
      : context_(context), options_(std::move(options)) {}

  std::string binders(const Rule& rule) {
    bound_.insert(rule.levels.begin(), rule.levels.end());
    std::string text;
    for (std::size_t i = 0; i < rule.variables.size(); ++i) {
      const Type type = rule.variables[i].type();
      text += i > 0 && rule.variables[i - 1].type() == type ? " " : " (";
      text += rule.variables[i].name();
      if (i + 1 == rule.variables.size() || rule.variables[i + 1].type() != type)
        text += " : " + text_of(type) + ")";
    }
    return text;
  }

  std::string body(const Rule& rule) const {
    std::vector<std::string> premises;
    for (const Rule& premise : rule.premises) premises.push_back(ClaimWriter(*this).premise(premise));
    const Term value = rule.right.is(Kind::Fill) ? rule.right[0] : rule.right;
    const bool is_truth = value.is(Kind::Constant) && value.type() == Base::Bool && value.value().as<bool>();
    return (premises.empty() ? "" : listed(premises) + " => ") +
           (is_truth ? to_source(rule.left, options_) : side(rule.left) + " = " + side(rule.right));
  }

  std::string premise(const Rule& rule) {
    if (rule.variables.empty() && rule.premises.empty()) return body(rule);
    const std::string variables = binders(rule);
    return fmt::format("(forall{}, {})", variables, body(rule));
  }

 private:
  // `a < b = c` would parse, but is hard to read.
  std::string side(Term term) const {
    const bool is_loose = term.is(Kind::Apply) && describe(term.op()).precedence <= Precedence::Compare;
    return is_loose ? "(" + to_source(term, options_) + ")" : to_source(term, options_);
  }

  std::string text_of(Type type) const {
    return type.is_list() ? fmt::format("[{}]^{}", type.element().to_string(), text_of(type.level()))
                          : type.to_string();
  }

  std::string text_of(Level level) const {
    if (level.is_constant()) return level.to_string();
    std::string name = Level::of_variable(level.variable).to_string();
    while (std::ranges::count(context_, name, &Term::name) > 0) name += '\'';
    int offset = level.offset;
    const auto list =
        std::ranges::find(context_, level.variable, [](Term term) { return term.level().variable; });
    if (!bound_.contains(level.variable) && list != context_.end()) {
      name = list->name();
      offset -= list->level().offset;
    }
    return offset == 0 ? name : fmt::format("({}{:+})", name, offset);
  }

  std::span<const Term> context_;
  PrintOptions options_;
  std::set<int> bound_;
};

class BlockWriter {
 public:
  std::string run(const outline::Outline& outline, std::size_t depth) {
    if (!outline.cited.empty()) put(depth, "using " + listed(outline.cited));
    for (const outline::Move& lemma : outline.lemmas) write_claim("lemma", lemma, depth);
    if (outline.goals.size() == 1) {
      write_moves(outline.goals[0], depth);
    } else {
      write_cases(outline.goals, depth);
    }
    return std::move(text_);
  }

 private:
  void put(std::size_t depth, const std::string& line) { text_ += std::string(2 * depth, ' ') + line + "\n"; }

  void write_moves(const Branch& branch, std::size_t depth) {
    if (branch.moves.empty()) put(depth, "auto");
    for (const outline::Move& move : branch.moves) write(move, depth);
  }

  void write_cases(std::span<const Branch> branches, std::size_t depth) {
    for (const Branch& branch : branches) {
      const bool is_of_level = branch.label == "base" || branch.label == "step";
      put(depth, (is_of_level ? "" : "case ") + branch.label +
                     (branch.splits.empty() ? "" : " " + text_of(branch.splits)));
      write_moves(branch, depth + 1);
    }
  }

  void write_claim(const char* word, const outline::Move& move, std::size_t depth) {
    ClaimWriter writer(move.context);
    const std::string variables = writer.binders(move.claim);
    put(depth, fmt::format("{} {}{} : {}", word, move.name, variables, writer.body(move.claim)));
    write_moves(move.branches[0], depth + 1);
  }

  void write_lines(std::span<const outline::Line> lines, std::size_t depth) {
    std::vector<std::string> terms;
    std::size_t width = 0;
    for (const outline::Line& line : lines) {
      terms.push_back(to_source(line.term));
      if (terms.size() > 1 && terms.back().size() <= kWidestAligned)
        width = std::max(width, terms.back().size());
    }
    put(depth + 1, terms[0]);
    for (std::size_t i = 1; i < lines.size(); ++i)
      put(depth,
          fmt::format("= {:{}}  by {}", terms[i], std::max<std::size_t>(width, 1), lines[i].justification));
  }

  void write(const outline::Move& move, std::size_t depth) {
    using enum outline::Move::Form;
    const auto clause = [](const char* word, const std::string& text) {
      return text.empty() ? "" : word + text;
    };
    switch (move.form) {
      case Calculation: return write_lines(move.lines, depth);
      case Have: return write_claim("have", move, depth);
      case Induction:
        put(depth, move.name.empty() ? "cases " + move.subject.name()
                                     : "induct " + move.subject.name() +
                                           clause(" generalising ", text_of(move.generalised)) +
                                           clause(" as ", move.name == "IH" ? "" : move.name));
        break;
      case Cases: put(depth, fmt::format("cases {} as {}", to_source(move.subject), move.name)); break;
      case Congruence: put(depth, "congruence"); break;
      case Split: put(depth, "split " + text_of(move.settings)); break;
      case Use:
        put(depth, "use " + move.facts[0] + clause(" with ", text_of(move.settings)) + " as " + move.name);
        break;
      case Decompose: put(depth, "decompose " + move.facts[0]); break;
      case Solver: put(depth, "solver" + clause(" ", listed(move.facts))); break;
    }
    write_cases(move.branches, depth + (move.form == Use ? 1 : 0));
  }

  std::string text_;
};

}  // namespace

std::string block_text(const outline::Outline& outline) { return "proof\n" + BlockWriter().run(outline, 1); }

std::string moves_text(const outline::Outline& outline) { return BlockWriter().run(outline, 0); }

std::string fact_text(TermStore& store, const Rule& fact, std::span<const Term> variables) {
  const std::string text =
      ClaimWriter({}, {.limit = kLongestStuckTerm}).premise(writable(store, fact, variables));
  return text.starts_with("(forall") ? text.substr(1, text.size() - 2) : text;
}

std::string stuck_text(TermStore& store, const Stuck& stuck) {
  if (!stuck.goal.left) return stuck.reason;
  const Goal goal = writable(store, stuck.goal);
  const ClaimWriter writer(goal.variables, {.limit = kLongestStuckTerm});
  std::string text = stuck.reason + "\n" + writer.body({.left = goal.left, .right = goal.right});
  for (const Rule& fact : goal.facts) {
    const FreeNames fixed = free_names(fact);
    const bool is_local = !fixed.variables.empty() || !fixed.levels.empty();
    if (is_local && goal.fact(fact.name) == &fact && !goal.fact(fact.name + ".1"))
      text += fmt::format("\n  given {} : {}", fact.name, ClaimWriter(writer).premise(fact));
  }
  return text;
}

}  // namespace tiezip
