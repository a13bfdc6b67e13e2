#pragma once

#include <set>
#include <string>

#include "rewriter/values/type.hpp"

// The Coq text that every export starts from. Its parts are in library/.
namespace tiezip::coq {

// Powerlists, booleans and integers, with map1 up to map`arity`.
std::string common_library(std::size_t arity);

// What is assumed of an atom type other than bool and int, and what follows from that. It belongs in a
// section.
std::string type_library(Type atom, const std::string& name, bool with_equality, bool with_roots);

// Those that common_library() defines, but for the maps'.
std::set<std::string> library_names();

}  // namespace tiezip::coq
