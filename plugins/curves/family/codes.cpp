#include <weft/node.hpp>

namespace {

struct Codes {
  static void declare(weft::Declaration& node) {
    node.summary("A trained latent code for each shape of a family.");
    node.input("shapes", weft::f32, {"shapes", "..."}).about("Only their count matters.");
    node.integer("size", "The numbers in a code.").by_default(8).range(1, 4096);
    node.weight("codes", {"shapes", "size"}, weft::Init::normal(0.3));
    node.output("codes", weft::f32, {"shapes", "size"});
    node.needs_all_of("shapes");
    node.example(
        R"({"x": {"type": "core.random", "shape": ["$n", 2, 10]}, "codes": {"type": "curves.codes", "in": "x"}})");
  }

  static void forward(weft::Weight weight, weft::Out codes) { codes.array() = weight.array(); }

  static void backward(weft::InGrad d_codes, weft::WeightGrad d_weight) {
    if (d_weight) d_weight.array() += d_codes.array();
  }
};

}  // namespace

WEFT_NODE(Codes, "curves.codes");
