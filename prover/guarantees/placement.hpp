#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "rewriter/terms/term.hpp"

namespace tiezip {

// What is known of a term's value, when the elements of some list have been given numbers, their addresses.
// A scalar counts as a list of level 0, and a list of tuples as a tuple of lists, so lifting changes nothing.
// Each function below gives only what follows from the laws of powerlists, and otherwise Unknown.
struct Placement {
  using Address = std::uint64_t;
  enum class Form {
    Unknown,
    Constant,  // `constant` at every index
    Moved,  // at index i the element whose address is `origin` xor strides[b] for each bit b that is set in i
    Tuple   // of `parts`
  };
  Form form = Form::Unknown;
  Value constant;
  Address origin = 0;
  std::vector<Address> strides;
  std::vector<Placement> parts;
  friend bool operator==(const Placement&, const Placement&) = default;
};

namespace placement {

Placement half(Constructor constructor, std::size_t side, Placement list);
Placement join(Constructor constructor, Placement low, const Placement& high);
Placement inv(Placement list);
// The first element on side 0, and the last on side 1.
Placement end(std::size_t side, Placement list);
Placement single(Placement scalar);
// A scalar, as long as any list.
Placement repeated(Placement scalar);

// Renames the addresses in the arguments of a call to the simplest, so that calls which differ in their
// addresses alone are one. What holds for any addresses holds after the renaming is undone, as that is
// affine.
class Renaming {
 public:
  Placement apply(Placement argument);
  Placement undo(Placement result) const;

 private:
  std::optional<Placement::Address> name_of(Placement::Address difference);
  Placement::Address meaning_of(Placement::Address name) const;

  std::optional<Placement::Address> base_;
  std::vector<Placement::Address> meanings_;  // of each bit of a name
};

}  // namespace placement
}  // namespace tiezip
