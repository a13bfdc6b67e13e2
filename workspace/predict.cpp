#include "workspace/predict.hpp"

#include "exec/mpi/rank_program.hpp"
#include "workspace/running/job.hpp"

namespace tiezip {

PredictedTimes predict_times(const Spec& spec, const std::string& function, std::optional<Type> element,
                             const PredictionRequest& request) {
  const int most_bits = mpi::bits_of_ranks(request.ranks);
  const RunRequest run{.function = function, .data = RandomData{request.level}, .element = element};
  RunJob job(spec, run);
  const Plan plan = mpi::runnable(job.plan());
  PredictedTimes times{job.function().parameters.front().type().element(), request.level};
  for (int bits = 0; bits <= most_bits; ++bits)
    times.by_doubling.push_back(mpi::predict(plan, bits, request.model));
  return times;
}

}  // namespace tiezip
