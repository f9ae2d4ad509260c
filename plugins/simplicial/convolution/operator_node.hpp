#pragma once

#include "convolution/domain.hpp"
#include "convolution/panels.hpp"

namespace simplicial {

/// A node that multiplies a signal on a whole complex by a sum of operators between the same two ranks.
struct OperatorNode {
  static void declare_ports(weft::Declaration& node) {
    node.input("signal", weft::f32).about("[simplices, channels] or [batch, simplices, channels].");
    node.input("complex", complex_record);
    node.output("signal", weft::f32);
  }

  void shapes(weft::Shapes& shapes) {
    const Counts counts = Complex(shapes.input(1)).counts();
    const weft::In signal = shapes.input(0);
    expect_signal(shapes, 0, source_rank(operators[0]), counts[source_rank(operators[0])]);
    declare_signal(shapes, 0, signal, counts[target_rank(operators[0])], signal.extent(-1));
    shapes.cost(3.0 * static_cast<double>(item_count(signal) * counts[1] * slices_of(signal.extent(-1))));
  }

  void forward(const weft::Call& call, weft::In signal, weft::In complex, weft::Out result) const {
    result.array().setZero();
    add_to(result, signal, Complex(complex), false, call.scratch());
  }

  void backward(const weft::Call& call, weft::In, weft::In complex, weft::InGrad d_result,
                weft::OutGrad d_signal) const {
    add_to(d_signal, d_result, Complex(complex), true, call.scratch());
  }

  void add_to(weft::MutableView y, weft::ConstView x, const Complex& complex, bool transpose,
              weft::Scratch scratch) const {
    const Index most = std::ranges::max(complex.counts());
    auto* from = scratch.take<Lanes>(3 * most);
    Lanes* to = from + most;
    const Index channels = x.extent(-1);
    for (Index item = 0; item < item_count(x); ++item) {
      for (Index slice = 0; slice < slices_of(channels); ++slice) {
        load_panel(item_data(x, item), x.extent(-2), channels, slice, from);
        std::fill_n(to, y.extent(-2), Lanes{});
        for (const Operator op : operators) {
          add_product(transpose ? transposed(op) : op, LocalComplex::whole(complex), 0, 0, from, to, to + most);
        }
        add_panel(to, y.extent(-2), channels, slice, item_data(y, item));
      }
    }
  }

  std::vector<Operator> operators;
};

}  // namespace simplicial
