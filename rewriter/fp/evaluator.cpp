#include "rewriter/fp/evaluator.hpp"

#include <fmt/core.h>

#include "rewriter/base/deep_stack.hpp"
#include "rewriter/fp/limits.hpp"
#include "rewriter/fp/print.hpp"

namespace tiezip::fp {
namespace {

constexpr std::size_t kDepthOfOneStack = 25000;
static_assert(limits::kFpDepth % kDepthOfOneStack == 0);

[[noreturn]] void refuse(const Expr& f, const Object& x) {
  if (f.form == Form::Constant) throw Undefined(f.span, "this constant is ⊥");
  std::string name = f.form == Form::Insert ? "in" : "aa";
  std::string needs = f.form == Form::Insert ? "a sequence that is not empty" : "a sequence";
  if (f.parts.empty()) name = to_source(f);
  if (f.form == Form::Primitive) needs = describe(f.primitive).needs;
  if (f.form == Form::Selector) needs += fmt::format(" of length {} or more", f.index);
  throw Undefined(f.span,
                  fmt::format("`{}` gives ⊥: it needs {}, but is given {}", name, needs, abridged(x)));
}

[[noreturn]] void refuse(const Expr& f, const Object& first, const Object& second) {
  refuse(f, Object::pair(first, second));
}

[[noreturn]] void refuse_depth(const Expr& f) {
  throw Error(
      f.span,
      fmt::format("the recursion nests deeper than the limit of {} forms and calls", limits::kFpDepth),
      "see that it ends for this object; a long loop is written (while p; f)");
}

[[noreturn]] void refuse_loop(const Expr& loop, const std::string& limit) {
  throw Error(loop.span, "this loop goes past the limit of " + limit,
              "see that its test comes to give *f* for this object");
}

bool is_pair_primitive(const Expr& f) { return f.form == Form::Primitive && takes_pair(f.primitive); }

}  // namespace

Object Evaluator::apply(const Expr& f, const Object& x) {
  budget_.spend();
  if (f.form > Form::Constant) return descend(f, x);
  ++steps_;
  if (f.form == Form::Selector && f.index <= x.size()) return x[f.index - 1];
  const std::uint64_t before = budget_.spent();
  Object value = f.form == Form::Primitive ? value_of(f.primitive, x, budget_) : f.constant;
  if (value.is_bottom()) refuse(f, x);
  if (value.is_number()) words_ += budget_.spent() - before;
  return value;
}

Object Evaluator::apply(const Expr& f, const Object& first, const Object& second) {
  if (!is_pair_primitive(f)) return apply(f, Object::pair(first, second));
  ++steps_;
  const std::uint64_t before = budget_.spent();
  Object value = value_of(f.primitive, first, second, budget_);
  if (value.is_bottom()) refuse(f, first, second);
  if (value.is_number()) words_ += budget_.spent() - before;
  return value;
}

Object Evaluator::insert(const Expr& f, std::span<const Object> items) {
  budget_.spend(items.size());
  Object value = items.back();
  for (std::size_t i = items.size() - 1; i-- > 0;) value = apply(f, items[i], value);
  return value;
}

// An evaluator that has thrown is not used again, so nothing is put back on that way out.
Object Evaluator::descend(const Expr& f, const Object& x) {
  Object value;
  if (++depth_ % kDepthOfOneStack == 0) {
    if (depth_ >= limits::kFpDepth) refuse_depth(f);
    on_deep_stack([&] { value = apply_form(f, x); });
  } else {
    const bool is_offered = is_sharing_ && f.form != Form::Compose;
    if (is_offered) value = x;
    if (!is_offered || share({&f, 1}, value) == 0) value = apply_form(f, x);
  }
  --depth_;
  return value;
}

template <class Item>
Object Evaluator::apply_to_all(std::size_t size, Item item) {
  budget_.spend(size);
  const bool was_within = std::exchange(is_within_all_, true);
  if (!was_within) most_items_ = std::max(most_items_, size);
  Object value = Object::tabulate(size, item);
  is_within_all_ = was_within;
  return value;
}

Object Evaluator::apply_form(const Expr& f, const Object& x) {
  const std::vector<Expr>& parts = f.parts;
  switch (f.form) {
    case Form::Call: count_turn(); return apply(program_.body_of(f), x);
    case Form::Compose: return apply_chain(parts, x);
    case Form::Construct:
      return Object::tabulate(parts.size(), [&](std::size_t i) { return apply(parts[i], x); });
    case Form::Condition: return apply(parts[truth_of(parts[0], apply(parts[0], x)) ? 1 : 2], x);
    case Form::Insert:
      if (x.size() == 0) refuse(f, x);
      return insert(parts[0], x.items());
    case Form::ApplyToAll:
      if (!x.is_sequence()) refuse(f, x);
      return apply_to_all(x.size(), [&](std::size_t i) { return apply(parts[0], x[i]); });
    default: return repeat(f, x);
  }
}

Object Evaluator::apply_chain(std::span<const Expr> chain, const Object& x) {
  // The argument is not copied, for threads that share it would contend for its count.
  Object value = is_sharing_ ? x : Object();
  for (const Object* now = &x; !chain.empty(); now = &value) {
    std::size_t done = is_sharing_ ? share(chain, value) : 0;
    if (done == 0) {
      Object next = chain.size() > 1 ? apply_two(chain[chain.size() - 2], chain.back(), *now) : Object();
      done = next.is_bottom() ? 1 : 2;
      value = next.is_bottom() ? apply(chain.back(), *now) : std::move(next);
    }
    chain = chain.first(chain.size() - done);
  }
  return value;
}

// Where `inner` only makes pairs for `outer`, they are not kept. Elsewhere it does nothing, and gives ⊥.
Object Evaluator::apply_two(const Expr& outer, const Expr& inner, const Object& x) {
  if (is_pair_primitive(outer) && inner.form == Form::Construct && inner.parts.size() == 2) {
    const Object first = apply(inner.parts[0], x);
    return apply(outer, first, apply(inner.parts[1], x));
  }
  if (outer.form != Form::ApplyToAll || x.size() != 2) return {};
  const bool left_varies = inner.is(Primitive::Distr) || inner.is(Primitive::Trans);
  const bool right_varies = inner.is(Primitive::Distl) || inner.is(Primitive::Trans);
  const Object& many = x[left_varies ? 0 : 1];
  if (!(left_varies || right_varies) || many.size() == 0 || (right_varies && x[1].size() != many.size()))
    return {};
  if (is_sharing_ && inner.is(Primitive::Trans)) return {};
  ++steps_;
  const Object* left = left_varies ? x[0].items().data() : &x[0];
  const Object* right = right_varies ? x[1].items().data() : &x[1];
  return apply_to_all(many.size(), [&](std::size_t i) {
    return apply(outer.parts[0], left[left_varies ? i : 0], right[right_varies ? i : 0]);
  });
}

Object Evaluator::repeat(const Expr& loop, Object x) {
  const std::uint64_t words_before = words_;
  for (std::uint64_t turn = 0; truth_of(loop.parts[0], apply(loop.parts[0], x)); ++turn) {
    if (turn == limits::kFpTurns) refuse_loop(loop, fmt::format("{} turns", limits::kFpTurns));
    // Numbers that keep growing would put off the last turn for days.
    if (words_ - words_before > limits::kFpLoopWords)
      refuse_loop(loop, fmt::format("{} GiB of arithmetic on long numbers", limits::kFpLoopWords >> 27));
    count_turn();
    x = apply(loop.parts[1], x);
  }
  return x;
}

void Evaluator::count_turn() {
  if (++turns_ % 256 == 0) check_in();
}

bool Evaluator::truth_of(const Expr& test, const Object& value) {
  if (value.is_boolean()) return value.is_true();
  throw Undefined(test.span,
                  fmt::format("this test gives {}, not *t* or *f*, so its form gives ⊥", abridged(value)));
}

Object evaluate(const Program& program, const Expr& f, const Object& x, const Budget& budget) {
  try {
    return x.is_bottom() ? x : Evaluator(program, budget).apply(f, x);
  } catch (const Undefined&) {
    return {};
  }
}

}  // namespace tiezip::fp
