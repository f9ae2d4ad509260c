#include <weft/node.hpp>
#include <weft/records.hpp>
#include <weft/support/suggest.hpp>

#include <bit>

namespace {

/// Where `position` goes in a random permutation of [0, count): a Feistel network, repeated until it lands in range.
/// The order of an epoch then needs no memory, and a resumed run finds it again from the clock alone.
std::uint64_t permuted(std::uint64_t position, std::uint64_t count, std::uint64_t key) {
  const int half = std::max(2, static_cast<int>(std::bit_width(count - 1) + 1) / 2);
  const std::uint64_t mask = (std::uint64_t{1} << half) - 1;
  do {
    std::uint64_t left = position >> half;
    std::uint64_t right = position & mask;
    for (std::uint64_t round = 0; round < 6; ++round) {
      left = std::exchange(right, left ^ (weft::Random::mix(key + (round << 32) + right) & mask));
    }
    position = left << half | right;
  } while (position >= count);
  return position;
}

struct Batches {
  static void declare(weft::Declaration& node) {
    node.summary(
        "The sample numbers of each step's batch, from the split that the stage is on. Training keeps a short last "
        "batch; evaluation takes the whole split in order.");
    node.input("splits", weft::splits_record);
    node.integer("size", "Samples in a training batch; by default the whole split.").optional().at_least(1);
    node.flag("shuffle", "Trains in a new random order each epoch.").by_default(true);
    node.output("indices", weft::i32, {"batch"});
    node.independent_along("batch");
    node.varying();
    node.example(R"({"x": {"type": "core.random", "shape": ["$n", 3]}, "splits": {"type": "core.split", "in": "x"},
                     "batch": {"type": "core.batches", "in": "splits"}})");
  }

  void shapes(weft::Shapes& shapes) {
    const std::string_view split = shapes.clock().split;
    std::vector<std::string> names;
    for (const weft_value& one : shapes.input(0).fields()) names.emplace_back(one.name);
    field = static_cast<int>(std::ranges::find(names, split) - names.begin());
    if (field == std::ssize(names)) {
      std::string known;
      for (const std::string& name : names) known += weft::text(known.empty() ? "\"" : ", \"", name, '"');
      if (split.empty()) throw weft::InputError("the stage must say which split it is \"on\": ", known);
      throw weft::InputError("there is no split \"", split, "\" among ", known, weft::did_you_mean(split, names));
    }
    weft_plan& plan = shapes.plan();
    plan.samples = shapes.input(0).field(field).size();
    if (plan.samples == 0) throw weft::InputError("the split \"", split, "\" has no samples");
    if (plan.batch == 0) {
      plan.batch =
          shapes.training() && shapes.has("size") ? std::min(shapes.integer("size"), plan.samples) : plan.samples;
    }
    shuffle = shapes.training() && shapes.flag("shuffle") && plan.batch < plan.samples;
    shapes.bind("batch", plan.batch);
    shapes.cost(static_cast<double>(plan.batch) * (shuffle ? 20 : 1));
  }

  void forward(const weft::Call& call, weft::In splits, weft::Out indices) const {
    const auto samples = splits.field(field).span<std::int32_t>();
    const std::uint64_t key = call.random().stream(call.clock().stage).stream(call.clock().epoch).bits();
    std::uint64_t position = call.clock().position + call.first_item();
    for (std::int32_t& index : indices.span<std::int32_t>()) {
      index = samples[shuffle ? permuted(position, samples.size(), key) : position];
      ++position;
    }
  }

  int field = 0;
  bool shuffle = false;
};

}  // namespace

WEFT_NODE(Batches, "core.batches");
