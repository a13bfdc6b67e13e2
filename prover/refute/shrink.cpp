#include "prover/refute/shrink.hpp"

#include <utility>

#include "rewriter/evaluate/lists.hpp"

namespace tiezip {
namespace {

// The plain values that come before `value`, the plainest first.
std::vector<Value> plainer_than(const Value& value, Type scalar, const Carrier& carrier) {
  std::vector<Value> plainer;
  for (std::size_t i = 0; i < scalar.parts().size(); ++i) {
    for (const Value& part : plainer_than(value.items()[i], scalar.parts()[i], carrier)) {
      std::vector<Value> parts = value.items();
      parts[i] = part;
      plainer.push_back(Value::of_items(std::move(parts)));
    }
  }
  if (scalar.is_tuple()) return plainer;
  for (const int small : {0, 1, 2, -1, 3, -2}) {
    const bool is_outside =
        scalar.is_in(Base::Abstract) &&
        (small < 0 || (carrier.size() > 0 && std::cmp_greater_equal(small, carrier.size())));
    if (is_outside) continue;
    if (number(scalar, small) == value) return plainer;
    plainer.push_back(number(scalar, small));
  }
  if (scalar == Base::Int) plainer.push_back(Value::of(Rational(value.as<Integer>(), 2).truncate()));
  return plainer;
}

class Shrinker {
 public:
  Shrinker(const Statement& statement, World& world, const std::function<bool(const World&)>& still_fails)
      : statement_(statement), world_(world), still_fails_(still_fails) {}

  void run() {
    for (bool has_changed = true; has_changed;) {
      has_changed = false;
      for (const Term variable : statement_.variables) {
        while (variable.type().is_list() && halve(variable.level())) has_changed = true;
      }
      for (const Term variable : statement_.variables)
        has_changed =
            (variable.type().is_list() ? simplify_list(variable) : simplify_scalar(variable)) || has_changed;
    }
  }

 private:
  bool take(const Assignment& changes) {
    World smaller = world_;
    for (const auto& [variable, value] : changes) smaller.variables[variable] = value;
    if (!still_fails_(smaller)) return false;
    world_ = std::move(smaller);
    return true;
  }

  // Lists with one level variable must shorten together.
  bool halve(Level level) {
    if (level.is_constant()) return false;
    for (const Constructor constructor : {Constructor::Tie, Constructor::Zip}) {
      for (const std::size_t side : {0, 1}) {
        Assignment halves;
        for (const auto& [variable, list] : world_.variables) {
          if (!variable.type().is_list() || variable.level().variable != level.variable) continue;
          if (level_of(list) == variable.level().offset) return false;
          halves[variable] = half_of_list(constructor, side, list);
        }
        if (take(halves)) return true;
      }
    }
    return false;
  }

  bool simplify_scalar(Term variable) {
    return std::ranges::any_of(plainer_than(world_.variables.at(variable), variable.type(), world_.carrier),
                               [&](const Value& plainer) { return take({{variable, plainer}}); });
  }

  bool overwrite(Term variable, std::size_t start, std::size_t count, const Value& value) {
    const auto old = std::span(world_.variables.at(variable).items()).subspan(start, count);
    if (std::ranges::count(old, value) == std::ssize(old)) return false;
    std::vector<Value> items = world_.variables.at(variable).items();
    std::ranges::fill(std::span(items).subspan(start, count), value);
    return take({{variable, Value::of_items(std::move(items))}});
  }

  bool simplify_list(Term variable) {
    const Type element = variable.type().element();
    const std::size_t length = world_.variables.at(variable).items().size();
    bool has_changed = false;
    for (std::size_t run = length; run > 1; run /= 2) {
      for (std::size_t start = 0; start < length; start += run)
        has_changed = overwrite(variable, start, run, Value::zero(element)) || has_changed;
    }
    for (std::size_t i = 0; i < length; ++i) {
      has_changed =
          std::ranges::any_of(plainer_than(world_.variables.at(variable).items()[i], element, world_.carrier),
                              [&](const Value& plainer) { return overwrite(variable, i, 1, plainer); }) ||
          has_changed;
    }
    return has_changed;
  }

  const Statement& statement_;
  World& world_;
  const std::function<bool(const World&)>& still_fails_;
};

}  // namespace

void shrink(const Statement& statement, World& world, const std::function<bool(const World&)>& still_fails) {
  Shrinker(statement, world, still_fails).run();
}

}  // namespace tiezip
