#pragma once

#include <filesystem>

#include "rewriter/modules/spec.hpp"

namespace tiezip {

// Reads specs and checks their syntax, types, levels and recursion. Throws Error at the first fault.
// A file that is imported twice is read once.
class SpecLoader {
 public:
  // Imports that are not found beside the importing file come from `library`.
  explicit SpecLoader(std::filesystem::path library) : library_(std::move(library)) {}

  std::shared_ptr<const Spec> load(const std::filesystem::path& path);
  // Takes `text` in place of the file at `path`, which need not exist.
  std::shared_ptr<const Spec> load(const std::filesystem::path& path, std::string text);

 private:
  std::shared_ptr<const Spec> read(const std::filesystem::path& path);
  std::shared_ptr<const Spec> check(const std::filesystem::path& path, std::string text);
  std::shared_ptr<const Spec> load_import(const ast::Import& import, const std::filesystem::path& importer);

  std::filesystem::path library_;
  std::map<std::filesystem::path, std::shared_ptr<const Spec>> loaded_;
  std::vector<std::filesystem::path> loading_;
};

}  // namespace tiezip
