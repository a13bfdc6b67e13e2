#pragma once

#include <string>

#include "exec/native/native.hpp"

namespace tiezip::native {

// What generated code is shaped for. It is right on any machine.
struct Target {
  int vector_bytes = 16;
  int vector_registers = 16;
  bool has_separate_adders = false;  // which work beside the multipliers, at their width
  long first_cache_bytes = 32 << 10;
  long second_cache_bytes = 512 << 10;
  int row_bits = 0;  // it runs on 2^row_bits lists, which lie one after another in each column
  Choices choices;
};

// This machine, but for what `options` name.
Target this_machine(const NativeOptions& options);

// The processor's model and features, on which code built for this machine may rely.
std::string processor_description();

}  // namespace tiezip::native
