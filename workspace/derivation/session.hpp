#pragma once

#include <atomic>

#include "workspace/derivation/state.hpp"
#include "workspace/derivation/subject.hpp"

namespace tiezip::derivation {

struct Version;

// What one call may take.
struct Allowance {
  double seconds = 30;
  const std::atomic<bool>* cancelled = nullptr;
};

// A derivation in progress. All that it is, is the text of a `proof` block: each move edits that, and the
// block is then followed as `tiezip verify` follows it.
//
// A session is a value that never changes, and each move gives a new one. So a move that throws, Error if it
// does not hold or Stopped, leaves no trace. Any thread with a deep stack may call it; calls on related
// sessions take turns.
class Session {
 public:
  // At the theorem's own block, or with nothing done.
  static Session open(std::shared_ptr<const Spec> spec, const Subject& subject,
                      const Allowance& allowance = {});
  // From what draft() gave.
  static Session recover(std::shared_ptr<const Spec> spec, const std::string& draft,
                         const Allowance& allowance = {});

  const Spec& spec() const;
  const Subject& subject() const;
  const State& state() const;
  const std::string& block() const;

  // These work at the open goal of a case. `part` is one of that side's PrintedTerm.
  std::vector<Offer> offers(std::size_t open, Side side, std::size_t part,
                            const Allowance& allowance = {}) const;
  [[nodiscard]] Session apply(std::size_t open, const Offer& offer, const Allowance& allowance = {}) const;
  // Finds the reasons, unless they follow the term after `by`.
  [[nodiscard]] Session write_line(std::size_t open, Side side, const std::string& typed,
                                   const Allowance& allowance = {}) const;
  // Any move that a block can hold on one line. Its cases are opened.
  [[nodiscard]] Session make_move(std::size_t open, const std::string& move,
                                  const Allowance& allowance = {}) const;
  // The prover's steps are written out.
  [[nodiscard]] Session finish(std::size_t open, const Allowance& allowance = {}) const;

  // Takes back that row and the rest of its case, which is open there afterwards.
  [[nodiscard]] Session go_on_from(Spot spot, const Allowance& allowance = {}) const;

  bool can_undo() const { return !past_.empty(); }
  bool can_redo() const { return !future_.empty(); }
  [[nodiscard]] Session undo(const Allowance& allowance = {}) const;
  [[nodiscard]] Session redo(const Allowance& allowance = {}) const;

  // Whether it holds work that the spec does not, and that the prover would not do again by itself.
  bool is_modified() const;
  // Whether the spec holds this very block.
  bool is_saved() const { return block() == stored_; }
  std::string draft() const;
  // The spec's `text`, which may have been edited since, with the derivation in it and every other byte as it
  // was. It does not wait for other calls. Throws Error if the text has no place for it, or if the block
  // there has been edited too.
  std::string saved_into(const std::string& text) const;
  // Once that text has taken the place of the old one.
  [[nodiscard]] Session as_saved() const;

  // The same derivation in a later text of the spec, checked afresh. A block that was edited there takes its
  // place, unless it is modified. One undo gives the other.
  [[nodiscard]] Session moved_to(std::shared_ptr<const Spec> spec, const Allowance& allowance = {}) const;
  // Whether moved_to() has just kept this block over one that was edited in the text.
  bool hides_an_edit() const { return hides_an_edit_; }

 private:
  Session followed_by(std::shared_ptr<const Version> version) const;
  Session travelled(bool is_back, const Allowance& allowance) const;

  std::shared_ptr<const Version> version_;
  std::string stored_;                   // the block in the spec, if there is one
  std::vector<std::string> effortless_;  // the blocks that cost no work
  std::vector<std::string> past_;
  std::vector<std::string> future_;
  bool hides_an_edit_ = false;
};

}  // namespace tiezip::derivation
