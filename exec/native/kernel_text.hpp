#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "exec/native/sharing.hpp"
#include "rewriter/values/value.hpp"

namespace tiezip::native {

// A variable of the generated code that holds a vector of atoms.
using Name = std::string;

// The runtime's class for a type.
std::string class_of(Type atom);

// One kernel while it is being written. What differs between passes of one kind goes into its numbers and not
// into its text, so that they share the code.
class KernelText {
 public:
  explicit KernelText(int lane_bits) : lanes_(1 << lane_bits) {}

  int lanes() const { return lanes_; }

  // Equal expressions get the same name.
  Name value(const std::string& expression);
  // A function of the type's class, on its arguments.
  Name call(Type type, std::string_view function, const std::vector<std::string>& arguments);
  // One atom for each lane, or one for all.
  Name constant(Type type, std::span<const Value> atoms);
  // Lane i is lane sources[i] of a and b, side by side.
  Name shuffle(const Name& a, const Name& b, const std::vector<int>& sources);
  // A vector of residues lies below this multiple of its modulus, which is 1 unless bounded() said otherwise.
  int bound(const Name& name) const { return bounds_.contains(name) ? bounds_.at(name) : 1; }
  Name bounded(const Name& name, int bound);
  void statement(const std::string& text);
  // A block of statements, such as an inner loop. Its values are forgotten at its end.
  void open(const std::string& heading);
  void close();
  // The statements since the last time, for code that is no pass over arrays.
  std::string take_statements() { return std::exchange(statements_, {}); }

  // A variable that holds `value` when the kernel runs.
  std::string number(long value);
  // A pointer into one of the program's arrays.
  std::string pointer(Type type, int array, bool from_origin);
  // The sum, over the loop's dimensions and then the block's, of the strides of those that are set.
  std::string cursor(const std::vector<long>& strides);
  // How far that sum will have moved in the next block.
  std::string cursor_leap(const std::vector<long>& strides);
  // Notes what the statements load or store. Its strides are a cursor's.
  void touch(Footprint footprint) { footprints_.insert(std::move(footprint)); }
  // The statements so far run once, before the loop.
  void start_loop() { beginning_ += take_statements(); }
  void end_with(const std::string& statement) { endings_.insert(statement); }
  static constexpr std::string_view kTurn = "i";  // counts the turns of the loop from 0

  struct Finished {
    std::string body;
    std::vector<long> numbers;
    int lanes = 1;
    double work = 0;  // statements run
    Footprints footprints;
  };
  enum class Counting {
    Tabled,  // so that passes with any strides share the kernel
    Plain,   // with no table, if all cursors move in even steps
    Early    // they do, and the loop starts with a turn -1
  };
  // The statements run once for each setting of the cursors' first `loop_bits` dimensions.
  Finished finish(int loop_bits, Counting counting = Counting::Tabled);

 private:
  std::size_t cursor_index(const std::vector<long>& strides);
  void append_cursor_rows(int loop_bits);

  int lanes_;
  std::set<Type> types_;
  std::map<std::string, Name> names_;
  std::vector<std::map<std::string, Name>> outer_names_;
  std::map<Name, int> bounds_;
  std::map<int, std::string> pointers_;
  std::vector<std::vector<long>> cursors_;
  std::vector<long> numbers_;
  std::set<Footprint> footprints_;
  bool leaps_ = false;
  std::string preamble_;
  std::string beginning_;
  std::string statements_;
  std::set<std::string> endings_;
};

}  // namespace tiezip::native
