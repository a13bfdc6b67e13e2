#pragma once

namespace tiezip::mpi {

// Bytes that go from the memory of one part to that of another, or of the same.
struct Copy {
  int from, to;
  long source, target, bytes;
};

// Parts are dealt to the ranks in order. With more ranks than parts, some have none.
inline int rank_of(int part, int parts, int ranks) {
  return static_cast<int>(static_cast<long>(part) * ranks / parts);
}

}  // namespace tiezip::mpi
