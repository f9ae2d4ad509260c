// A Slurm cluster of this one host, on loopback, for as long as the object lives.
#pragma once

#include <list>

#include "tests/batch/lab.hpp"

namespace weft::testing {

/// It has four CPUs, the partitions "main" and "other", and arrays of at most two tasks. SLURM_CONF names it, so that
/// no command of the test can reach another cluster.
class Cluster {
 public:
  /// Why none can be started here; empty if one can.
  static std::string obstacle();

  Cluster();
  ~Cluster();

 private:
  void start(Words daemon);

  TemporaryFolder folder_;
  std::list<Background> daemons_;
};

}  // namespace weft::testing
