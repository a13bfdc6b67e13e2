#pragma once

#include <functional>

#include "workspace/derivation/session.hpp"

namespace tiezip::fp {

struct Program;

// A derivation in FP's algebra that is in progress: of a function, or of an equation `f = g`.
//
// Like a derivation::Session it is a value, and each move gives a new one or throws, Error or Stopped. Any
// thread with a deep stack may call it; calls on related sessions take turns.
class Session {
 public:
  using Allowance = derivation::Allowance;
  using Offer = derivation::Offer;
  using Side = derivation::Side;

  static Session open(std::shared_ptr<const Program> program, std::string subject,
                      const Allowance& allowance = {});

  const std::shared_ptr<const Program>& program() const;
  const std::string& subject() const;
  // Its last row is open, until the two sides of an equation have met.
  const derivation::ShownCase& shown() const;
  bool is_derived() const { return !shown().is_open(); }
  bool is_refuted() const;
  std::string summary() const;
  // As `tiezip derive` prints a calculation.
  std::string text() const;

  // `part` is one of that side's PrintedTerm in the last row. An offer that has premises is a law whose
  // condition is not shown, and applying it throws an Error that says so.
  std::vector<Offer> offers(Side side, std::size_t part, const Allowance& allowance = {}) const;
  [[nodiscard]] Session apply(std::size_t part, const Offer& offer, const Allowance& allowance = {}) const;
  // Takes the steps that `tiezip derive` would.
  [[nodiscard]] Session finish(const Allowance& allowance = {}) const;
  // Takes back that row and all after it.
  [[nodiscard]] Session go_on_from(std::size_t row, const Allowance& allowance = {}) const;

  bool can_undo() const { return now_ > 0; }
  bool can_redo() const { return now_ + 1 < versions_.size(); }
  [[nodiscard]] Session undo() const;
  [[nodiscard]] Session redo() const;

  // The same moves in another text of the program, as far as they hold there.
  [[nodiscard]] Session moved_to(std::shared_ptr<const Program> program,
                                 const Allowance& allowance = {}) const;

 private:
  struct Desk;
  struct Taken;
  struct Version;
  using Move = std::function<Session(const Session&, const Allowance&)>;

  const Version& version() const { return *versions_[now_]; }
  // The desk must be locked.
  Session followed_by(std::vector<Taken> steps, Move move) const;

  std::shared_ptr<Desk> desk_;
  std::vector<std::shared_ptr<const Version>> versions_;
  std::size_t now_ = 0;
};

}  // namespace tiezip::fp
