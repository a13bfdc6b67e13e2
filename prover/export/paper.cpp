#include "prover/export/paper.hpp"

#include <utility>

#include <fmt/format.h>

#include "prover/blocks/outline.hpp"
#include "prover/blocks/tidy.hpp"
#include "prover/export/size_limit.hpp"
#include "prover/export/term_text.hpp"
#include "prover/kernel/binding.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

using outline::Branch;
using outline::Move;

// Such as `a, b and c`.
std::string listed(std::span<const std::string> items) {
  if (items.size() < 2) return items.empty() ? "" : items[0];
  return fmt::format("{} and {}", fmt::join(items.first(items.size() - 1), ", "), items.back());
}

std::string equation(Term left, Term right) {
  return full_text(left) + (is_truth(right) ? "" : " = " + full_text(right));
}

class Paper {
 public:
  Paper(TermStore& store, const Markup& markup) : store_(store), markup_(markup) {}

  std::string write(const std::string& title, std::span<const Theorem> theorems) {
    for (const Theorem& theorem : theorems) write_theorem(theorem);
    const std::string proofs = std::exchange(text_, "");
    block(markup_.heading(1, "Proof of " + markup_.name(title)));
    write_definitions();
    return markup_.document(text_ + proofs);
  }

 private:
  // Sentences gather in a paragraph until a block ends it.
  void say(const std::string& sentence) { paragraph_ += (paragraph_.empty() ? "" : " ") + sentence; }

  void end_paragraph() {
    if (!paragraph_.empty()) text_ += std::exchange(paragraph_, "") + "\n\n";
    require_export_size(text_.size());
  }

  void block(const std::string& text) {
    end_paragraph();
    say(text);
    end_paragraph();
  }

  template <class Items, class Show>
  static std::string list_of(const Items& items, Show show) {
    std::vector<std::string> shown;
    std::ranges::transform(items, std::back_inserter(shown), show);
    return listed(shown);
  }

  std::string formula(Term term) const { return markup_.formula(full_text(term)); }
  std::string names(const auto& all) const {
    return list_of(all, [&](const std::string& name) { return markup_.name(name); });
  }
  std::string settings(std::span<const outline::Setting> all) const {
    return list_of(all, [&](const outline::Setting& setting) {
      return markup_.formula(setting.first.name() + " = " + full_text(setting.second));
    });
  }

  std::string claim(const Rule& rule, bool names_premises) {
    mentioned_.insert(mentioned_.end(), {rule.left, rule.right});
    std::vector<std::string> bound;
    std::string run;
    for (std::size_t i = 0; i < rule.variables.size(); ++i) {
      const Type type = rule.variables[i].type();
      run += (run.empty() ? "" : ", ") + rule.variables[i].name();
      if (i + 1 == rule.variables.size() || rule.variables[i + 1].type() != type)
        bound.push_back(markup_.formula(std::exchange(run, "") + " : " + type.to_string()));
    }
    std::vector<std::string> premises;
    for (const Rule& premise : rule.premises) {
      const std::string label = names_premises ? " (" + markup_.name(premise.name) + ")" : "";
      const bool is_plain = premise.variables.empty() && premise.premises.empty();
      premises.push_back((is_plain ? claim(premise, false) : "(" + claim(premise, false) + ")") + label);
    }
    return (bound.empty() ? "" : "for all " + listed(bound) + ", ") +
           (premises.empty() ? "" : "if " + listed(premises) + ", then ") +
           markup_.formula(equation(rule.left, rule.right));
  }

  void write_claim(const char* kind, const std::string& name, const Rule& rule, const Branch& proof) {
    std::string statement = claim(rule, true);
    if (statement.starts_with("for ") || statement.starts_with("if "))
      statement[0] = static_cast<char>(std::toupper(statement[0]));
    block(markup_.heading(2, kind + markup_.name(name)));
    block(statement + ".");
    say(markup_.emphasised("Proof."));
    write_moves(proof, "");
    say(markup_.end_of_proof());
    end_paragraph();
  }

  // The outline calls the premises of a lemma after it.
  static Rule with_named_premises(const Move& have) {
    Rule rule = have.claim;
    for (std::size_t i = 0; i < rule.premises.size(); ++i)
      rule.premises[i].name = fmt::format("{}.H{}", have.name, i + 1);
    return rule;
  }

  void write_theorem(const Theorem& theorem) {
    const outline::Outline outline =
        outline::outline_of(store_, theorem, [&](const std::string& name) { return name == theorem.name(); });
    for (const Move& lemma : outline.lemmas)
      write_claim("Lemma ", lemma.name, with_named_premises(lemma), lemma.branches[0]);
    for (std::size_t i = 0; i < outline.goals.size(); ++i) {
      const Rule& rule = theorem.claims()[i];
      write_claim("Theorem ", rule.name, writable(store_, rule, {}), outline.goals[i]);
    }
    const Foundations& foundations = theorem.foundations();
    if (!foundations.axioms.empty())
      say("The proof uses these axioms of powerlists: " + names(foundations.axioms) + ".");
    if (!foundations.laws.empty()) say("It takes for granted that " + names(foundations.laws) + ".");
    end_paragraph();
  }

