#include <weft/node.hpp>
#include <weft/support/file.hpp>
#include <weft/support/npy.hpp>
#include <weft/support/safetensors.hpp>
#include <weft/support/strings.hpp>
#include <weft/support/suggest.hpp>
#include <weft/support/table.hpp>

namespace {

using weft::Array;

Array pick(std::vector<weft::NamedArray> arrays, const std::string& wanted, const std::string& file) {
  std::vector<std::string> names;
  for (weft::NamedArray& named : arrays) {
    if (named.name == wanted || (wanted.empty() && arrays.size() == 1)) return std::move(named.array);
    names.push_back(named.name);
  }
  if (wanted.empty()) throw weft::InputError(file, ": set \"array\" to one of ", weft::quoted_list(names));
  throw weft::ParameterError("array", file, " has no array ", weft::in_quotes(wanted), " among ",
                             weft::quoted_list(names), weft::did_you_mean(wanted, names));
}

Array numbers_of(const weft::Table& table, const std::vector<std::string>& names) {
  if (table.rows() == 0) throw weft::InputError(table.name(), ": has no rows of data");
  std::vector<std::size_t> columns;
  for (const std::string& name : names) {
    // Without a header, names can stand for the columns in order only if they cover them all.
    columns.push_back(
        table.column({name}, names.size() == table.columns() ? std::optional(columns.size()) : std::nullopt));
  }
  // pandas and R write the row numbers as a first column without a name.
  const bool row_numbers = table.header().size() > 1 && table.header()[0].empty();
  for (std::size_t column = row_numbers ? 1 : 0; names.empty() && column < table.columns(); ++column)
    columns.push_back(column);

  Array array = Array::zeros(Array::Type::f64, {static_cast<std::int64_t>(table.rows()), std::ssize(columns)});
  double* value = array.values<double>().data();
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (const std::size_t column : columns) *value++ = table.number(row, column);
  }
  if (columns.size() == 1) array.shape.pop_back();
  return array;
}

struct ReadArray {
  static void declare(weft::Declaration& node) {
    node.summary(
        "Reads a tensor from npy, npz, safetensors or a table such as CSV. A table gives [rows, columns], or [rows] "
        "for one column.");
    node.path("file", "The file; it may be gzipped.");
    node.text("array", "Which array of an npz or safetensors file that holds several.").optional();
    node.texts("columns", "Which columns of a table, by name; by default all.").optional();
    node.choice("dtype", {"f32", "f64", "i32"}, "The element type to convert to.").by_default("f32");
    node.flag("transpose", "Reverses the axes, so that rows of x,y become the [2, points] of a curve.")
        .by_default(false);
    node.output("values", "f32|f64|i32");
    node.constant();
    node.example(R"({"points": {"type": "io.read_array", "file": "points.csv", "columns": ["x", "y"]}})");
  }

  explicit ReadArray(const weft::Parameters& parameters)
      : file(parameters.text("file")),
        array_name(parameters.text("array")),
        columns(parameters.texts("columns")),
        type(parameters.choice<Array::Type>("dtype")),
        transpose(parameters.flag("transpose")) {}

  const char* output_type(int) const {
    return type == Array::Type::f32 ? "f32" : type == Array::Type::f64 ? "f64" : "i32";
  }

  Array read() const {
    std::string bytes = weft::read_unpacked(file);
    const std::string extension = weft::extension_of(file);
    const bool npy = extension == ".npy" || weft::is_npy(bytes),
               archive = extension == ".npz" || extension == ".safetensors";
    if (!archive && !array_name.empty()) throw weft::ParameterError("array", file, " is neither npz nor safetensors");
    if (!npy && !archive) return numbers_of(weft::Table(std::move(bytes), file, {.names = columns}), columns);
    if (!columns.empty()) throw weft::ParameterError("columns", file, " is not a table, so its columns have no names");
    if (npy) return weft::parse_npy(bytes, file);
    return pick(extension == ".npz" ? weft::parse_npz(bytes, file) : weft::parse_safetensors(bytes, file).arrays,
                array_name, file);
  }

  void forward(weft::Make values) const {
    Array array = read();
    if (array.type != type) array = array.converted(type, file);
    if (transpose) array = weft::transposed(array);
    if (array.shape.size() > WEFT_MAX_RANK) throw weft::InputError(file, ": has more than ", WEFT_MAX_RANK, " axes");
    const weft::Shape shape(array.shape);
    const auto copy = [&]<class T>(T) { std::ranges::copy(array.values<T>(), values.tensor<T>(shape).begin()); };
    type == Array::Type::f32 ? copy(float{}) : type == Array::Type::f64 ? copy(double{}) : copy(std::int32_t{});
  }

  std::string file, array_name;
  std::vector<std::string> columns;
  Array::Type type;
  bool transpose;
};

}  // namespace

WEFT_NODE(ReadArray, "io.read_array");
