#pragma once

#include "exec/native/lanes.hpp"
#include "exec/native/loop_shape.hpp"

namespace tiezip::native {

// The loads and stores of a loop's kernel. `vector` is a setting of the register dimensions.
class LoopMemory {
 public:
  LoopMemory(const Program& program, const Loop& loop, const LoopShape& shape, KernelText& text);

  Lanes load(const Loop::Access& access, std::size_t vector);
  // The address of a column that fills its array, any atom of which may be read.
  std::string start_of(const Loop::Access& access);
  // Kept until store_all(), which makes whole vectors of them.
  void put(const Loop::Access& access, std::size_t vector, const Lanes& lanes);
  void store_all();
  // In a kernel of one lane.
  void store_now(const Loop::Access& access, const Name& name);
  // The last lane, once the kernel's loop has ended.
  void store_last(const Loop::Access& access, const std::string& vector);

 private:
  // An aligned vector of memory that moves with the loop, or a single atom.
  struct Window {
    int array = 0;
    std::vector<long> strides;
    long offset = 0;
    // If it would leave the run of atoms from `start` to `start + span`, it comes in at the other end.
    long start = 0;
    long span = 0;
    friend auto operator<=>(const Window&, const Window&) = default;
  };
  struct Outgoing {
    Type atom;
    Lanes lanes;  // with no name where nothing is stored
  };

  // The window that holds a lane's atom, and the atom's place in it.
  std::pair<Window, int> window_of(const Loop::Access& access, std::size_t vector, int lane) const;
  std::string address(Type atom, const Window& window);
  void note_run(int array, Mask start, Mask span);
  void note_read(const Loop::Access& access);
  bool is_far(Type atom, int array) const;
  void store_vector(Type atom, const Window& window, const Name& name);

  const Program& program_;
  const Loop& loop_;
  const LoopShape& shape_;
  KernelText& text_;
  std::map<int, Mask> reaches_;  // for each array, the bits of the offsets in the loop's first turn
  std::map<Window, std::string> addresses_;
  std::map<Window, Name> held_;
  std::map<Window, Outgoing> outgoing_;
};

}  // namespace tiezip::native
