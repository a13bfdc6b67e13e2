#include "rewriter/modules/spec.hpp"

#include <unordered_set>

#include "rewriter/base/digest.hpp"
#include "rewriter/syntax/parser.hpp"

namespace tiezip {
namespace {

void collect(const Spec& spec, std::unordered_set<const Spec*>& seen, std::vector<const Spec*>& specs) {
  if (!seen.insert(&spec).second) return;
  for (const auto& import : spec.imports) collect(*import, seen, specs);
  specs.push_back(&spec);
}

}  // namespace

std::shared_ptr<Spec> parse_spec(std::string name, std::string text) {
  auto spec = std::make_shared<Spec>();
  spec->source = std::make_unique<Source>(std::move(name), std::move(text));
  spec->file = parse_file(*spec->source);
  spec->fingerprint = digest(spec->source->text());
  for (const ast::Definition& definition : spec->file.definitions)
    spec->scope[definition.name] = {&definition};
  return spec;
}

std::vector<const Spec*> Spec::closure() const {
  std::vector<const Spec*> specs;
  std::unordered_set<const Spec*> seen;
  collect(*this, seen, specs);
  return specs;
}

}  // namespace tiezip
