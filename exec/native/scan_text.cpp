#include "exec/native/scan_text.hpp"

#include <cmath>

#include <fmt/core.h>

#include "exec/native/formula_text.hpp"
#include "exec/plan/formula.hpp"

namespace tiezip::native {
namespace {

using Names = std::vector<Name>;
using Output = Scan::Output;

// A pass that only wants totals combines 2^kGatheredBits vectors into one before it scans that.
constexpr int kGatheredBits = 3;

// Lanes and vectors are counted by rank, in the scan's direction.
class ScanWriter {
 public:
  ScanWriter(Program& program, const ScanPass& pass)
      : program_(program),
        pass_(pass),
        atoms_(output_types(*pass.combine)),
        block_level_(pass.level - pass.block_bits),
        lane_bits_(std::min(program.most_lane_bits(), block_level_)),
        text_(lane_bits_) {
    const auto is_total = [](const ScanPass::Store& store) {
      return store.output.form == Output::Form::Total;
    };
    if (std::ranges::all_of(pass.stores, is_total))
      gathered_bits_ = std::min(kGatheredBits, block_level_ - lane_bits_);
  }

  NodeId write() {
    const Names carry = start();
    const int step = text_.lanes() << gathered_bits_;
    text_.statement(pass_.is_backward
                        ? fmt::format("for (long at = begin + length - {0}; at >= begin; at -= {0}) {{", step)
                        : fmt::format("for (long at = begin; at < begin + length; at += {}) {{", step));
    const Names local = scanned(gathered(0, gathered_bits_));
    const Names inclusive = carried(carry, local);
    for (const ScanPass::Store& store : pass_.stores) {
      const auto [form, atom] = store.output;
      if (form == Output::Form::Inclusive) store_vector(store, inclusive[atom]);
      if (form == Output::Form::Exclusive)
        store_vector(store, picked({carry[atom]}, {inclusive[atom]},
                                   [&](int rank) { return text_.lanes() + rank - 1; })[0]);
    }
    // Not the last lane of `inclusive`, which would put a shuffle into the chain from one turn to the next.
    const Names next = carried(carry, picked(local, local, [&](int) { return text_.lanes() - 1; }));
    for (std::size_t atom = 0; atom < atoms_.size(); ++atom)
      text_.statement(carry[atom] + " = " + next[atom]);
    text_.statement("is_fresh = false; }");
    for (const ScanPass::Store& store : pass_.stores) {
      const auto [form, atom] = store.output;
      if (form != Output::Form::Total) continue;
      const Name total = narrowed(atom, carry[atom]);
      text_.statement(fmt::format("store_lane<{}>({} + block, {}, 0)", class_of(atoms_[atom]),
                                  address(atoms_[atom], store.to, 0, true), total));
    }
    KernelText::Finished kernel = text_.finish(0);
    kernel.work = std::ldexp(kernel.work, block_level_ - lane_bits_ - gathered_bits_);
    return program_.pass(kernel);
  }

 private:
  // Of a column with 2^level atoms for each block.
  std::string address(Type atom, const Location& location, int level, bool writes) {
    const auto origin = static_cast<long>(location.index.origin);
    Footprint footprint{location.array, writes, origin, {}, {{1L << level, 1}}};
    for (int bit = 0; bit < pass_.block_bits; ++bit) footprint.strides.push_back(1L << (level + bit));
    text_.touch(footprint);
    const std::string pointer = text_.pointer(atom, location.array, false);
    return origin == 0 ? pointer : pointer + " + " + text_.number(origin);
  }

  Names start() {
    text_.statement(
        fmt::format("const long length = {}, begin = block * length", text_.number(1L << block_level_)));
    const long first_block = pass_.is_backward ? (1L << pass_.block_bits) - 1 : 0;
    text_.statement(pass_.carries.empty() ? "bool is_fresh = true"
                    : pass_.is_seeded     ? "bool is_fresh = false"
                                          : fmt::format("bool is_fresh = block == {}", first_block));
    Names carry;
    for (const Type atom : atoms_) {
      carry.push_back(pass_.carries.empty()
                          ? class_of(atom) + "::V{}"
                          : text_.call(atom, "load_one",
                                       {address(atom, pass_.carries[carry.size()], 0, false) + " + block"}));
    }
    carry = widened(carry);
    for (std::size_t atom = 0; atom < carry.size(); ++atom) {
      text_.statement(fmt::format("auto carry{} = {}", atom, carry[atom]));
      carry[atom] = fmt::format("carry{}", atom);
    }
    return carry;
  }

