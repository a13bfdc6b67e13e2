#include "prover/verified_factors.hpp"
