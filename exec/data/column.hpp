#pragma once

#include <memory>

#include "rewriter/values/value.hpp"

namespace tiezip {

// An array of atoms, laid out as storage.hpp says and aligned for any vector. It starts as zeros.
class Column {
 public:
  // Throws std::bad_alloc.
  Column(Type atom, std::size_t size);

  Type type() const { return type_; }
  std::size_t size() const { return size_; }
  std::size_t element_bytes() const { return element_bytes_; }
  void* data(std::size_t index = 0) { return bytes_.get() + index * element_bytes_; }
  const void* data(std::size_t index = 0) const { return bytes_.get() + index * element_bytes_; }

  Value get(std::size_t index) const { return Value::load(type_, data(index)); }
  void set(std::size_t index, const Value& atom) { atom.store(type_, data(index)); }

 private:
  struct Release {
    Type type;
    std::size_t size;
    void operator()(std::byte* bytes) const;
  };

  Type type_;
  std::size_t size_;
  std::size_t element_bytes_;
  std::unique_ptr<std::byte, Release> bytes_;
};

}  // namespace tiezip
