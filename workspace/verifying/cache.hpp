#pragma once

#include <map>

#include "rewriter/modules/spec.hpp"
#include "workspace/verify.hpp"

namespace tiezip {

// The settled results of one spec file, kept between runs. They serve only the same text, imports, level and
// program. An entry that is damaged or cannot be written is as good as none.
class VerifyCache {
 public:
  // One that keeps nothing.
  VerifyCache() = default;
  VerifyCache(const std::filesystem::path& file, const Spec& spec, int max_level);

  // The results of the declaration with that key, or null.
  const std::vector<ClaimResult>* find(const std::string& declaration) const;
  // Ignores results that more time could change.
  void add(const std::string& declaration, const std::vector<ClaimResult>& results);
  void save() const;

 private:
  void load();

  std::filesystem::path path_;
  std::string key_;
  std::map<std::string, std::vector<ClaimResult>> entries_;
  bool has_changed_ = false;
};

}  // namespace tiezip