  void write_branches(const Move& move, const std::string& number,
                      const std::function<std::string(const Branch&)>& title) {
    for (const Branch& branch : move.branches) {
      const std::string own = fmt::format("{}{}.", number, &branch - move.branches.data() + 1);
      end_paragraph();
      say(markup_.strong(own + " " + title(branch) + "."));
      if (!branch.splits.empty()) say("Let " + settings(branch.splits) + ".");
      const bool shows_itself = branch.moves.size() == 1 && branch.moves[0].form == Move::Form::Calculation;
      if (!shows_itself) say("To show: " + markup_.formula(equation(branch.left, branch.right)) + ".");
      write_moves(branch, own);
    }
  }

  void write_moves(const Branch& branch, const std::string& number) {
    if (branch.moves.empty()) say("The two sides are the same.");
    for (const Move& move : branch.moves) write_move(move, number);
  }

  void write_lines(std::span<const outline::Line> lines) {
    std::vector<Markup::Row> rows;
    std::size_t size = 0;
    for (const auto& [term, justification] : lines) {
      mentioned_.push_back(term);
      rows.push_back({rows.empty() ? "" : "=", full_text(term), justification});
      require_export_size(size += rows.back().formula.size());
    }
    block(markup_.display(rows));
  }

  void write_induction(const Move& move, const std::string& number) {
    const std::string level = is_blank(move.subject) ? markup_.formula(move.subject.level().to_string())
                                                     : "the level of " + formula(move.subject);
    const std::string general = list_of(move.generalised, [&](Term variable) { return formula(variable); });
    say(move.name.empty()
            ? "By cases on " + level + "."
            : fmt::format("By induction on {}{}. The hypothesis {} is the claim one level lower.", level,
                          general.empty() ? "" : ", for all " + general, markup_.name(move.name)));
    write_branches(move, number,
                   [](const Branch& branch) { return branch.label == "base" ? "Base" : "Step"; });
  }

  void write_move(const Move& move, const std::string& number) {
    using enum Move::Form;
    switch (move.form) {
      case Calculation: return write_lines(move.lines);
      case Induction: return write_induction(move, number);
      case Cases:
        say(fmt::format("By cases on {}, whose value is the fact {}.", formula(move.subject),
                        markup_.name(move.name)));
        return write_branches(move, number, [](const Branch& branch) { return "It is " + branch.label; });
      case Congruence:
        say("It is enough that the operands are equal.");
        return write_branches(move, number, [](const Branch& branch) { return "Operand " + branch.label; });
      case Split: return say("Let " + settings(move.settings) + ".");
      case Have:
        end_paragraph();
        say(fmt::format("{} {}.", markup_.strong("Claim " + markup_.name(move.name) + ":"),
                        claim(with_named_premises(move), true)));
        end_paragraph();
        write_moves(move.branches[0], number);
        return block("That proves " + markup_.name(move.name) + ".");
      case Use:
        end_paragraph();
        say(fmt::format("{}{} gives {}: {}.", markup_.name(move.facts[0]),
                        move.settings.empty() ? "" : " with " + settings(move.settings),
                        markup_.name(move.name), claim(move.claim, false)));
        write_branches(move, number, [](const Branch& branch) { return "Its premise " + branch.label; });
        if (!move.branches.empty()) block("So " + markup_.name(move.name) + " holds.");
        return;
      case Decompose: return say("Take " + markup_.name(move.facts[0]) + " apart.");
      case Solver:
        return say("What is left is a fact about scalars, which Z3 proves" +
                   (move.facts.empty() ? "" : " from " + names(move.facts)) + ".");
    }
  }

  void write_definitions() {
    std::vector<std::string> unknown;
    std::set<std::string> written;
    for (const Function* function : functions_of(mentioned_)) {
      if (function->is_opaque && written.insert(function->name).second)
        unknown.push_back(markup_.formula(function->name + " : " + signature_of(*function)));
      std::vector<Markup::Row> rows;
      for (const Clause& clause : function->clauses) {
        const TextWithWheres body = shared_text(clause.body, clause.bindings);
        rows.push_back({"", full_text(store_.call(*function, clause.patterns)) + " = " + body.text});
        for (const auto& [name, text] : body.wheres)
          rows.push_back({"", fmt::format("  where {} = {}", name, text)});
      }
      // One definition may be used at several types.
      if (const std::string display = markup_.display(rows); !rows.empty() && written.insert(display).second)
        definitions_ += display + "\n\n";
    }
    if (unknown.empty() && definitions_.empty()) return;
    block(markup_.heading(2, "Definitions"));
    if (!unknown.empty())
      block(
          fmt::format("Let {} be any {}.", listed(unknown), unknown.size() == 1 ? "function" : "functions"));
    text_ += definitions_;
  }

  TermStore& store_;
  const Markup& markup_;
  std::vector<Term> mentioned_;
  std::string definitions_;
  std::string paragraph_;
  std::string text_;
};

}  // namespace

std::string to_paper(TermStore& store, const std::string& title, std::span<const Theorem> theorems,
                     const Markup& markup) {
  return Paper(store, markup).write(title, theorems);
}

}  // namespace tiezip
