#pragma once

#include <atomic>
#include <new>
#include <span>
#include <utility>
#include <vector>

#include "rewriter/base/budget.hpp"
#include "rewriter/numbers/rational.hpp"

namespace tiezip::fp {

// An object of FP. It never changes, a copy costs nothing, and threads may share it. Nothing here recurses,
// so it may nest to any depth. Its makers throw Error once all objects together pass their limit of memory.
class Object {
 public:
  // ⊥, which no sequence holds.
  Object() = default;
  Object(const Object& other) noexcept : word_(other.word_), form_(other.form_) {
    if (is_counted()) cell()->references.fetch_add(1, std::memory_order_relaxed);
  }
  Object(Object&& other) noexcept : word_(other.word_), form_(std::exchange(other.form_, kBottom)) {}
  Object& operator=(Object other) noexcept {
    std::swap(word_, other.word_);
    std::swap(form_, other.form_);
    return *this;
  }
  ~Object() {
    if (is_counted()) release();
  }

  static Object boolean(bool value) { return {kBoolean, value}; }
  static Object integer(std::int64_t value) { return {kSmall, value}; }
  static Object number(const Rational& value);
  // `is_quoted` says only how it is printed.
  static Object string(std::string text, bool is_quoted);
  static Object sequence(std::vector<Object> items);
  static Object pair(Object first, Object second);
  // The sequence of item(0), item(1), ..., made in that order.
  template <class Item>
  static Object tabulate(std::size_t size, Item item);

  bool is_bottom() const { return form_ == kBottom; }
  bool is_boolean() const { return form_ == kBoolean; }
  bool is_number() const { return form_ == kSmall || form_ == kLarge; }
  // An integer of 64 bits.
  bool is_small() const { return form_ == kSmall; }
  bool is_string() const { return form_ == kString; }
  bool is_sequence() const { return form_ == kEmpty || tag() == kItems; }

  bool is_true() const { return is_boolean() && word_.small != 0; }
  std::int64_t small() const { return word_.small; }
  Rational number() const;
  const std::string& text() const;
  bool is_quoted() const;
  // An atom has none.
  std::size_t size() const { return form_ >> kSizeShift; }
  std::span<const Object> items() const { return {size() > 0 ? &(*this)[0] : nullptr, size()}; }
  const Object& operator[](std::size_t index) const { return block()->items()[first() + index]; }

  // Of a sequence. Along a recursion each takes constant time on average.
  Object slice(std::size_t begin, std::size_t count) const;
  Object with_first(const Object& item) const { return extended(item, true); }
  Object with_last(const Object& item) const { return extended(item, false); }

  friend bool same(const Object& a, const Object& b, Budget& budget);
  friend bool operator==(const Object& a, const Object& b);

 private:
  enum Tag : std::uint64_t { kBottom, kBoolean, kSmall, kEmpty, kLarge, kString, kItems };
  static constexpr int kFirstShift = 4;
  static constexpr int kSizeShift = 34;

  struct Cell {
    std::atomic<std::size_t> references = 1;
  };
  struct Box;
  // Room for items, of which sequences see ranges. One that ends at an edge may claim the place beside it.
  struct Block : Cell {
    std::uint32_t capacity = 0;
    std::uint32_t depth = 1;  // more than that of each item, so that no block comes to hold itself
    std::atomic<std::uint32_t> front = 0;
    std::atomic<std::uint32_t> back = 0;
    Block* next_dead = nullptr;

    Object* items() { return reinterpret_cast<Object*>(this + 1); }
  };
  union Word {
    std::int64_t small;
    Cell* cell;
  };

  Object(Tag tag, std::int64_t small) : word_{.small = small}, form_(tag) {}
  Object(Cell* cell, std::uint64_t form) : word_{.cell = cell}, form_(form) {}
  static std::uint64_t range(std::uint64_t first, std::uint64_t size) {
    return kItems | first << kFirstShift | size << kSizeShift;
  }
  // `size` places yet to be filled, with `margin` more on either side.
  static Object allocate(std::size_t size, std::size_t margin);
  void fill_next(Object item) {
    Block& room = *block();
    if (item.depth() >= room.depth) room.depth = item.depth() + 1;
    const std::uint32_t place = room.back.load(std::memory_order_relaxed);
    new (room.items() + place) Object(std::move(item));
    room.back.store(place + 1, std::memory_order_relaxed);
  }

  std::uint64_t tag() const { return form_ & ((1U << kFirstShift) - 1); }
  std::size_t first() const { return (form_ & ((std::uint64_t{1} << kSizeShift) - 1)) >> kFirstShift; }
  bool is_counted() const { return form_ >= kLarge; }
  Cell* cell() const { return word_.cell; }
  Block* block() const { return static_cast<Block*>(word_.cell); }
  const Box& box() const;
  std::uint32_t depth() const { return size() > 0 ? block()->depth : 0; }
  Object extended(const Object& item, bool at_front) const;
  void release() noexcept;

  Word word_{};
  std::uint64_t form_ = kBottom;  // the tag, and for kItems the range
};

template <class Item>
Object Object::tabulate(std::size_t size, Item item) {
  Object result = allocate(size, 0);
  for (std::size_t i = 0; i < size; ++i) result.fill_next(item(i));
  return result;
}

}  // namespace tiezip::fp
