#include <weft/node.hpp>
#include <weft/support/file.hpp>

#include "series_file.hpp"

namespace structure {
namespace {

struct ReadSeries {
  static void declare(weft::Declaration& node) {
    node.summary("Reads one time series or many from a table, with a row per time.");
    node.path("file", "A text table such as CSV.");
    node.text("id", "The column that tells the series apart; by default one called id, series, name or the like.")
        .optional();
    node.text("time", "The column of dates or numbers that orders the rows; by default date, time or the like.")
        .optional();
    node.texts("columns", "The columns to read; by default all others that hold numbers.").optional();
    node.output("series", Series::record);
    node.constant();
    node.example(R"({"tides": {"type": "structure.read_series", "file": "tides.csv"}})");
  }

  explicit ReadSeries(const weft::Parameters& parameters)
      : file(parameters.text("file")), wanted{parameters.text("id"), parameters.text("time")} {
    if (parameters.has("columns")) wanted.values = parameters.texts("columns");
  }

  void forward(const weft::Call& call, weft::Make series) const {
    const SeriesFile read = parse_series(weft::read_text(file), file, wanted);
    for (const std::string& note : read.notes) call.note(note);
    read.series.make(series);
  }

  std::string file;
  SeriesColumns wanted;
};

}  // namespace

WEFT_NODE(ReadSeries, "structure.read_series");

}  // namespace structure
