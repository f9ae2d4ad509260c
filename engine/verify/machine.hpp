// What one core of this machine can do at best.
#pragma once

#include <functional>
#include <map>

namespace weft::engine {

/// The mean time of `work` over the fastest of a few windows, which together take about `budget` seconds.
double best_seconds(const std::function<void()>& work, double budget);

class Machine {
 public:
  /// Measures, for about half a second.
  Machine();

  /// Multiplications and additions a second, in f32.
  double peak_flops() const { return peak_flops_; }
  /// Bytes read and written a second, by the size of the memory that is worked on.
  const std::map<double, double>& bandwidths() const { return bandwidths_; }

  /// The least time for a pass over `bytes` that does `flops`.
  double least_seconds(double bytes, double flops) const;

 private:
  double peak_flops_ = 0;
  std::map<double, double> bandwidths_;
};

}  // namespace weft::engine
