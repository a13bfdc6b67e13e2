#include "rewriter/fp_algebra/shapes.hpp"

namespace tiezip::fp {
namespace {

using Sort = Shape::Sort;
using Terms = std::unordered_set<Term>;

constexpr int kMostWork = 4000;
constexpr int kDeepest = 300;

Shape tuple_of(std::vector<Shape> items) {
  return {Sort::Sequence, items.size(), true, std::make_shared<std::vector<Shape>>(std::move(items))};
}

Shape sequence_of(const Shape& item, std::size_t least) {
  return {Sort::Sequence, least, false, std::make_shared<std::vector<Shape>>(1, item)};
}

Shape item_of(const Shape& shape, std::size_t index) {
  if (!shape.items || (shape.is_exact && index >= shape.least)) return {};
  return (*shape.items)[shape.is_exact ? index : 0];
}

class Analysis {
 public:
  explicit Analysis(FunctionTerms& terms) : terms_(terms) {}

  // `defined` have values on the argument at hand.
  Outcome of(Term function, const Shape& x, const Terms& defined = {}) {
    Outcome outcome;
    if (may_work() && depth_ < kDeepest) {
      ++depth_;
      outcome = of_form(function, x, defined);
      --depth_;
    }
    outcome.is_total |= defined.contains(function);
    return outcome;
  }

  // Adds `function`, and all that it is sure to apply to its own argument.
  void add_applied(Term function, Terms& applied) {
    if (!may_work() || !applied.insert(function).second) return;
    const Form form = terms_.head(function).form;
    if (form == Form::Compose) add_applied(function[1], applied);
    if (form == Form::Condition || form == Form::While) add_applied(function[0], applied);
    if (form != Form::Construct) return;
    for (const Term part : FunctionTerms::parts(function)) add_applied(part, applied);
  }

 private:
  bool may_work() { return ++work_ <= kMostWork; }

  Shape either(const Shape& a, const Shape& b) {
    if (a.sort != b.sort || !may_work()) return {};
    if (a.sort != Sort::Sequence) return a;
    if (!a.is_exact || !b.is_exact || a.least != b.least)
      return sequence_of(either(any_item(a), any_item(b)), std::min(a.least, b.least));
    std::vector<Shape> items(a.least);
    for (std::size_t i = 0; i < items.size(); ++i) items[i] = either(item_of(a, i), item_of(b, i));
    return tuple_of(std::move(items));
  }

  Shape any_item(const Shape& shape) {
    Shape item = item_of(shape, 0);
    for (std::size_t i = 1; shape.is_exact && i < shape.least; ++i) item = either(item, item_of(shape, i));
    return item;
  }

  Shape shape_of(const Object& object) {
    if (!object.is_sequence())
      return {object.is_number() ? Sort::Number : object.is_boolean() ? Sort::Truth : Sort::Any};
    if (!may_work() || object.size() > kMostWork) return sequence_of({}, object.size());
    std::vector<Shape> items;
    for (const Object& item : object.items()) items.push_back(shape_of(item));
    return tuple_of(std::move(items));
  }

  Outcome of_form(Term f, const Shape& x, const Terms& defined) {
    const Expr& head = terms_.head(f);
    switch (head.form) {
      case Form::Primitive:
        return takes_pair(head.primitive) ? of_binary(head.primitive, x) : of_unary(head.primitive, x);
      case Form::Selector: return {item_of(x, head.index - 1), head.index <= x.least};
      case Form::Constant: return {shape_of(head.constant), !head.constant.is_bottom()};
      case Form::Call: return of_call(f, x, defined);
      case Form::Compose: {
        const Outcome inner = of(f[1], x, defined);
        const Outcome outer = of(f[0], inner.shape);
        return {outer.shape, inner.is_total && outer.is_total};
      }
      case Form::Construct: return of_construction(f, x, defined);
      case Form::Condition: {
        const Outcome test = of(f[0], x, defined);
        const Outcome yes = of(f[1], x, defined);
        const Outcome no = of(f[2], x, defined);
        return {either(yes.shape, no.shape),
                test.is_total && test.shape.sort == Sort::Truth && yes.is_total && no.is_total};
      }
      case Form::Insert: return of_insert(f[0], x);
      case Form::ApplyToAll: {
        const Outcome each = of(f[0], any_item(x));
        return {sequence_of(each.shape, x.least), x.sort == Sort::Sequence && each.is_total};
      }
      case Form::While: break;
    }
    return {};
  }

