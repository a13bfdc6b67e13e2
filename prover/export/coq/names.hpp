#pragma once

#include <map>
#include <set>
#include <string>

namespace tiezip::coq {

// Turns any names into identifiers that differ from each other, from Coq's keywords and from the library's.
class Names {
 public:
  // A new identifier, as like `wish` as it can be.
  std::string fresh(const std::string& wish);
  // The same identifier each time for one role and wish.
  const std::string& of(const std::string& role, const std::string& wish);

 private:
  std::set<std::string> taken_;
  std::map<std::string, int> uses_;
  std::map<std::pair<std::string, std::string>, std::string> known_;
};

// Any text as a comment on one line.
std::string comment(const std::string& text);

}  // namespace tiezip::coq
