#include "engine/report/summary.hpp"

#include <nlohmann/json.hpp>

namespace weft::engine {

using Json = nlohmann::ordered_json;

std::string summary_json(const Outcome& outcome) {
  Json summary{{"weft", run_folder_version}, {"status", outcome.status}};
  if (!outcome.error.empty()) summary["error"] = outcome.error;
  summary["pipeline"] = outcome.pipeline;
  summary["vars"] = Json::object();
  for (const auto& [name, value] : outcome.vars) {
    const Json parsed = Json::parse(value, nullptr, false);
    summary["vars"][name] = parsed.is_discarded() ? Json(value) : parsed;
  }
  summary["seed"] = outcome.seed;
  summary["metrics"] = Json::object();
  for (const auto& [name, value] : outcome.metrics) summary["metrics"][name] = value;
  summary["seconds"] = outcome.seconds;
  summary["threads"] = outcome.threads;
  summary["weight_count"] = outcome.weight_count;
  summary["notices"] = Json::array();
  for (const Notice& notice : outcome.notices) {
    summary["notices"].push_back({{"node", notice.node}, {"message", notice.message}, {"warning", notice.warning}});
  }
  summary["files"] = outcome.files;
  return summary.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string var_text(const std::string& json) {
  const Json value = Json::parse(json, nullptr, false);
  return value.is_string() ? value.get<std::string>() : json;
}

}  // namespace weft::engine
