#pragma once

#include <functional>
#include <string>

namespace tiezip::fuzz {

// Each target defines it. It may refuse the bytes as the program does; any other exception is a finding.
void take(const std::string& bytes);

// False if `work` refuses its input or runs out of its budget.
bool succeeds(const std::function<void()>& work);

// Ends the program with a finding unless the claim holds.
void expect(bool holds, const char* claim);

}  // namespace tiezip::fuzz
