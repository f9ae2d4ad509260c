#include <weft/node.hpp>

namespace {

struct Linspace {
  static void declare(weft::Declaration& node) {
    node.summary("Evenly spaced numbers, both ends included.");
    node.integer("count", "How many numbers.").at_least(2);
    node.number("from", "The first number.").by_default(0);
    node.number("to", "The last number.").by_default(1);
    node.output("values", weft::f32, {"count"});
    node.needs_all_of("count");
    node.example(R"({"t": {"type": "core.linspace", "count": "$n"}})");
  }

  explicit Linspace(const weft::Parameters& parameters)
      : from(parameters.number("from")), to(parameters.number("to")) {}

  void forward(weft::Out values) const {
    values.array() = weft::Column<double>::LinSpaced(values.size(), from, to).cast<float>();
  }

  double from, to;
};

}  // namespace

WEFT_NODE(Linspace, "core.linspace");
