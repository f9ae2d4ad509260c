#include <weft/node.hpp>
#include <weft/records.hpp>
#include <weft/support/classes.hpp>
#include <weft/support/csv_writer.hpp>

namespace structure {
namespace {

struct WriteClasses {
  static void declare(weft::Declaration& node) {
    node.summary("Writes each node's likeliest class and its probability as CSV.");
    node.input("scores", weft::f32, {"nodes", "classes"}).about("Logits.");
    node.input("names", weft::names_record);
    node.input("classes", weft::names_record);
    node.text("file", "The file's name in the run's folder.").by_default("predictions.csv");
    node.writer();
    node.example(R"({"data": {"type": "structure.generate_nodes", "nodes": "$n"},
                     "scores": {"type": "core.linear", "in": ["data.features", "data.classes"]},
                     "write": {"type": "structure.write_classes", "in": ["scores", "data.names", "data.classes"]}})");
  }

  explicit WriteClasses(const weft::Parameters& parameters) : file(parameters.text("file")) {}

  void forward(const weft::Call& call, weft::In scores, weft::In node_names, weft::In class_names) const {
    const auto names = weft::read_texts(node_names, "names"), classes = weft::read_texts(class_names, "names");
    if (scores.shape() != weft::Shape{std::ssize(names), std::ssize(classes)}) {
      throw weft::InputError(scores.description(), " but there are ", names.size(), " nodes and ", classes.size(),
                             " classes");
    }
    weft::CsvWriter csv({"id", "label", "probability"});
    for (weft::Index node = 0; node < scores.extent(0); ++node) {
      const auto row = scores.row(node);
      const weft::Index best = weft::predicted_class(row.data(), row.size());
      if (best < 0) throw std::runtime_error("the scores of the node " + names[node] + " are not numbers");
      csv.text(names[node]).text(classes[best]).number(1 / (row - row[best]).exp().sum()).end_row();
    }
    call.write_file(file, csv.bytes());
  }

  std::string file;
};

}  // namespace

WEFT_NODE(WriteClasses, "structure.write_classes");

}  // namespace structure
