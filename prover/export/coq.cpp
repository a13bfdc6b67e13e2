#include "prover/export/coq.hpp"

#include <fmt/core.h>

#include "prover/export/coq/definitions.hpp"
#include "prover/export/coq/script.hpp"
#include "prover/kernel/binding.hpp"
#include "rewriter/terms/traversal.hpp"

namespace tiezip {

CoqFile to_coq(TermStore& store, std::span<const Theorem> theorems, Budget& budget) {
  coq::Printer printer;
  coq::Identities identities(store, printer, budget);
  coq::Script script(store, printer, identities, budget);
  // What a reader looks for has the first choice of names.
  std::vector<std::string> names;
  for (const Theorem& theorem : theorems)
    std::ranges::copy(script.names_of(theorem), std::back_inserter(names));
  for (const Theorem& theorem : theorems) {
    for (const Rule& claim : theorem.claims()) {
      for (const Function* function : functions_of(terms_of(claim))) printer.function(*function);
      for (const Term variable : claim.variables) printer.variable(variable.name());
    }
  }
  for (const Theorem& theorem : theorems) script.add(theorem, "Theorem");
  const std::string definitions = coq::definitions(store, printer);

  CoqFile file{coq::comment("Written by tiezip for Coq 8.16. A library of powerlists comes first, and then "
                            "the section Claims.") +
               "\n"};
  for (const auto& [name, statement] : identities.premises()) {
    file.premises.push_back(fmt::format("{} : {}", name, statement));
    file.text += coq::comment("The proof assumes the premise " + name +
                              ", which tiezip checked and Coq does not redo.") +
                 "\n";
  }
  file.text += "\n" + printer.preamble() + "\n(** * Definitions *)\n" + definitions;
  if (!identities.text().empty()) file.text += "\n(** * Facts about scalars *)\n\n" + identities.text();
  file.text += "\n(** * Proofs *)\n" + script.text() + "\nEnd Claims.\n\n";
  for (const std::string& name : names) file.text += "Print Assumptions " + name + ".\n";
  return file;
}

}  // namespace tiezip