  // A bool of the state is a mask as wide as its widest atom, so that no step has to resize it.
  Names widened(Names state) {
    long bytes = 1;
    for (const Type atom : atoms_) bytes = std::max(bytes, atom_bytes(atom));
    for (std::size_t atom = 0; atom < state.size(); ++atom) {
      if (atoms_[atom] == Base::Bool)
        state[atom] = text_.value(fmt::format("resize<i{}>({})", 8 * bytes, state[atom]));
    }
    return state;
  }

  Name narrowed(std::size_t atom, const Name& name) {
    return atoms_[atom] == Base::Bool ? text_.call(Base::Bool, "narrow", {name}) : name;
  }

  // Lane `rank` is lane source(rank) of a and then b.
  template <class Source>
  Names picked(const Names& a, const Names& b, Source source) {
    const int mirror = pass_.is_backward ? text_.lanes() - 1 : 0;
    std::vector<int> sources(text_.lanes());
    for (int rank = 0; rank < text_.lanes(); ++rank) sources[rank ^ mirror] = source(rank) ^ mirror;
    Names names(a.size());
    for (std::size_t atom = 0; atom < a.size(); ++atom)
      names[atom] = text_.shuffle(a[atom], b[atom], sources);
    return names;
  }

  Names combined(const Names& a, const Names& b) {
    return widened(
        write_formula(text_, *pass_.combine, followed_by(a, b), {{0}}, {.leaves_masks_wide = true}));
  }

  Names carried(const Names& carry, const Names& values) {
    Names names = combined(carry, values);
    for (std::size_t atom = 0; atom < names.size(); ++atom)
      names[atom] =
          text_.value(fmt::format("__builtin_expect(is_fresh, 0) ? {} : {}", values[atom], names[atom]));
    return names;
  }

  // One vector for 2^bits of them, in which each lane is the total of as many neighbours.
  Names gathered(int first, int bits) {
    if (bits > 0) {
      const Names a = gathered(first, bits - 1);
      const Names b = gathered(first + (1 << (bits - 1)), bits - 1);
      const Names evens = picked(a, b, [](int rank) { return 2 * rank; });
      return combined(evens, picked(a, b, [](int rank) { return 2 * rank + 1; }));
    }
    const int offset = (pass_.is_backward ? (1 << gathered_bits_) - 1 - first : first) * text_.lanes();
    Names loaded;
    for (const Type atom : pass_.lift ? pass_.lift->inputs : atoms_) {
      const std::string from = address(atom, pass_.elements[loaded.size()], block_level_, false);
      loaded.push_back(text_.call(atom, "load", {fmt::format("{} + at + {}", from, offset)}));
    }
    return widened(pass_.lift ? write_formula(text_, *pass_.lift, loaded, {{0}}, {.leaves_masks_wide = true})
                              : loaded);
  }

  // On the cube of the lanes: across each dimension, the upper half takes the lower half's total.
  Names scanned(Names values) {
    const bool is_checked = std::ranges::any_of(
        pass_.combine->code, [](const Instruction& each) { return each.type == Base::Int; });
    for (int half = 1; half < text_.lanes(); half *= 2) {
      const Names totals = picked(values, values, [&](int rank) { return (rank & ~half) | (half - 1); });
      // An idle lane repeats a busy one, lest it overflow on its own account.
      const Names own = is_checked ? picked(values, values, [&](int rank) { return rank | half; }) : values;
      values = picked(values, combined(totals, own),
                      [&](int rank) { return (rank & half) == 0 ? rank : text_.lanes() + rank; });
    }
    return values;
  }

  void store_vector(const ScanPass::Store& store, const Name& state) {
    const Name name = narrowed(store.output.atom, state);
    const Type atom = atoms_[store.output.atom];
    const bool streams = is_far(program_.target(), atom_bytes(atom) << pass_.level);
    text_.statement(fmt::format("{}::store<{}>({} + at, {})", class_of(atom), streams,
                                address(atom, store.to, block_level_, true), name));
    if (streams) text_.end_with("finish_streaming()");
  }

  Program& program_;
  const ScanPass& pass_;
  Row atoms_;
  int block_level_;
  int lane_bits_;
  int gathered_bits_ = 0;
  KernelText text_;
};

}  // namespace

NodeId write_scan_pass(Program& program, const ScanPass& pass) { return ScanWriter(program, pass).write(); }

}  // namespace tiezip::native
