#pragma once

#include <memory>
#include <string>

#include "exec/data/table.hpp"
#include "rewriter/base/progress.hpp"
#include "rewriter/specialise/specialiser.hpp"

namespace tiezip {

// What can be told of some data before its element type is settled.
struct InputOutline {
  std::string name;
  InputHint hint;
  std::size_t length = 0;  // of each list
  std::size_t lists = 1;
  bool is_matrix = false;
  bool has_comma_columns = false;
  std::size_t paragraphs = 1;  // more if empty lines part one list of text evenly, as they do printed lists
  std::vector<std::string> headings;  // lines of text that are not taken as data
};

// The data for one list parameter. It is read in two steps, so that its type and size can be checked before
// memory is taken for it. Both throw Error.
class Input {
 public:
  virtual ~Input() = default;

  const InputOutline& outline() const { return outline_; }
  // The base-2 logarithm of the length. Throws Error if that is no power of two.
  int level() const;
  // Call it once, with a type that has as many atoms as the hint.
  virtual Series read(Type element, const Progress& progress) = 0;
  // Whether read_part() may be called instead, any number of times and by several processes.
  virtual bool has_parts() const { return false; }
  // `first` counts through all the lists.
  virtual Series read_part(Type element, std::size_t first, std::size_t count);

 protected:
  InputOutline outline_;
};

// Text or .npy, told apart by their content; "-" is standard input. `width` is the number of atoms in an
// element, or 0 to take it from the data.
std::unique_ptr<Input> open_input(const std::string& path, std::size_t width);
std::unique_ptr<Input> text_input(std::string bytes, const std::string& name, std::size_t width);
// The same on every machine. Each `stream` of one seed gives other values.
std::unique_ptr<Input> random_input(int level, std::uint64_t seed, std::size_t stream,
                                    const std::string& name = "--random");

}  // namespace tiezip
