#include <weft/node.hpp>
#include <weft/records.hpp>

#include <numeric>

namespace {

struct Split {
  static void declare(weft::Declaration& node) {
    node.summary("Deals the rows of a tensor at random into the splits train, val and test.");
    node.input("samples", "tensor", {"samples", "..."}).about("Only the length of its first axis is used.");
    node.number("val", "The share for validation, rounded down.").by_default(0.2).range(0, 1);
    node.number("test", "The share for testing, rounded down.").by_default(0.2).range(0, 1);
    node.output("splits", weft::splits_record);
    node.constant();
    node.example(R"({"x": {"type": "core.random", "shape": ["$n", 3]}, "splits": {"type": "core.split", "in": "x"}})");
  }

  explicit Split(const weft::Parameters& parameters) : val(parameters.number("val")), test(parameters.number("test")) {
    if (val + test >= 1) throw weft::ParameterError("test", "\"val\" and \"test\" leave nothing to train on");
  }

  void forward(const weft::Call& call, weft::In samples, weft::Make splits) const {
    std::vector<std::int32_t> order(samples.extent(0));
    std::iota(order.begin(), order.end(), 0);
    call.random().shuffle(order);
    const auto share = [&](double fraction) { return static_cast<std::size_t>(fraction * samples.extent(0) + 1e-9); };
    const std::span<const std::int32_t> all(order);
    splits.copy_field("train", all.subspan(share(val) + share(test)));
    splits.copy_field("val", all.first(share(val)));
    splits.copy_field("test", all.subspan(share(val), share(test)));
  }

  double val, test;
};

}  // namespace

WEFT_NODE(Split, "core.split");
