#pragma once

#include <map>
#include <memory>
#include <vector>

#include "rewriter/syntax/ast.hpp"

namespace tiezip {

struct Typing;

// A spec file that has been read and checked, with its imports. It does not change, so threads may share it.
struct Spec {
  std::unique_ptr<const Source> source;
  ast::File file;
  std::vector<std::shared_ptr<const Spec>> imports;  // in the order of file.imports
  std::shared_ptr<const Spec> prelude;               // null for the prelude itself
  std::shared_ptr<const Typing> typing;
  // Changes whenever this text, an imported one or the prelude does.
  std::string fingerprint;

  // What each name can mean here, built-in functions aside. More than one meaning is a clash of imports.
  std::map<std::string, std::vector<const ast::Definition*>, std::less<>> scope;

  // The specs that this one imports, directly or not, each after its own imports; then this one.
  std::vector<const Spec*> closure() const;
};

// The text parsed and its own names in scope, with nothing imported or checked. Throws Error.
std::shared_ptr<Spec> parse_spec(std::string name, std::string text);

}  // namespace tiezip
