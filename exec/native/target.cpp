#include "exec/native/target.hpp"

#include <fstream>

#include <unistd.h>

namespace tiezip::native {

Target this_machine(const NativeOptions& options) {
  Target target;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) target.vector_bytes = 32;
  if (__builtin_cpu_supports("avx512bw") && options.vector_bytes != 32)
    target = {.vector_bytes = 64, .vector_registers = 32};
  target.has_separate_adders = __builtin_cpu_is("amd");
#else
  target.vector_registers = 32;
#endif
  if (const long bytes = ::sysconf(_SC_LEVEL1_DCACHE_SIZE); bytes > 0) target.first_cache_bytes = bytes;
  if (const long bytes = ::sysconf(_SC_LEVEL2_CACHE_SIZE); bytes > 0) target.second_cache_bytes = bytes;
  if (options.vector_bytes > 0) target.vector_bytes = options.vector_bytes;
  if (options.cache_bytes > 0) {
    target.first_cache_bytes = options.cache_bytes;
    target.second_cache_bytes = 16L * options.cache_bytes;
  }
  return target;
}

std::string processor_description() {
  std::ifstream processors("/proc/cpuinfo");
  std::string description;
  for (std::string line; std::getline(processors, line) && !line.empty();) {
    for (const char* field : {"vendor_id", "cpu family", "model", "flags", "Features", "CPU ", "isa"}) {
      if (line.starts_with(field)) description += line + '\n';
    }
  }
  return description;
}

}  // namespace tiezip::native
