#include <weft/node.hpp>
#include <weft/support/csv_writer.hpp>
#include <weft/support/file.hpp>
#include <weft/support/npy.hpp>
#include <weft/support/strings.hpp>

#include <utility>

namespace {

using weft::Array;

Array::Type array_type(weft::In tensor) {
  switch (tensor.type()) {
    case weft::f32:
      return Array::Type::f32;
    case weft::f64:
      return Array::Type::f64;
    case weft::i32:
      return Array::Type::i32;
    default:
      return Array::Type::u8;
  }
}

std::vector<std::int64_t> extents_of(weft::In tensor) {
  return {tensor.value().shape, tensor.value().shape + tensor.rank()};
}

std::string_view bytes_of(weft::In tensor) {
  return {static_cast<const char*>(tensor.value().data),
          static_cast<std::size_t>(tensor.size() * weft::element_bytes(tensor.type()))};
}

void write_cell(weft::CsvWriter& csv, const Array& array, std::size_t index) {
  if (array.type == Array::Type::f32) csv.number(array.values<float>()[index]);
  if (array.type == Array::Type::f64) csv.number(array.values<double>()[index]);
  if (array.type == Array::Type::i32) csv.integer(array.values<std::int32_t>()[index]);
  if (array.type == Array::Type::u8) csv.integer(array.values<std::uint8_t>()[index]);
}

struct WriteArray {
  static void declare(weft::Declaration& node) {
    node.summary("Writes tensors into the run's folder: one as npy, several by name as npz, or side by side as CSV.");
    node.input("values", "tensor").variadic().about("For CSV, each has at most two axes and all have as many rows.");
    node.text("file", "The file's name, which ends in .npy, .npz or .csv.").by_default("output.npy");
    node.texts("columns", "The header of a CSV file; by default made from the inputs' names.").optional();
    node.flag("transpose", "Reverses the axes, so that the [2, points] of a curve become rows of x,y.")
        .by_default(false);
    node.writer();
    node.example(R"({"x": {"type": "core.random", "shape": ["$n", 3]},
                     "save": {"type": "io.write_array", "in": "x", "file": "x.csv"}})");
  }

  explicit WriteArray(const weft::Parameters& parameters)
      : file(parameters.text("file")), format(weft::extension_of(file)), transpose(parameters.flag("transpose")) {
    if ((format != ".npy" && format != ".npz" && format != ".csv") || !weft::lower_case(file).ends_with(format)) {
      throw weft::ParameterError("file", weft::in_quotes(file), " must end in .npy, .npz or .csv");
    }
    if (format != ".csv" && parameters.has("columns"))
      throw weft::ParameterError("columns", "only a CSV file has a header");
  }

  void shapes(weft::Shapes& shapes) {
    if (format == ".npy" && shapes.input_count() > 1) {
      throw weft::ParameterError("file", "an npy file holds one tensor; write these ", shapes.input_count(),
                                 " to .npz");
    }
    for (weft::Index i = 0; i < shapes.input_count(); ++i) {
      const std::string name(shapes.input(i).name());
      const bool usable = !name.empty() && std::ranges::count(names, name) == 0;
      names.push_back(usable ? name : weft::text("arr_", i));
    }
    if (format == ".csv") plan_table(shapes);
  }

  void plan_table(const weft::Shapes& shapes) {
    for (weft::Index i = 0; i < shapes.input_count(); ++i) {
      const weft::In tensor = shapes.input(i);
      if (tensor.rank() > 2) throw weft::InputError(tensor.description(), ", but CSV holds two axes; write it to .npy");
      const weft::Index count = tensor.rank() == 0 ? 1 : tensor.extent(transpose ? -1 : 0);
      if (i > 0 && count != rows) {
        throw weft::InputError(shapes.input(0).description(), " but ", tensor.description(),
                               ": they need as many rows");
      }
      rows = count;
      if (tensor.rank() < 2) header.push_back(names[i]);
      for (weft::Index column = 0; tensor.rank() == 2 && column < tensor.extent(transpose ? 0 : 1); ++column) {
        header.push_back(weft::text(names[i], "_", column));
      }
    }
    if (!shapes.has("columns")) return;
    const std::size_t count = std::exchange(header, shapes.texts("columns")).size();
    if (count != header.size()) throw weft::ParameterError("columns", header.size(), " names for ", count, " columns");
  }

  std::string table_of(const std::vector<weft::NamedArray>& arrays) const {
    weft::CsvWriter csv(header);
    for (weft::Index row = 0; row < rows; ++row) {
      for (const auto& [name, array] : arrays) {
        const std::size_t width = array.size() / rows;
        for (std::size_t column = 0; column < width; ++column) write_cell(csv, array, row * width + column);
      }
      csv.end_row();
    }
    return csv.bytes();
  }

  void forward(const weft::Call& call, weft::In first) const {
    // The one case that may be very large gets by with a single copy.
    if (format == ".npy" && !transpose) {
      return call.write_file(file, weft::npy_header(array_type(first), extents_of(first)).append(bytes_of(first)));
    }
    std::vector<weft::NamedArray> arrays;
    for (weft::Index i = 0; i < call.input_count(); ++i) {
      const auto tensor = call.get<weft::In>(i);
      Array array{array_type(tensor), extents_of(tensor), std::string(bytes_of(tensor))};
      arrays.push_back({names[i], transpose ? weft::transposed(array) : std::move(array)});
    }
    if (format == ".npy") call.write_file(file, weft::serialise_npy(arrays[0].array));
    if (format == ".npz") call.write_file(file, weft::serialise_npz(arrays));
    if (format == ".csv") call.write_file(file, table_of(arrays));
  }

  std::string file, format;
  bool transpose;
  std::vector<std::string> names, header;
  weft::Index rows = 0;
};

}  // namespace

WEFT_NODE(WriteArray, "io.write_array");
