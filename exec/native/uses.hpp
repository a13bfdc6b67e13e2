#pragma once

#include "exec/native/unroll.hpp"

namespace tiezip::native {

// How the columns of a routine are used, which decides where and whether each is stored.
class Uses {
 public:
  Uses(const Routine& routine, const Unroller& unroller);

  // Whether it is better stored than computed by each loop that needs it.
  bool is_kept(std::size_t column) const { return columns_[column].is_kept; }
  bool is_used(std::size_t column) const {
    return columns_[column].is_output || !columns_[column].readers.empty();
  }
  const std::vector<const Operation*>& readers(std::size_t column) const { return columns_[column].readers; }
  // The first join of which it is one half.
  const Join* join_of(std::size_t column) const { return columns_[column].join; }
  // The column that a map may write over this one, since nothing can ask for this one afterwards.
  std::optional<std::size_t> successor(std::size_t column) const;

 private:
  struct Use {
    std::vector<const Operation*> readers;
    const Join* join = nullptr;
    bool is_returned = false;  // by a call or a sweep
    bool is_output = false;
    bool is_kept = false;
  };

  const Routine& routine_;
  const Unroller& unroller_;
  std::vector<Use> columns_;
};

}  // namespace tiezip::native
