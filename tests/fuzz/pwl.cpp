#include "rewriter/modules/loader.hpp"
#include "rewriter/specialise/specialiser.hpp"
#include "rewriter/terms/print.hpp"
#include "tests/fuzz/harness.hpp"
#include "tests/support/fixtures.hpp"
#include "workspace/editing/colouring.hpp"
#include "workspace/editing/spec_outline.hpp"

namespace tiezip::fuzz {

// A spec, through typing and specialising, both for proofs and for runs.
void take(const std::string& bytes) {
  colour_spec_line(bytes.substr(0, bytes.find('\n')));
  // One loader reads each import only once.
  static SpecLoader loader(test::source_path("library"));
  const std::shared_ptr<const Spec> spec = loader.load(test::source_path("fuzz.pwl"), bytes);
  outline_entries(*spec);
  TermStore store;
  Specialiser specialiser(*spec, store, Purpose::Running);
  for (const ast::Definition& definition : spec->file.definitions)
    succeeds([&] { to_source(specialiser.function(definition.name, {}).body); });
  for (const ast::Claim& claim : spec->file.claims) {
    for (const Proposition& goal : specialiser.statement(claim).goals) to_source(goal.left);
  }
}

}  // namespace tiezip::fuzz
