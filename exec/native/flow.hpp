#pragma once

#include <span>

#include "exec/native/loop.hpp"

namespace tiezip::native {

// The location of which `low` and `high` are the halves in a new dimension, if strides can describe it.
std::optional<Location> adjoined(int dimension, const Location& low, const Location& high);

// Columns that are computed only when they must be stored, each with all that leads to it from memory, so
// that views, maps and joins in a row become one loop.
class Flow {
 public:
  using Id = std::size_t;

  struct Column {
    Type atom;
    int level = 0;
    std::optional<Location> location;  // once it is stored
    Mask varying = 0;                  // the dimensions on which its atoms depend
    Mask joined = 0;                   // those that choose between the halves of a join not yet stored
  };
  const Column& operator[](Id id) const { return columns_[id]; }

  Id stored(Type atom, const Location& location);
  Id view(Id read, const Index& index);
  Id join(int dimension, Id low, Id high);
  // One column for each output. `position` has a bit for each of their dimensions.
  std::vector<Id> map(const Formula& formula, const std::vector<Id>& reads, const Index& position);

  struct Store {
    Id column = 0;
    Location to;
    Mask unrolled = 0;  // dimensions that are written out, among them all that are joined

    Mask looped() const { return to.index.dimensions() & ~unrolled; }
  };
  // The stores loop over equally many dimensions. Their columns are read from memory from now on.
  Loop store(std::span<const Store> stores);

 private:
  struct Viewed {
    Id read = 0;
    Index index;
  };
  struct Joined {
    int dimension = 0;
    Id low = 0;
    Id high = 0;
  };
  struct Mapped {
    const Formula* formula = nullptr;
    std::vector<Id> reads;
    Index position;
    std::size_t output = 0;
  };
  using Source = std::variant<std::monostate, Viewed, Joined, Mapped>;
  class LoopBuilder;

  Id add(Column column, Source source);

  std::vector<Column> columns_;
  std::vector<Source> sources_;
};

}  // namespace tiezip::native
