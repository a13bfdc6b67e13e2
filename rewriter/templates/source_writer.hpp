#pragma once

#include <set>

#include "rewriter/modules/spec.hpp"
#include "rewriter/templates/analysis.hpp"
#include "rewriter/terms/print.hpp"

namespace tiezip {

// Writes factors as definitions that can be appended to a spec: their names are new there, and each name that
// they use means there what it should.
class SourceWriter {
 public:
  // `function` gives the scalar and function parameters that the factors may use.
  // With `fixes_types` each factor gets a signature, and so holds for its element types alone.
  SourceWriter(const Spec& spec, TermStore& store, const Abstraction& function, bool fixes_types = false);

  // Defines the family's members, and gives the name of its root.
  std::string define(const Family& family);
  // The name of `outer . inner`, for names that define() gave. It is one of theirs if the other is id.
  std::string define_composition(const std::string& stem, const std::string& outer, const std::string& inner);
  // A member with the parameters that all members take.
  std::string applied(const std::string& name) const;
  const std::string& source() const { return source_; }

 private:
  std::string fresh_name(const std::string& stem);
  std::string parameter_name(std::string stem) const;
  std::string builtin(const std::string& name) const;
  bool is_visible(const Spelling& spelling) const;
  // With calls unfolded where the spec hides their names, and parameters renamed where they would hide one.
  Abstraction writable(const Abstraction& adjuster);
  std::string adjuster_text(const Abstraction& adjuster, const std::string& stem, std::string& helpers);
  std::string partial_application(const Abstraction& adjuster) const;

  const Spec& spec_;
  TermStore& store_;
  PrintOptions options_;
  std::vector<std::string> parameters_;
  std::optional<std::string> parameter_types_;  // each with its arrow, if signatures are written
  std::set<std::string> defined_;
  std::map<std::string, int> last_numbers_;  // by stem
  std::string source_;
};

// A term's text, and bindings that name each compound subterm which it uses more than once.
struct SharedText {
  std::vector<std::string> bindings;  // each `name = expression`
  std::string text;
};
SharedText shared_source(Term term, PrintOptions options,
                         const std::function<std::string(std::size_t)>& name_of_binding);

}  // namespace tiezip
