#pragma once

#include "rewriter/base/files.hpp"
#include "rewriter/modules/spec.hpp"

namespace tiezip {

// A rule in Make's syntax, which says that `output` depends on a spec and all that it imports.
class Depfile {
 public:
  // Throws Error if it cannot be written, or would replace one of the files that it names.
  Depfile(const std::filesystem::path& path, const std::filesystem::path& output, const Spec& spec);

  void commit() { file_.commit(); }

 private:
  OutputFile file_;
};

}  // namespace tiezip
