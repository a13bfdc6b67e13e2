#include "cli/prediction.hpp"

#include <cmath>

#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "rewriter/base/limits.hpp"

namespace tiezip::cli {
namespace {

// CLI11's own ranges let NaN through.
std::function<std::string(const std::string&)> finite(bool may_be_zero) {
  return [may_be_zero](const std::string& text) -> std::string {
    const double value = std::strtod(text.c_str(), nullptr);
    if (std::isfinite(value) && (value > 0 || (may_be_zero && value == 0))) return "";
    return may_be_zero ? "give a finite number, 0 or more" : "give a finite number above 0";
  };
}

}  // namespace

void add_prediction_options(CLI::App& app, PredictionRequest& request) {
  auto* ranks =
      app.add_option("--ranks", request.ranks, "Predict the time of the MPI engine on up to this many")
          ->check(CLI::Range(1, kMostPredictedRanks));
  const auto add = [&](const char* name, auto& value, const char* help) {
    return app.add_option(name, value, help)->needs(ranks)->capture_default_str();
  };
  add("-n", request.level, "Predict for 2^N elements")->check(CLI::Range(0, limits::kLevel));
  add("--latency", request.model.network.latency, "Seconds for each message")->check(finite(true));
  add("--bandwidth", request.model.network.bandwidth, "Bytes that a rank sends in a second")
      ->check(finite(false));
  add("--operation", request.model.operation, "Seconds for each byte computed")->check(finite(true));
}

std::string prediction_text(const PredictedTimes& times) {
  std::string text =
      fmt::format("\nPredicted seconds for 2^{} elements of {}:\n{:>8}{:>11}{:>11}{:>11}{:>11}\n",
                  times.level, times.element.to_string(), "ranks", "total", "local", "transfer", "latency");
  for (std::size_t bits = 0; bits < times.by_doubling.size(); ++bits) {
    const mpi::Prediction& time = times.by_doubling[bits];
    text += fmt::format("{:>8}{:>11.2g}{:>11.2g}{:>11.2g}{:>11.2g}\n", 1 << bits, time.total(), time.local,
                        time.transfer, time.latency);
  }
  return text;
}

nlohmann::ordered_json prediction_json(const PredictedTimes& times) {
  auto rows = nlohmann::ordered_json::array();
  for (const mpi::Prediction& time : times.by_doubling) {
    rows.push_back({{"ranks", 1 << rows.size()},
                    {"seconds", time.total()},
                    {"local", time.local},
                    {"transfer", time.transfer},
                    {"latency", time.latency}});
  }
  return {{"type", times.element.to_string()}, {"n", times.level}, {"times", rows}};
}

}  // namespace tiezip::cli
