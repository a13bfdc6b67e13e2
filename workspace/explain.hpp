#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rewriter/modules/spec.hpp"
#include "rewriter/templates/analysis.hpp"
#include "workspace/explaining/flow.hpp"

namespace tiezip {

// The factors of one HDF, CDF or mixed family, by the names that Explanation::source defines. Always
// f = up . down. For a CDF down = inv . homogeneous, and for a mixed family down = permutation . split.
struct ExplainedFactors {
  std::string call;
  FunctionClass function_class = FunctionClass::Hdf;
  std::optional<int> order;  // none under mutual recursion
  std::string down;
  std::optional<std::string> homogeneous;
  std::string up;
  std::optional<std::string> split;
  std::optional<std::string> permutation;
};

struct ExplainedCost {
  std::string rounds;                // in n, such as "n + 2 * (n // 2)"
  std::optional<std::string> bound;  // none outside the templates
  std::string work;                  // its order of growth
};

struct ExplainedObstacle {
  std::string subterm;
  std::string reason;  // a whole sentence, with the subterm and its place
};

struct Explanation {
  std::string type;
  FunctionClass function_class = FunctionClass::General;
  FlowSummary flow;
  std::vector<ExplainedFactors> stages;  // one for a family, and one for each in a composition
  std::string source;                    // to append to the spec
  std::optional<ExplainedCost> cost;
  std::optional<ExplainedObstacle> obstacle;
  std::optional<std::string> algorithm;  // the program of one node
};

// With levels, and with its function parameters first.
std::string type_of(const Abstraction& function);

// The rounds, in n, that one factor takes, which must join as it splits or be inv.
std::string rounds_formula(TermStore& store, const Family& factor);

// Of the function that `expression` denotes. The factors have passed the prover. Throws Error.
Explanation explain(const Spec& spec, const std::string& expression, std::optional<Type> element = {});

}  // namespace tiezip
