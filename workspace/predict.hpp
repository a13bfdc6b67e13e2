#pragma once

#include "exec/mpi/prediction.hpp"
#include "rewriter/modules/spec.hpp"

namespace tiezip {

inline constexpr int kMostPredictedRanks = 1 << 20;

struct PredictionRequest {
  int level = 24;
  int ranks = 1;
  mpi::CostModel model;
};

struct PredictedTimes {
  Type element;
  int level = 0;
  std::vector<mpi::Prediction> by_doubling;  // on 1, 2, 4 ... ranks, up to those asked for
};

// How long the MPI engine would take. Call it on a deep stack. Throws Error.
PredictedTimes predict_times(const Spec& spec, const std::string& function, std::optional<Type> element,
                             const PredictionRequest& request);

}  // namespace tiezip
