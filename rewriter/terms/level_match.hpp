#pragma once

#include <boost/container/small_vector.hpp>

#include "rewriter/values/type.hpp"

namespace tiezip {

// Values for the level variables of a pattern or a signature, found by matching.
class LevelMatch {
 public:
  // Fails unless `actual` is an instance of `pattern` for all values of its own variable: n + 1 does not
  // match m.
  bool match(Level pattern, Level actual) {
    if (pattern.is_constant()) return pattern == actual;
    if (actual.offset < pattern.offset) return false;
    const auto variable = static_cast<std::size_t>(pattern.variable);
    if (variable >= values_.size()) values_.resize(variable + 1, Level::unsolved());
    if (values_[variable].is_unsolved()) values_[variable] = actual.plus(-pattern.offset);
    return values_[variable].plus(pattern.offset) == actual;
  }

  // The types must be equal but for their levels.
  bool match(Type pattern, Type actual) {
    if (pattern.is_scalar()) return pattern == actual;
    if (pattern.is_list()) {
      return actual.is_list() && pattern.element() == actual.element() &&
             match(pattern.level(), actual.level());
    }
    if (!actual.is_tuple() || actual.parts().size() != pattern.parts().size()) return false;
    for (std::size_t i = 0; i < pattern.parts().size(); ++i) {
      if (!match(pattern.parts()[i], actual.parts()[i])) return false;
    }
    return true;
  }

  // Unsolved if the variable was not matched.
  Level operator()(Level level) const {
    if (level.variable < 0) return level;
    const auto variable = static_cast<std::size_t>(level.variable);
    return variable < values_.size() ? values_[variable].plus(level.offset) : Level::unsolved();
  }
  Type operator()(Type type) const { return map_levels(type, *this); }

 private:
  boost::container::small_vector<Level, 4> values_;
};

}  // namespace tiezip
