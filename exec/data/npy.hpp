#pragma once

#include <array>

#include "exec/data/byte_source.hpp"
#include "exec/data/input.hpp"

namespace tiezip {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

struct NpyCode {
  Base base;
  std::string_view code;  // without the byte order
};

inline constexpr auto kNpyCodes = std::to_array<NpyCode>({{Base::Bool, "b1"},
                                                          {Base::I8, "i1"},
                                                          {Base::I16, "i2"},
                                                          {Base::I32, "i4"},
                                                          {Base::I64, "i8"},
                                                          {Base::U8, "u1"},
                                                          {Base::U16, "u2"},
                                                          {Base::U32, "u4"},
                                                          {Base::U64, "u8"},
                                                          {Base::F32, "f4"},
                                                          {Base::F64, "f8"},
                                                          {Base::C64, "c8"},
                                                          {Base::C128, "c16"}});

struct NpyField {
  Type atom;
  std::size_t offset = 0;
  bool is_swapped = false;  // its byte order is not this machine's
  bool is_half = false;     // a float16, which is read as the f32 of the same value
};

struct NpyHeader {
  Type element;
  std::vector<NpyField> fields;
  std::size_t item_bytes = 0;
  bool is_fortran_order = false;
  std::vector<std::size_t> shape;
};

// Both start just after the magic bytes.
NpyHeader read_npy_header(ByteSource& source);
std::unique_ptr<Input> npy_input(ByteSource source);

// With the byte order, such as <f8. An int is an int64, and a modP is unsigned.
std::string npy_code(Type atom);

// In any case of letters.
bool has_extension(std::string_view path, std::string_view extension);

}  // namespace tiezip
