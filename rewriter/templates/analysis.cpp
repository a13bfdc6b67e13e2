#include "rewriter/templates/analysis.hpp"

#include <map>

#include <fmt/core.h>

#include "rewriter/templates/clause_shape.hpp"
#include "rewriter/templates/local.hpp"
#include "rewriter/templates/survey.hpp"
#include "rewriter/terms/print.hpp"

namespace tiezip {
namespace {

// Scalar arguments that change from call to call make a member each, so long as they come round again soon.
constexpr int kMostMembersOfOneFunction = 64;

class FamilyReader {
 public:
  FamilyReader(TermStore& store, Opener& opener, Obstacle& place)
      : store_(store), opener_(opener), place_(place) {}

  Family read(Term call) {
    Family family{.root = callee_for(call),
                  .input = list_operand(call).type().element(),
                  .output = call.type().element()};
    // NOLINTNEXTLINE(modernize-loop-convert): the vector grows
    for (std::size_t next = 0; next < calls_.size(); ++next) {
      const Function& function = calls_[next].function();
      place_ = {.function = opener_.name_of(function), .clause = function.clauses.back().span};
      ClauseShape shape = shape_of(store_, opener_, calls_[next]);
      shape.member.f0 = callee_for(shape.callees[0]);
      shape.member.f1 = callee_for(shape.callees[1]);
      family.members.push_back(std::move(shape.member));
    }
    for (const Term variable : variables_of(on_any_list(call))) {
      if (variable.type().is_scalar()) family.scalars.push_back(variable);
    }
    return family;
  }

  // The call with a plain variable in the place of its list.
  Term on_any_list(Term call) {
    const Term old = list_operand(call);
    const Term list = store_.variable("input", Type::list(old.type().element(), Level::of_variable(0)));
    std::vector<Term> operands(call.operands().begin(), call.operands().end());
    std::ranges::replace(operands, old, list);
    return store_.rebuild(call, operands);
  }

 private:
  FamilyCall callee_for(Term call) {
    if (!call) return {FamilyCall::Form::Id};
    if (call.is(Kind::Inv)) return {FamilyCall::Form::Inv};
    const auto& parameters = call.function().parameters;
    if (std::ranges::find_if(parameters, &Type::is_list)->level() != Level::of_variable(0)) {
      throw Outside{call, "is not defined at every level"};
    }
    const auto [place, is_new] = members_.try_emplace(on_any_list(call), calls_.size());
    if (is_new) {
      const auto same_function = [&](Term earlier) { return &earlier.function() == &call.function(); };
      if (std::ranges::count_if(calls_, same_function) == kMostMembersOfOneFunction) {
        throw Outside{*std::ranges::find_if(calls_.begin() + 1, calls_.end(), same_function),
                      "has other scalar arguments at each depth"};
      }
      calls_.push_back(call);
    }
    return {FamilyCall::Form::Member, place->second};
  }

  TermStore& store_;
  Opener& opener_;
  Obstacle& place_;
  std::map<Term, std::size_t> members_;
  std::vector<Term> calls_;
};

class Analyser {
 public:
  Analyser(TermStore& store, const Abstraction& function) : store_(store), opener_(store) {
    analysis_.function = function;
  }

  Analysis run() {
    try {
      classify();
    } catch (const Outside& outside) {
      place_.subterm = outside.subterm;
      place_.reason = outside.reason;
      analysis_.obstacle = place_;
      analysis_.calls.clear();
    }
    return std::move(analysis_);
  }

 private:
  void classify() {
    std::vector<Term> lists = analysis_.function.parameters;
    std::erase_if(lists, [](Term parameter) { return !parameter.type().is_list(); });
    const Term opened = opener_.open(analysis_.function.body);
    if (lists.empty()) {
      if (!opened.type().is_scalar()) throw Outside{opened, "makes a list from scalars"};
      analysis_.body = opened;
      analysis_.function_class = FunctionClass::Scalar;
      return;
    }
    // Looking inside the calls first finds the most telling obstacle.
    for (const Term call : callees_of({&opened, 1})) add_call(call);
    place_ = {};
    require_one_level(opened, lists);
    Substitution kept;
    for (const Term list : lists) kept[list] = list;
    analysis_.body = reanchor(store_, opened, kept, lists[0]);
    for (TemplateCall& each : analysis_.calls) {
      if (analysis_.body != opened) each.call = reanchor(store_, each.call, kept, lists[0]);
      each.argument = list_operand(each.call);
    }
    analysis_.function_class = class_of(lists);
  }

  static void require_one_level(Term body, std::span<const Term> lists) {
    for (const Term list : lists) {
      if (list.level() != lists[0].level())
        throw Outside{list, "may have another length than the first list"};
    }
    for (const Type leaf : body.type().leaves()) {
      if (!leaf.is_list() || leaf.level() != lists[0].level())
        throw Outside{body, "is not made of lists as long as the argument"};
    }
  }

  FunctionClass class_of(std::span<const Term> lists) const {
    const auto& calls = analysis_.calls;
    if (calls.size() == 1 && lists.size() == 1 && calls[0].call == analysis_.body &&
        calls[0].argument == lists[0]) {
      return tiezip::class_of(calls[0].factors);
    }
    const bool is_scalar = calls.empty() && std::ranges::none_of(subterms(analysis_.body), is_positional);
    return is_scalar ? FunctionClass::Scalar : FunctionClass::Composition;
  }

  void add_call(Term call) {
    FamilyReader reader(store_, opener_, place_);
    place_ = {};
    TemplateCall made{.call = call, .family = reader.read(call)};
    made.whole.body = reader.on_any_list(call);
    made.whole.parameters = {list_operand(made.whole.body)};
    made.order = order_of(made.family);
    made.factors = factorise(store_, made.family);
    analysis_.calls.push_back(std::move(made));
  }

  TermStore& store_;
  Opener opener_;
  Analysis analysis_;
  Obstacle place_;
};

}  // namespace

std::string_view name_of(FunctionClass function_class) {
  constexpr std::array<std::string_view, 6> kNames = {"scalar", "HDF",         "CDF",
                                                      "mixed",  "composition", "general"};
  return kNames[static_cast<std::size_t>(function_class)];
}

FunctionClass class_of(const Factors& factors) {
  if (factors.permutation) return FunctionClass::Mixed;
  return factors.homogeneous ? FunctionClass::Cdf : FunctionClass::Hdf;
}

std::string name_of(const TemplateCall& call) {
  return call.family.members.empty() ? "inv" : call.family.members[0].name;
}

std::string describe(const Obstacle& obstacle) {
  const std::string place = obstacle.function.empty() ? ""
                                                      : fmt::format("in `{}` (line {}), ", obstacle.function,
                                                                    obstacle.clause.line());
  return fmt::format("{}`{}` {}", place, to_source(obstacle.subterm, {.limit = 200}), obstacle.reason);
}

Analysis analyse(TermStore& store, const Abstraction& function) { return Analyser(store, function).run(); }

}  // namespace tiezip
