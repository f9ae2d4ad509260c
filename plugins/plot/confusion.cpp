#include <weft/node.hpp>
#include <weft/records.hpp>
#include <weft/support/classes.hpp>
#include <weft/support/csv_writer.hpp>
#include <weft/support/plot.hpp>

namespace {

using weft::Index;

struct Confusion {
  static void declare(weft::Declaration& node) {
    node.summary("Counts how often each class is taken for each other one, as a picture and as CSV.");
    node.input("scores", weft::f32, {"batch", "classes"});
    node.input("labels", weft::i32, {"batch"});
    node.input("classes", weft::names_record).optional().about("Their names.");
    node.text("file", "The table's name in the run's folder.").by_default("confusion.csv");
    node.writer();
    node.example(R"({"scores": {"type": "core.random", "shape": ["$n", 4]},
                     "labels": {"type": "core.random", "shape": ["$n"], "distribution": "integers", "high": 4},
                     "confusion": {"type": "plot.confusion", "in": ["scores", "labels"]}})");
  }

  void shapes(weft::Shapes& shapes) {
    constexpr Index most_classes = 5000;
    const Index classes = shapes.extent("classes");
    if (classes > most_classes)
      throw weft::InputError(shapes.input(0).description(), ": more than ", most_classes, " classes");
    file = shapes.text("file");
    if (shapes.input(2)) names = weft::read_texts(shapes.input(2), "names");
    if (std::ssize(names) > classes)
      throw weft::InputError(shapes.input(0).description(), " but there are ", names.size(), " classes");
    while (std::ssize(names) < classes) names.push_back(std::to_string(names.size()));
  }

  void forward(const weft::Call& call, weft::In scores, weft::In labels) const {
    const Index classes = std::ssize(names);
    std::vector<double> counts(classes * classes);
    for (Index sample = 0; sample < labels.size(); ++sample) {
      const Index label = weft::checked_label(labels.data<std::int32_t>()[sample], scores);
      const Index predicted = weft::predicted_class(scores.row(sample).data(), classes);
      if (predicted >= 0) ++counts[label * classes + predicted];
    }
    weft::CsvWriter csv;
    csv.text("true class");
    for (const std::string& name : names) csv.text(name);
    for (Index label = 0; label < classes; ++label) {
      csv.end_row().text(names[label]);
      for (Index predicted = 0; predicted < classes; ++predicted)
        csv.integer(std::llround(counts[label * classes + predicted]));
    }
    call.write_file(file, csv.end_row().bytes());
    weft::plot::Chart chart({.x_label = "predicted class", .y_label = "true class", .height = 480});
    chart.heat_map(counts, classes, classes, {.row_labels = names, .column_labels = names, .show_values = true});
    const std::string split = call.clock().split;
    call.figure(split.empty() ? "Confusion matrix" : "Confusion matrix on " + split, chart.svg());
  }

  std::string file;
  std::vector<std::string> names;
};

}  // namespace

WEFT_NODE(Confusion, "plot.confusion");
