#include "prover/export/term_text.hpp"

#include <set>

#include "prover/export/size_limit.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {
namespace {

constexpr unsigned kDeepestRepeated = 3;

}  // namespace

TextWithWheres shared_text(Term term, std::span<const Binding> named, const PrintOptions& options) {
  const std::vector<Term> parts = subterms(term);
  std::unordered_map<Term, int> uses;
  std::set<std::string> taken{"_"};
  for (const Term part : parts) {
    for (const Term operand : part.operands()) ++uses[operand];
    if (part.is(Kind::Variable)) taken.insert(part.name());
  }
  std::unordered_map<Term, std::string> names;
  PrintOptions shortened = options;
  shortened.abbreviate = [&](Term part) {
    if (const auto name = names.find(part); name != names.end()) return name->second;
    return options.abbreviate ? options.abbreviate(part) : "";
  };
  TextWithWheres shared;
  std::size_t size = 0;
  int count = 0;
  for (const Term part : parts) {
    if (part.operands().empty() || part == term) continue;
    const auto binding = std::ranges::find(named, part, &Binding::term);
    const bool has_name = binding != named.end() && taken.insert(binding->name).second;
    if (!has_name && (uses[part] < 2 || part.depth() <= kDeepestRepeated)) continue;
    const auto& [name, text] = shared.wheres.emplace_back(
        has_name ? binding->name : "#" + std::to_string(++count), full_text(part, shortened));
    require_export_size(size += text.size());
    names[part] = name;
  }
  shared.text = full_text(term, shortened);
  return shared;
}

std::string full_text(Term term, PrintOptions options) {
  options.limit = kExportBytes + 8;
  std::string text = to_source(term, options);
  require_export_size(text.size());
  return text;
}

bool is_truth(Term right) {
  const Term value = right.is(Kind::Fill) ? right[0] : right;
  return value.is(Kind::Constant) && value.type() == Base::Bool && value.value().as<bool>();
}

}  // namespace tiezip
