#include "convolution/domain.hpp"

namespace simplicial {

void expect_signal(weft::Shapes& shapes, Index index, int rank, Index rows) {
  const weft::In signal = shapes.input(index);
  const char* simplices = std::array{"vertices", "edges", "triangles"}[rank];
  if (signal.rank() < 2 || signal.rank() > 3 || signal.extent(-2) != rows) {
    throw weft::InputError(signal.description(), " but must be [", rows, ", channels] or [batch, ", rows,
                           ", channels]: the complex has ", rows, " ", simplices);
  }
  if (signal.rank() == 3) shapes.split(index, 0);
}

void declare_signal(weft::Shapes& shapes, int port, weft::ConstView like, Index rows, Index channels) {
  weft::Shape shape = like.shape();
  shape[-2] = rows;
  shape[-1] = channels;
  shapes.output(port, weft::f32, shape, like.rank() == 3 ? 0 : -1);
}

void EdgeDomain::declare(weft::Declaration& node) {
  node.input("features", weft::f32).about("[batch, edges, channels]; on a whole complex also [edges, channels].");
  node.input("complex", complex_or_crops).about("A whole complex, or its crops.");
  node.input("batch", weft::i32).optional().about("The sample numbers, which crops need.");
}

EdgeDomain::EdgeDomain(weft::Shapes& shapes, int hops) : cropped(is_cropped(shapes.input(1))), level(hops) {
  const weft::In features = shapes.input(0);
  const weft::In batch = shapes.input(2);
  if (batch && (features.rank() != 3 || batch.shape() != weft::Shape{features.extent(0)})) {
    throw weft::InputError(features.description(), " but ", batch.description());
  }
  if (batch) shapes.split(2, 0);
  if (!cropped) {
    const Counts counts = Complex(shapes.input(1)).counts();
    expect_signal(shapes, 0, 1, counts[1]);
    most_simplices = std::ranges::max(counts);
    output_rows = counts[1];
    used_rows = static_cast<double>(item_count(features) * output_rows);
    return;
  }
  if (!batch) throw weft::InputError("with crops, the input \"batch\" must give the sample numbers");
  const Crops crops(shapes.input(1));
  level = static_cast<int>(std::ranges::find(crops.rows, features.extent(1)) - crops.rows.begin());
  if (level == std::ssize(crops.rows)) {
    throw weft::InputError(features.description(), ", which is not a signal on these crops");
  }
  if (level < hops) {
    throw weft::InputError("the layers up to here see further than the crops' ", crops.rows.size() - 1,
                           " hops: raise \"hops\" of \"", shapes.input(1).value().origin, '"');
  }
  shapes.split(0, 0);
  most_simplices = crops.most_simplices(level);
  output_rows = crops.rows[level - hops];
  used_rows = static_cast<double>(features.extent(0)) * crops.mean_edges(level - hops);
}

}  // namespace simplicial
