#pragma once

#include <nlohmann/json_fwd.hpp>

#include "cli/command.hpp"
#include "workspace/predict.hpp"

namespace tiezip::cli {

void add_prediction_options(CLI::App& app, PredictionRequest& request);

std::string prediction_text(const PredictedTimes& times);
nlohmann::ordered_json prediction_json(const PredictedTimes& times);

}  // namespace tiezip::cli
