#include "prover/guarantees/fp_associativity.hpp"

#include <algorithm>

#include "prover/smt/validity.hpp"

namespace tiezip::fp {
namespace {

constexpr std::size_t kLongestShape = 64;
constexpr std::size_t kMostWork = 20000;

// False for a string, or for an object that is too large.
bool add_shape(const Object& object, std::string& shape) {
  if (object.is_string() || object.is_bottom() || shape.size() > kLongestShape) return false;
  shape += object.is_sequence() ? '<' : object.is_number() ? 'n' : 'b';
  if (!std::ranges::all_of(object.items(), [&](const Object& item) { return add_shape(item, shape); }))
    return false;
  if (object.is_sequence()) shape += '>';
  return true;
}

bool has_shape_of(const Object& model, const Object& object) {
  if (model.is_number()) return object.is_number();
  if (model.is_boolean()) return object.is_boolean();
  return object.is_sequence() && std::ranges::equal(model.items(), object.items(), has_shape_of);
}

// The function may give ⊥, or its result's shape may depend on the values, or it is too long to follow.
struct Unknown : std::exception {};

// Applies functions to objects whose atoms stand for terms: each is the number of one in terms_.
class SymbolicRun {
 public:
  explicit SymbolicRun(const Program& program) : program_(program) {}

  bool shows_associative(const Expr& f, const Object& model, Budget& budget) {
    const auto variable = [&](const Object& atom) {
      return store_.variable("x" + std::to_string(terms_.size()), atom.is_number() ? Base::Rat : Base::Bool);
    };
    const Object a = with_atoms(model, variable);
    const Object b = with_atoms(model, variable);
    const Object c = with_atoms(model, variable);
    const auto join = [&](const Object& left, const Object& right) {
      return apply(f, Object::pair(left, right));
    };
    const Object first_two = join(a, b);
    equal(first_two, a);  // only for its demand that the shapes agree
    return is_valid(store_, {.left = equal(join(first_two, c), join(a, join(b, c)))}, {}, budget);
  }

 private:
  void spend(std::size_t work) {
    work_ += work;
    if (work_ > kMostWork) throw Unknown();
  }

  Object atom_for(Term term) {
    terms_.push_back(term);
    return Object::integer(std::ssize(terms_) - 1);
  }

  Term term_of(const Object& atom, Type type) const {
    if (!atom.is_small() || terms_[atom.small()].type() != type) throw Unknown();
    return terms_[atom.small()];
  }

  template <class Make>
  Object with_atoms(const Object& object, const Make& make) {
    spend(1);
    if (!object.is_sequence()) return atom_for(make(object));
    return Object::tabulate(object.size(), [&](std::size_t i) { return with_atoms(object[i], make); });
  }

  Object constant(const Object& object) {
    return with_atoms(object, [&](const Object& atom) {
      if (atom.is_boolean()) return store_.boolean(atom.is_true());
      if (!atom.is_number()) throw Unknown();
      return store_.constant(number(Base::Rat, atom.number()), Base::Rat);
    });
  }

  // Joins the atoms of two objects, which must have one shape.
  template <class Join>
  Object zip(const Object& a, const Object& b, const Join& join) {
    spend(1);
    if (!a.is_sequence()) return atom_for(join(terms_[a.small()], term_of(b, terms_[a.small()].type())));
    if (!b.is_sequence() || a.size() != b.size()) throw Unknown();
    return Object::tabulate(a.size(), [&](std::size_t i) { return zip(a[i], b[i], join); });
  }

  Term equal(const Object& a, const Object& b) {
    Term all = store_.boolean(true);
    zip(a, b,
        [&](Term x, Term y) { return all = store_.apply(Op::And, {all, store_.apply(Op::Equal, {x, y})}); });
    return all;
  }

