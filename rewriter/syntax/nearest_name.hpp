#pragma once

#include <string>
#include <string_view>

namespace tiezip {

// Finds the name of which an unknown one is most likely a slip.
class NearestName {
 public:
  explicit NearestName(std::string_view unknown);

  void consider(std::string_view name);
  // Empty if none is near.
  const std::string& nearest() const { return nearest_; }

 private:
  std::string_view unknown_;
  std::size_t least_;
  std::string nearest_;
};

}  // namespace tiezip
