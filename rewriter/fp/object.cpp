#include "rewriter/fp/object.hpp"

#include <algorithm>
#include <map>
#include <memory>

#include <fmt/core.h>

#include "rewriter/base/error.hpp"
#include "rewriter/fp/limits.hpp"

namespace tiezip::fp {
namespace {

std::atomic<std::int64_t> live_bytes = 0;

// A thread tells the others of its bytes only now and then.
class Tally {
 public:
  ~Tally() { live_bytes += untold_; }

  void take(std::int64_t bytes) {
    untold_ += bytes;
    if (untold_ < kBatch) return;
    live_bytes += std::exchange(untold_, 0);
    if (live_bytes <= limits::kFpObjectBytes) return;
    live_bytes -= bytes;
    throw Error(fmt::format("the objects grow past the limit of {} GiB", limits::kFpObjectBytes >> 30),
                "use a smaller object, or look for a loop that never ends");
  }
  void give_back(std::int64_t bytes) {
    untold_ -= bytes;
    if (untold_ < -kBatch) live_bytes += std::exchange(untold_, 0);
  }

 private:
  static constexpr std::int64_t kBatch = 1 << 20;
  std::int64_t untold_ = 0;
};

thread_local Tally tally;

// Classes of sequences that one comparison takes to be equal, after Hopcroft and Karp. An object that shares
// its parts then costs what it takes in memory, and not what it would take in print.
class Likeness {
 public:
  using Items = std::pair<const Object*, std::size_t>;

  // Whether they were apart.
  bool unite(Items a, Items b) {
    a = leader_of(a);
    b = leader_of(b);
    if (a != b) leaders_[a] = b;
    return a != b;
  }

 private:
  Items leader_of(Items items) {
    Items leader = items;
    for (auto next = leaders_.find(leader); next != leaders_.end(); next = leaders_.find(leader))
      leader = next->second;
    while (items != leader) items = std::exchange(leaders_[items], leader);
    return leader;
  }

  std::map<Items, Items> leaders_;
};

}  // namespace

struct Object::Box : Cell {
  Rational number;
  std::string text;
  bool is_quoted = false;

  std::int64_t bytes() const {
    return sizeof(Box) + text.size() +
           (number.numerator().bit_length() + number.denominator().bit_length()) / 8;
  }
  Object counted_as(Tag tag) {
    std::unique_ptr<Box> owner(this);
    tally.take(bytes());
    return {owner.release(), tag};
  }
};

const Object::Box& Object::box() const { return *static_cast<const Box*>(cell()); }
Rational Object::number() const { return is_small() ? Rational(small()) : box().number; }
const std::string& Object::text() const { return box().text; }
bool Object::is_quoted() const { return box().is_quoted; }

Object Object::number(const Rational& value) {
  if (const auto small = value.numerator().to_int64(); small && value.is_integer()) return integer(*small);
  return (new Box{{}, value})->counted_as(kLarge);
}

Object Object::string(std::string text, bool is_quoted) {
  return (new Box{{}, {}, std::move(text), is_quoted})->counted_as(kString);
}

Object Object::sequence(std::vector<Object> items) {
  if (std::ranges::any_of(items, &Object::is_bottom)) return {};
  return tabulate(items.size(), [&](std::size_t i) { return std::move(items[i]); });
}

Object Object::pair(Object first, Object second) {
  return tabulate(2, [&](std::size_t i) { return std::move(i == 0 ? first : second); });
}

Object Object::allocate(std::size_t size, std::size_t margin) {
  if (size == 0) return {kEmpty, 0};
  const std::size_t capacity = size + 2 * margin;
  const std::size_t bytes = sizeof(Block) + capacity * sizeof(Object);
  tally.take(bytes);
  auto* block = new (::operator new(bytes)) Block;
  block->capacity = capacity;
  block->front.store(margin, std::memory_order_relaxed);
  block->back.store(margin, std::memory_order_relaxed);
  return {block, range(margin, size)};
}

void Object::release() noexcept {
  Block* dead = nullptr;
  const auto drop = [&](const Object& object) {
    std::atomic<std::size_t>& references = object.cell()->references;
    if (references.load(std::memory_order_acquire) != 1 &&
        references.fetch_sub(1, std::memory_order_acq_rel) != 1)
      return;
    if (object.tag() == kItems) {
      object.block()->next_dead = std::exchange(dead, object.block());
    } else {
      tally.give_back(object.box().bytes());
      delete &object.box();
    }
  };
  drop(*this);
  while (dead) {
    Block* block = std::exchange(dead, dead->next_dead);
    for (const Object& item : std::span(block->items() + block->front, block->items() + block->back)) {
      if (item.is_counted()) drop(item);
    }
    tally.give_back(sizeof(Block) + block->capacity * sizeof(Object));
    ::operator delete(block);
  }
}

Object Object::slice(std::size_t begin, std::size_t count) const {
  // A small part is copied, so that it does not keep the rest alive.
  if (count <= 4 || count < block()->capacity / 4)
    return tabulate(count, [&](std::size_t i) { return (*this)[begin + i]; });
  Object part = *this;
  part.form_ = range(first() + begin, count);
  return part;
}

Object Object::extended(const Object& item, bool at_front) const {
  if (item.depth() < depth()) {
    std::uint32_t edge = at_front ? first() : first() + size();
    const bool has_room = edge != (at_front ? 0 : block()->capacity);
    if (has_room && (at_front ? block()->front.compare_exchange_strong(edge, edge - 1)
                              : block()->back.compare_exchange_strong(edge, edge + 1))) {
      new (block()->items() + edge - at_front) Object(item);
      Object longer = *this;
      longer.form_ = range(first() - at_front, size() + 1);
      return longer;
    }
  }
  Object longer = allocate(size() + 1, size() < 8 ? 0 : size() / 2);
  if (at_front) longer.fill_next(item);
  for (const Object& old : items()) longer.fill_next(old);
  if (!at_front) longer.fill_next(item);
  return longer;
}

bool same(const Object& a, const Object& b, Budget& budget) {
  std::vector<std::pair<const Object*, const Object*>> open;
  const auto may_be_same = [&](const Object& x, const Object& y) {
    if (x.tag() != y.tag() || x.size() != y.size()) return false;
    if (!x.is_counted()) return x.is_bottom() || x.small() == y.small();
    if (x.cell() == y.cell() && x.form_ == y.form_) return true;
    if (x.size() == 0) return x.box().number == y.box().number && x.text() == y.text();
    open.emplace_back(&x, &y);
    return true;
  };
  if (!may_be_same(a, b)) return false;
  // Remembering a pair costs as much as comparing some tens of items, so it is done only that often.
  constexpr std::size_t kItemsForOneMemory = 64;
  Likeness likeness;
  std::size_t compared = 0;
  while (!open.empty()) {
    const auto [x, y] = open.back();
    open.pop_back();
    compared += x->size();
    if (compared >= kItemsForOneMemory) {
      if (!likeness.unite({&(*x)[0], x->size()}, {&(*y)[0], y->size()})) continue;
      compared = 0;
    }
    budget.spend(x->size());
    if (!std::ranges::equal(x->items(), y->items(), may_be_same)) return false;
  }
  return true;
}

bool operator==(const Object& a, const Object& b) {
  Budget unlimited;
  return same(a, b, unlimited);
}

}  // namespace tiezip::fp