  Object primitive(Primitive which, const Object& x) {
    if (takes_pair(which) && x.size() != 2) throw Unknown();
    const auto on_pair = [&](Op op, Type type) {
      return atom_for(store_.apply(op, {term_of(x[0], type), term_of(x[1], type)}));
    };
    switch (which) {
      case Primitive::Add: return on_pair(Op::Add, Base::Rat);
      case Primitive::Subtract: return on_pair(Op::Subtract, Base::Rat);
      case Primitive::Multiply: return on_pair(Op::Multiply, Base::Rat);
      case Primitive::Divide: throw Unknown();
      case Primitive::Less: return on_pair(Op::Less, Base::Rat);
      case Primitive::Greater: return on_pair(Op::Greater, Base::Rat);
      case Primitive::And: return on_pair(Op::And, Base::Bool);
      case Primitive::Or: return on_pair(Op::Or, Base::Bool);
      case Primitive::Eq: return atom_for(equal(x[0], x[1]));
      case Primitive::Not: return atom_for(store_.apply(Op::Not, {term_of(x, Base::Bool)}));
      default: break;
    }
    // The others do not look into atoms.
    Budget unlimited;
    const Object value = value_of(which, x, unlimited);
    spend(unlimited.spent());
    if (value.is_bottom()) throw Unknown();
    const bool makes_atom =
        which == Primitive::Atom || which == Primitive::Null || which == Primitive::Length;
    return makes_atom ? constant(value) : value;
  }

  Object condition(const std::vector<Expr>& parts, const Object& x) {
    const Term test = term_of(apply(parts[0], x), Base::Bool);
    if (test == store_.boolean(true)) return apply(parts[1], x);
    if (test == store_.boolean(false)) return apply(parts[2], x);
    const Object if_true = apply(parts[1], x);
    return zip(if_true, apply(parts[2], x),
               [&](Term a, Term b) { return store_.apply(Op::If, {test, a, b}); });
  }

  Object apply(const Expr& f, Object x) {
    spend(1);
    const std::vector<Expr>& parts = f.parts;
    switch (f.form) {
      case Form::Primitive: return primitive(f.primitive, x);
      case Form::Selector:
        if (f.index > x.size()) break;
        return x[f.index - 1];
      case Form::Constant: return constant(f.constant);
      case Form::Call: return apply(program_.body_of(f), x);
      case Form::Compose:
        for (std::size_t i = parts.size(); i-- > 0;) x = apply(parts[i], x);
        return x;
      case Form::Construct:
        return Object::tabulate(parts.size(), [&](std::size_t i) { return apply(parts[i], x); });
      case Form::Condition: return condition(parts, x);
      case Form::Insert: {
        if (x.size() == 0) break;
        Object value = x.items().back();
        for (std::size_t i = x.size() - 1; i-- > 0;) value = apply(parts[0], Object::pair(x[i], value));
        return value;
      }
      case Form::ApplyToAll:
        if (!x.is_sequence()) break;
        return Object::tabulate(x.size(), [&](std::size_t i) { return apply(parts[0], x[i]); });
      case Form::While: break;
    }
    throw Unknown();
  }

  const Program& program_;
  TermStore store_;
  std::vector<Term> terms_;
  std::size_t work_ = 0;
};

bool is_associative(const Program& program, const Expr& f, const Object& model, Budget& budget) {
  try {
    return SymbolicRun(program).shows_associative(f, model, budget);
  } catch (const Unknown&) {
    return false;
  }
}

}  // namespace

bool Associativity::holds(const Expr& f, std::span<const Object> values) {
  std::string shape;
  const auto is_alike = [&](const Object& value) { return has_shape_of(values[0], value); };
  if (!add_shape(values[0], shape) || !std::ranges::all_of(values, is_alike)) return false;
  const std::lock_guard lock(mutex_);
  const std::pair key(&f, std::move(shape));
  if (const auto known = verdicts_.find(key); known != verdicts_.end()) return known->second;
  return verdicts_.emplace(key, is_associative(program_, f, values[0], budget_)).first->second;
}

}  // namespace tiezip::fp
