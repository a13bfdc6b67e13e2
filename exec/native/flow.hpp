#pragma once

#include <span>

#include "exec/native/loop.hpp"
#include "exec/passes/laws/law.hpp"

namespace tiezip::native {

// The location of which `low` and `high` are the halves in a new dimension, if strides can describe it.
std::optional<Location> adjoined(int dimension, const Location& low, const Location& high);

// Columns that are computed only when they must be stored, each with all that leads to it from memory, so
// that views, maps, joins, shifts and scans in a row become one loop.
class Flow {
 public:
  using Id = std::size_t;
  using Ids = std::vector<Id>;

  // In which a loop has to compute a column, because of a scan that is not yet stored. Such a column is for
  // maps and scans alone, of columns that go_together().
  enum class Order { Any, Forward, Backward };

  struct Column {
    Type atom;
    int level = 0;
    std::optional<Location> location;  // once it is stored
    Mask varying = 0;                  // the dimensions on which its atoms depend
    Mask joined = 0;                   // those that choose between the halves of a join not yet stored
    bool is_linear = true;             // it walks memory in even steps
    bool slides = true;                // a loop can also compute it a few places further on, or back
    int halvings = 0;                  // each of its atoms needs up to 2^halvings of a longer column
    Order order = Order::Any;
  };
  // The vectors of its loops have at least 2^lane_bits lanes.
  explicit Flow(int lane_bits) : lane_bits_(lane_bits) {}

  const Column& operator[](Id id) const { return columns_[id]; }
  // Its location, or else the same within the column of which it is a view, as if that were an array.
  Location placement(Id id) const;
  // Whether a loop that keeps their order can compute them all, with whole vectors.
  bool go_together(const Ids& ids) const;

  Id stored(Type atom, const Location& location);
  Id view(Id read, const Index& index);
  Id join(int dimension, Id low, Id high);
  // One column for each output. `position` has a bit for each of their dimensions.
  Ids map(const Formula& formula, const Ids& reads, const Index& position);

  // These two work on each of the lists of that level, which lie one after another in a column.
  struct Along {
    int level = 0;
    bool is_backward = false;
  };
  // Each element moves on by one place, and an atom of `fill` comes in. `read` slides.
  Id shift(Id read, Id fill, Along along);
  // The outputs of a Loop::Running, on lifted elements. `seeds` are stored, and hold an atom for each list,
  // if there are any.
  Ids scan(const Scan& scan, const Ids& reads, const Ids& seeds, Along along);

  struct Store {
    Id column = 0;
    Location to;
    Mask unrolled = 0;      // dimensions that are written out, among them all that are joined
    bool is_total = false;  // only the last state of each scan is stored

    Mask dimensions() const;
    Mask looped() const { return dimensions() & ~unrolled; }
  };
  // The stores loop over equally many dimensions, and have no two orders.
  Loop loop_for(std::span<const Store> stores) const;
  // The same, and their columns are read from memory from now on.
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
    Ids reads;
    Index position;
    std::size_t output = 0;
  };
  struct Shifted {
    Id read = 0;
    Id fill = 0;
    Along along;
  };
  struct Scanned {
    const Scan* scan = nullptr;
    Ids reads;
    Ids seeds;
    Along along;
    std::size_t output = 0;
  };
  using Source = std::variant<Location, Viewed, Joined, Mapped, Shifted, Scanned>;
  class LoopBuilder;

  Id add(Column column, Source source);
  Column combined(const Ids& reads, int level) const;

  int lane_bits_;
  std::vector<Column> columns_;
  std::vector<Source> sources_;
};

}  // namespace tiezip::native
