#pragma once

#include <deque>
#include <functional>
#include <unordered_map>
#include <vector>

#include "rewriter/base/source.hpp"
#include "rewriter/values/type.hpp"

namespace tiezip {

// What an open type may become. A tuple's parts are held to the same bases.
struct Allowed {
  Bases bases = {kAtoms, Base::Tuple};
  bool function = false;
  bool is_decimal = false;  // it is written with a decimal point, so a run does not choose rat for it

  static Allowed anything() { return {.function = true}; }
};

// A type while it is inferred. Lists are left out: [a] is a here, so that lifting changes no type. Shapes and
// levels are the Specialiser's job.
struct Ty {
  enum class Form { Open, Atom, Tuple, Arrow };
  Form form = Form::Open;
  Allowed allowed;
  Type atom;
  std::vector<Ty*> parts;
  Ty* link = nullptr;  // what an open type has become
  std::size_t weight = 1;
};

inline Ty* resolve(Ty* type) {
  while (type->link) type = type->link;
  return type;
}

// `real` is the type of re, im and abs of `whole`.
struct RealOf {
  Ty* whole;
  Ty* real;
  Span span;
};

// The open types in `types`, in the order in which they first occur.
std::vector<Ty*> open_types(std::span<Ty* const> types);
// The parts of a tuple, however nested; any other type alone.
std::vector<Ty*> leaves_of(Ty* type);
// The parameters of a function type, then its result.
std::vector<Ty*> spine_of(Ty* type);
// In words, for a diagnostic.
std::string describe(Ty* type);

// Owns types and unifies them.
class TypeGraph {
 public:
  Ty* open(Allowed allowed = {}) { return add({.allowed = allowed}); }
  Ty* of(Type scalar);
  Ty* tuple(std::vector<Ty*> parts) { return add({.form = Ty::Form::Tuple, .parts = std::move(parts)}); }
  // The parameters, then the result.
  Ty* function(std::span<Ty* const> spine);
  Ty* function(std::initializer_list<Ty*> spine) { return function(std::span(spine)); }
  // A copy in which each open type is replaced as `copies` says, or else by a new one that is added there.
  Ty* copy(Ty* type, std::unordered_map<Ty*, Ty*>& copies);

  // Changes nothing when it fails. Throws Error, at `span`, for a type past the limit of size.
  bool unify(Ty* a, Ty* b, const Span& span = {});

  void relate(const RealOf& relation) { relations_.push_back(relation); }
  // Draws all that follows from the relations, and drops the settled ones. Throws Error if they cannot hold.
  void settle_relations();
  std::vector<RealOf>& relations() { return relations_; }

 private:
  Ty* add(Ty type) { return &types_.emplace_back(std::move(type)); }
  bool merge(Ty* a, Ty* b);
  bool restrict(Ty* type, Allowed allowed, const Ty* inside);
  void change(Ty* open, Allowed allowed, Ty* link);
  // Whether the relation is settled.
  bool narrow(const RealOf& relation);

  struct Change {
    Ty* type;
    Allowed allowed;
  };
  std::deque<Ty> types_;
  std::vector<Change> changes_;
  std::vector<RealOf> relations_;
  std::size_t visited_ = 0;
  std::size_t progress_ = 0;
};

}  // namespace tiezip
