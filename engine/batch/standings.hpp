// Which cases did best, by their means over seeds.
#pragma once

#include <span>

#include "engine/batch/ledger.hpp"

namespace weft::batch {

struct Estimate {
  /// NaN without any value.
  double mean;
  /// Half the width of Student's 95% interval of the mean; NaN with fewer than two values.
  double margin;
};

Estimate estimate(std::span<const double> values);

/// NaN if the record has no such metric.
double metric_of(const Record& record, const std::string& name);

struct Standing {
  std::size_t case_number = 0;
  /// The number of its runs that are done; only they count.
  std::size_t done = 0;
  /// One for each metric.
  std::vector<Estimate> estimates;
};

struct Standings {
  /// Every metric of any run. The first decides the order.
  std::vector<std::string> metrics;
  bool maximize = false;
  /// The best first. A case with a run that went wrong comes after all without, as its mean leaves that run out.
  std::vector<Standing> cases;
  /// What the order is, in words.
  std::string order;
};

Standings rank(const Ledger& ledger);

}  // namespace weft::batch
