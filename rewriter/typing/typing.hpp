#pragma once

#include <deque>
#include <unordered_map>

#include "rewriter/modules/builtins.hpp"
#include "rewriter/syntax/ast.hpp"
#include "rewriter/typing/type_graph.hpp"

namespace tiezip {

struct Typing;

// Definitions that call each other. They share their open types, and each use from outside chooses those
// anew.
struct Group {
  std::vector<Ty*> parameters;
  std::vector<RealOf> relations;
  bool uses_lists = false;  // if not, its functions are scalar functions
  bool is_complete = false;
};

struct TypedDefinition {
  const ast::Definition* definition = nullptr;
  const Typing* typing = nullptr;  // of its clauses
  const Group* group = nullptr;
  Ty* type = nullptr;
};

// The meaning of a name, an operator or a literal at one place. A local name has none.
struct Use {
  Ty* type = nullptr;
  std::optional<Builtin> builtin;
  const TypedDefinition* definition = nullptr;
  std::vector<Ty*> type_arguments;  // for the parameters of the definition's group; none within that group
};

// What inference has found for a spec's definitions, or for one claim or expression.
struct Typing {
  TypeGraph graph;
  std::deque<Group> groups;
  std::deque<TypedDefinition> in_order;                                            // callees first
  std::unordered_map<const ast::Definition*, const TypedDefinition*> definitions;  // imported ones too
  std::unordered_map<const ast::Expr*, Use> uses;
  std::vector<Ty*> used_types;  // those of `uses`, in the order of the text
};

}  // namespace tiezip
