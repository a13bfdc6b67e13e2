#pragma once

#include "exec/native/fusion.hpp"

namespace tiezip::native {

// How the columns of a routine are used, which decides where and whether each is stored.
class Uses {
 public:
  Uses(const Routine& routine, const Fusion& fusion);

  // Whether it is better stored than computed by each loop that needs it.
  bool is_kept(std::size_t column) const { return columns_[column].is_kept; }
  bool is_used(std::size_t column) const {
    return columns_[column].is_output || !columns_[column].readers.empty();
  }
  bool is_output(std::size_t column) const { return columns_[column].is_output; }
  bool is_viewed(std::size_t column) const { return columns_[column].is_viewed; }
  // Whether a barrier comes between two of its readers.
  bool is_read_again(std::size_t column) const { return columns_[column].is_read_again; }
  // Whether a barrier comes between it and the tie of which it is one half.
  bool awaits_other_half(std::size_t column) const { return columns_[column].awaits_other_half; }
  // The first join of which it is one half.
  const Join* join_of(std::size_t column) const { return columns_[column].join; }
  // The column that a map may write over this one, since nothing can ask for this one afterwards.
  std::optional<std::size_t> successor(std::size_t column) const;

 private:
  struct Use {
    std::vector<const Operation*> readers;
    const Join* join = nullptr;
    bool is_returned = false;  // by a barrier
    bool is_argument = false;  // of one
    bool is_viewed = false;
    bool is_read_again = false;
    bool awaits_other_half = false;
    bool is_output = false;
    bool is_kept = false;
  };

  const Routine& routine_;
  const Unroller& unroller_;
  std::vector<Use> columns_;
};

}  // namespace tiezip::native
