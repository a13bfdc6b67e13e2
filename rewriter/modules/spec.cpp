#include "rewriter/modules/spec.hpp"

#include <algorithm>

#include "rewriter/base/digest.hpp"
#include "rewriter/syntax/parser.hpp"

namespace tiezip {
namespace {

void collect(const Spec& spec, std::vector<const Spec*>& specs) {
  if (std::ranges::count(specs, &spec) > 0) return;
  for (const auto& import : spec.imports) collect(*import, specs);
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
  collect(*this, specs);
  return specs;
}

}  // namespace tiezip
