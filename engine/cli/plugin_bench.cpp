#include <fmt/format.h>
#include <weft/support/strings.hpp>

#include "engine/cli/example_options.hpp"
#include "engine/verify/machine.hpp"
#include "engine/verify/timing.hpp"

namespace weft::cli {
namespace {

struct Row {
  const engine::NodeType* type;
  engine::Timing small, large;
  /// At the large size, its time over the machine's least; 0 for a node that runs once.
  double distance = 0;
};

Row measure(const engine::Workshop& workshop, const engine::NodeType& type, const engine::Machine& machine) {
  Row row{&type, engine::time_node(workshop, type, type.table.example_small),
          engine::time_node(workshop, type, type.table.example_large)};
  const engine::Timing& large = row.large;
  double least = machine.least_seconds(large.bytes, large.flops);
  if (large.backward_seconds > 0) least += machine.least_seconds(large.backward_bytes, 2 * large.flops);
  if (least > 0) row.distance = (large.forward_seconds + large.backward_seconds) / least;
  return row;
}

void print(const engine::Machine& machine, const std::vector<Row>& rows) {
  fmt::print("One core: {:.0f} GFLOP/s; GB/s", machine.peak_flops() / 1e9);
  for (const auto& [bytes, rate] : machine.bandwidths()) fmt::print(" {:.0f} ({})", rate / 1e9, byte_size(bytes));
  constexpr const char* columns = "{:<32} {:>10} {:>10} {:>8} {:>10} {:>10} {:>9}\n";
  fmt::print("\n\n");
  fmt::print(columns, "microseconds", "small:", "", "large:", "", "", "times the");
  fmt::print(columns, "type", "forward", "backward", "n", "forward", "backward", "limit");
  const auto figure = [](double value) { return value > 0 ? fmt::format("{:.{}f}", value, value < 10 ? 2 : 0) : "-"; };
  for (const Row& row : rows) {
    fmt::print(columns, row.type->name, figure(row.small.forward_seconds * 1e6),
               figure(row.small.backward_seconds * 1e6), row.type->table.example_large,
               figure(row.large.forward_seconds * 1e6), figure(row.large.backward_seconds * 1e6), figure(row.distance));
  }
}

struct PluginBench {
  Command describe() {
    return {"plugin bench", "Times node types on one core, and ranks them by their distance from its limits.",
            examples.options("[LIBRARY]")};
  }

  int run() const {
    const engine::Registry registry = examples.registry();
    const std::vector<const engine::NodeType*> types = examples.types(registry);
    engine::Workers workers(1);
    const engine::Machine machine;
    std::vector<Row> rows;
    for (const engine::NodeType* type : types) {
      try {
        workers.enter([&] { rows.push_back(measure({registry, workers, examples.samples}, *type, machine)); });
      } catch (const std::exception& error) {
        fmt::print(stderr, "{} cannot be timed: {}\n", type->name, error.what());
      }
    }
    std::ranges::sort(rows, std::greater(),
                      [](const Row& row) { return std::pair(row.distance, row.large.forward_seconds); });
    print(machine, rows);
    return rows.size() == types.size() ? done : failed;
  }

  ExampleOptions examples;
};

const bool registered = register_command<PluginBench>();

}  // namespace
}  // namespace weft::cli
