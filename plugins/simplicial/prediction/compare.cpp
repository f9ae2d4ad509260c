#include <weft/node.hpp>
#include <weft/support/csv_writer.hpp>
#include <weft/support/plot.hpp>
#include <weft/support/ranking.hpp>

#include "examples.hpp"
#include "walks/samples.hpp"

namespace simplicial {
namespace {

namespace plot = weft::plot;

/// Sums over the samples of one direction.
struct Tally {
  void add(const weft::Rank& rank, Index top) {
    count += 1;
    first += rank.within(1);
    among_top += rank.within(top);
    against_one += rank.against_one();
  }

  double share(double sum) const { return count > 0 ? sum / count : std::numeric_limits<double>::quiet_NaN(); }
  double accuracy() const { return share(first); }

  /// An end of Wilson's 95% interval of the accuracy: `side` is -1 or 1.
  double bound(double side) const {
    const double z = 1.96;
    return (first + z * z / 2 + side * z * std::sqrt(first * (1 - accuracy()) + z * z / 4)) / (count + z * z);
  }

  double count = 0, first = 0, among_top = 0, against_one = 0;
};

struct Method {
  std::string name;
  Tally forward, reversed;
};

std::string accuracy_chart(const std::vector<Method>& methods) {
  plot::ChartOptions options{.y_label = "accuracy", .y_range = plot::Range{0, 1}};
  std::vector<double> places, forward, low, high, reversed;
  for (const Method& method : methods) {
    options.x_categories.push_back(method.name);
    places.push_back(static_cast<double>(places.size()));
    forward.push_back(method.forward.accuracy());
    low.push_back(method.forward.bound(-1));
    high.push_back(method.forward.bound(1));
    reversed.push_back(method.reversed.accuracy());
  }
  plot::Chart chart(options);
  chart.error_bars(places, low, high, {.color = plot::blue});
  chart.scatter(places, forward, {.label = "forward, with 95% interval", .color = plot::blue, .width = 5});
  if (methods[0].reversed.count > 0)
    chart.scatter(places, reversed, {.label = "reversed", .color = plot::orange, .width = 4});
  return chart.svg();
}

struct Compare {
  static void declare(weft::Declaration& node) {
    node.summary(
        "Compares predictors on the same samples, forward and reversed, in a table, a chart and comparison.csv. For "
        "each label it reports label/accuracy and label/reversed_accuracy.");
    node.input("complex", complex_record);
    node.input("samples", samples_record);
    node.input("batch", weft::i32, {"batch"}).about("Sample numbers.");
    node.input("scores", weft::f32, {"batch", "candidates"}).variadic().about("By label; higher is likelier.");
    node.integer("top", "The k of top-k.").by_default(2).at_least(1);
    node.writer();
    node.example(EXAMPLE_SAMPLES
                 R"( "markov": {"type": "simplicial.markov", "in": {"known": "samples.known", )" EXAMPLE_BATCH
                 R"(}}, "table": {"type": "simplicial.compare", "in": {"markov": "markov", )" EXAMPLE_BATCH "}}}",
                 5, 1000);
  }

  explicit Compare(const weft::Parameters& parameters) : top(parameters.integer("top")) {}

  static void shapes(weft::Shapes& shapes) {
    const Complex complex(shapes.input(0));
    const Index slots = samples_on(complex, shapes.input(1)).slots(complex);
    if (shapes.extent("candidates") != slots) {
      throw weft::InputError(shapes.input(3).description(), " but the samples have up to ", slots, " candidates");
    }
  }

  Method measure(const Complex& complex, const Samples& samples, std::span<const Id> batch, weft::In scores) const {
    Method method{std::string(scores.name())};
    for (Index item = 0; item < std::ssize(batch); ++item) {
      if (samples.future(batch[item]).empty()) continue;
      const Id current = samples.current(batch[item]);
      const Id right = complex.slot(current, samples.future(batch[item])[0]);
      weft::Rank rank;
      for (Id slot = 0; slot < complex.degree(current); ++slot) {
        if (slot != right) rank.add(scores.row(item)[slot], scores.row(item)[right]);
      }
      (samples[batch[item]].part == Part::reversed ? method.reversed : method.forward).add(rank, top);
    }
    return method;
  }

  std::string table(const std::vector<Method>& methods) const {
    weft::CsvWriter csv(
        {"method", "accuracy", "95% from", "95% to", weft::text("top ", top), "two-target", "reversed"});
    for (const auto& [name, forward, reversed] : methods) {
      csv.text(name);
      for (const double value :
           {forward.accuracy(), forward.bound(-1), forward.bound(1), forward.share(forward.among_top),
            forward.share(forward.against_one), reversed.accuracy()}) {
        std::isnan(value) ? csv.text("") : csv.number(std::round(1000 * value) / 1000);
      }
      csv.end_row();
    }
    return csv.bytes();
  }

  void forward(const weft::Call& call, weft::In complex, weft::In samples, weft::In batch) const {
    std::vector<Method> methods;
    for (Index index = 3; index < call.input_count(); ++index) {
      methods.push_back(measure(Complex(complex), Samples(samples), batch.span<Id>(), call.get<weft::In>(index)));
      const auto& [name, forward, reversed] = methods.back();
      if (forward.count > 0) call.metric(name + "/accuracy", forward.accuracy());
      if (reversed.count > 0) call.metric(name + "/reversed_accuracy", reversed.accuracy());
    }
    call.write_file("comparison.csv", table(methods));
    call.figure("Accuracy of the model and the baselines", accuracy_chart(methods));
    call.figure(weft::text("Predicting the next vertex of ", methods[0].forward.count, " walks"), table(methods),
                "text/csv");
  }

  Index top;
};

}  // namespace

WEFT_NODE(Compare, "simplicial.compare");

}  // namespace simplicial
