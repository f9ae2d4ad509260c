#include <weft/node.hpp>

#include <cstring>

namespace {

struct Gather {
  static void declare(weft::Declaration& node) {
    node.summary("Picks rows of a tensor by number: a batch's images, labels or predictions.");
    node.input("rows", "tensor", {"rows", "..."});
    node.input("indices", weft::i32, {"batch"});
    node.output("picked", "tensor");
    node.independent_along("batch");
    node.example(R"({"x": {"type": "core.random", "shape": ["$n", 16]},
                     "which": {"type": "core.random", "shape": ["$n"], "distribution": "integers", "high": "$n"},
                     "picked": {"type": "core.gather", "in": {"rows": "x", "indices": "which"}}})");
  }

  static void shapes(weft::Shapes& shapes) {
    weft::Shape shape = shapes.input(0).shape();
    shape[0] = shapes.extent("batch");
    shapes.output(0, shapes.input(0).type(), shape, 0);
    shapes.cost(0.1 * static_cast<double>(shape.size()) + 2.0 * static_cast<double>(shape[0]));
  }

  static void forward(weft::In rows, weft::In indices, weft::Out picked) {
    const weft::Index bytes = rows.product(1, rows.rank()) * weft::element_bytes(rows.type());
    auto* target = static_cast<std::byte*>(picked.value().data);
    for (const std::int32_t index : indices.span<std::int32_t>()) {
      if (index < 0 || index >= rows.extent(0))
        throw weft::InputError("there is no row ", index, ": ", rows.description());
      std::memcpy(target, static_cast<const std::byte*>(rows.value().data) + index * bytes, bytes);
      target += bytes;
    }
  }

  static void backward(weft::In, weft::In indices, weft::InGrad d_picked, weft::OutGrad d_rows) {
    weft::Index row = 0;
    for (const std::int32_t index : indices.span<std::int32_t>()) d_rows.row(index) += d_picked.row(row++);
  }
};

}  // namespace

WEFT_NODE(Gather, "core.gather");
