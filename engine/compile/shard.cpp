// Nothing here looks at the number of threads or at the machine: that is why a seed gives the same bits everywhere.
#include <bit>
#include <set>

#include "engine/compile/plan.hpp"

namespace weft::engine {
namespace {

/// A lane must do this much to repay its task, and a step twice this to repay a fork.
constexpr double least_lane_nanoseconds = 15'000;
constexpr double least_task_nanoseconds = 500;
constexpr double least_call_nanoseconds = 200;
constexpr double most_lanes = 64;
/// Zeroing and summing a lane's accumulators costs this per byte, and may take this share of a step.
constexpr double sum_nanoseconds_per_byte = 0.04;
constexpr double sum_share = 0.01;
/// Half of a usual second-level cache.
constexpr double shard_bytes_in_cache = 512 << 10;
/// Long shards begin at whole vectors.
constexpr std::int64_t vector_items = 16;

struct Needs {
  double bytes_per_item = 0;
  double summed_bytes = 0;
  std::int64_t grain = 1;
};

Needs needs_of(Plan& plan, const Segment& segment) {
  Needs needs;
  std::set<int> seen;
  for (const int index : segment.operations) {
    Operation& operation = plan.operations[index];
    needs.grain = std::max(needs.grain, operation.grain);
    operation.for_each_use([&](const Use& use) {
      if (use.access == Access::read || !seen.insert(use.slot).second) return;
      const auto bytes = static_cast<double>(shard_bytes(plan.slots[use.slot].layout, use.axis, 1));
      (use.axis >= 0 ? needs.bytes_per_item : needs.summed_bytes) += bytes;
    });
  }
  return needs;
}

/// `parts` ranges of nearly equal length, which begin at multiples of `unit`.
std::vector<Shard> divide(Shard whole, std::int64_t parts, std::int64_t unit) {
  const std::int64_t units = (whole.count + unit - 1) / unit;
  parts = std::min(parts, units);
  std::vector<Shard> shards;
  for (std::int64_t part = 0; part < parts; ++part) {
    const std::int64_t begin = units * part / parts * unit;
    shards.push_back({whole.first + begin, std::min(whole.count, units * (part + 1) / parts * unit) - begin});
  }
  return shards;
}

void cut(Plan& plan, Segment& segment) {
  const std::int64_t items = plan.operations[segment.operations[0]].items;
  const Needs needs = needs_of(plan, segment);
  const double lane_work =
      std::max(least_lane_nanoseconds, least_call_nanoseconds * static_cast<double>(segment.operations.size()));
  const double affordable =
      std::max(4.0, sum_share * segment.nanoseconds / (sum_nanoseconds_per_byte * needs.summed_bytes + 1));
  const std::int64_t grains = items / needs.grain;
  const double wanted =
      std::min({segment.nanoseconds / lane_work, affordable, most_lanes, static_cast<double>(grains)});
  // A power of two divides evenly among the usual numbers of cores.
  const auto lanes = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(std::max(wanted, 1.0))));
  const std::int64_t in_cache =
      std::max(needs.grain, static_cast<std::int64_t>(shard_bytes_in_cache / (needs.bytes_per_item + 1)));
  if (lanes == 1 && in_cache >= items) {
    for (const int operation : segment.operations) plan.operations[operation].run_whole();
    return;
  }
  const std::int64_t unit = std::min(items / lanes, in_cache) >= 2 * vector_items ? vector_items : 1;
  for (const Shard lane : divide({0, items}, lanes, unit)) {
    const std::int64_t shards =
        std::min((lane.count + in_cache - 1) / in_cache, std::max<std::int64_t>(lane.count / needs.grain, 1));
    for (const Shard shard : segment.lanes.emplace_back(divide(lane, shards, unit))) {
      segment.largest_shard = std::max(segment.largest_shard, shard.count);
    }
  }
}

bool repays_a_fork(const Plan& plan) {
  std::vector<double> finished(plan.segments.size());
  double total = 0;
  double longest_path = 0;
  double tasks = 0;
  for (std::size_t index = 0; index < finished.size(); ++index) {
    const Segment& segment = plan.segments[index];
    const auto lanes = static_cast<double>(std::max<std::size_t>(segment.lanes.size(), 1));
    for (const int earlier : segment.predecessors) finished[index] = std::max(finished[index], finished[earlier]);
    finished[index] += segment.nanoseconds / lanes;
    longest_path = std::max(longest_path, finished[index]);
    total += segment.nanoseconds;
    tasks += lanes;
  }
  return total - longest_path >= std::max(least_lane_nanoseconds, tasks * least_task_nanoseconds);
}

}  // namespace

void shard(Plan& plan) {
  for (Segment& segment : plan.segments) {
    if (plan.operations[segment.operations[0]].sharded) cut(plan, segment);
  }
  plan.parallel = plan.request.optimise && repays_a_fork(plan);
}

}  // namespace weft::engine