  Outcome of_call(Term call, const Shape& x, const Terms& defined) {
    const Term body = terms_.body_of(call);
    if (!body || !entered_.insert(body).second) return {};
    Outcome outcome = of(body, x, defined);
    entered_.erase(body);
    return outcome;
  }

  Outcome of_construction(Term f, const Shape& x, const Terms& defined) {
    std::vector<Shape> items;
    bool is_total = true;
    for (const Term part : FunctionTerms::parts(f)) {
      const Outcome outcome = of(part, x, defined);
      items.push_back(outcome.shape);
      is_total &= outcome.is_total;
    }
    return {tuple_of(std::move(items)), is_total};
  }

  // Numbers, or truth values, stay so if the function keeps them so.
  Outcome of_insert(Term f, const Shape& x) {
    Shape item = any_item(x);
    if (item.sort == Sort::Sequence || of(f, tuple_of({item, item})).shape.sort != item.sort) item = {};
    return {item, x.least > 0 && of(f, tuple_of({item, item})).is_total};
  }

  Outcome of_binary(Primitive primitive, const Shape& x) {
    using enum Primitive;
    const bool is_pair = x.is_exact && x.least == 2;
    const auto both_are = [&](Sort sort) {
      return is_pair && item_of(x, 0).sort == sort && item_of(x, 1).sort == sort;
    };
    switch (primitive) {
      case Add:
      case Subtract:
      case Multiply: return {{Sort::Number}, both_are(Sort::Number)};
      case Divide: return {{Sort::Number}, false};
      case Less:
      case Greater: return {{Sort::Truth}, both_are(Sort::Number)};
      case Eq: return {{Sort::Truth}, is_pair};
      case And:
      case Or: return {{Sort::Truth}, both_are(Sort::Truth)};
      default: break;
    }
    const bool one_is_first = primitive == Distl || primitive == Apndl;
    const Shape one = item_of(x, one_is_first ? 0 : 1);
    const Shape many = item_of(x, one_is_first ? 1 : 0);
    const Shape each = any_item(many);
    const bool is_total = is_pair && many.sort == Sort::Sequence;
    if (primitive == Apndl || primitive == Apndr)
      return {sequence_of(either(one, each), many.least + 1), is_total};
    return {sequence_of(one_is_first ? tuple_of({one, each}) : tuple_of({each, one}), many.least), is_total};
  }

  Outcome of_unary(Primitive primitive, const Shape& x) {
    using enum Primitive;
    switch (primitive) {
      case Id: return {x, true};
      case Atom:
      case Null: return {{Sort::Truth}, true};
      case Not: return {{Sort::Truth}, x.sort == Sort::Truth};
      case Length: return {{Sort::Number}, x.sort == Sort::Sequence};
      case Tl:
      case Tlr: return {sequence_of(any_item(x), x.least > 0 ? x.least - 1 : 0), x.least > 0};
      case Rotl:
      case Rotr: return {sequence_of(any_item(x), x.least), x.sort == Sort::Sequence};
      case Trans: return {sequence_of(sequence_of(any_item(any_item(x)), x.least), 0), false};
      default: return {};
    }
  }

  FunctionTerms& terms_;
  Terms entered_;  // the bodies of the calls that are being followed
  int work_ = 0;
  int depth_ = 0;
};

}  // namespace

Outcome outcome_of(FunctionTerms& terms, Term function, const Shape& argument, Term beside) {
  Terms defined;
  if (beside) Analysis(terms).add_applied(beside, defined);
  return Analysis(terms).of(function, argument, defined);
}

}  // namespace tiezip::fp
