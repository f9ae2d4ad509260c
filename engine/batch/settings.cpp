#include "engine/batch/settings.hpp"

#include <oneapi/tbb/info.h>
#include <weft/error.hpp>
#include <weft/support/strings.hpp>

#include <algorithm>
#include <cmath>
#include <fstream>

namespace weft::batch {

int available_cores() {
  double cores = tbb::info::default_concurrency();
  if (double quota = 0, period = 0; std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period) {
    cores = std::min(cores, std::ceil(quota / period));
  }
  return static_cast<int>(cores);
}

double parse_memory(const std::string& written) {
  const std::string lower = lower_case(written);
  const std::size_t unit_start = std::min(lower.find_first_not_of("0123456789. "), lower.size());
  const std::string unit = unit_start < lower.size() ? lower.substr(unit_start) : "m";
  const std::optional<double> amount = parse_number(trimmed(std::string_view(lower).substr(0, unit_start)));
  const std::size_t power = std::string_view("kmgt").find(unit[0]);
  const bool known =
      power != std::string::npos && (unit.size() == 1 || unit.substr(1) == "b" || unit.substr(1) == "ib");
  if (!amount || *amount <= 0 || !known) {
    throw InputError("--memory takes a size such as 512M or 8G, not ", in_quotes(written));
  }
  return std::ldexp(*amount, 10 * static_cast<int>(power + 1));
}

std::vector<std::string> Settings::command(const std::string& name) const {
  std::vector<std::string> words{"/proc/self/exe", name, "--out=" + folder.string(),
                                 "--checkpoint-every=" + exact_number(checkpoint_interval)};
  if (std::isfinite(time_limit)) words.push_back("--time-limit=" + exact_number(time_limit));
  for (const std::string& plugins : plugin_folders) words.push_back("--plugins=" + plugins);
  return words;
}

}  // namespace weft::batch
