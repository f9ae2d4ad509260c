#include <weft/node.hpp>
#include <weft/support/csv_writer.hpp>

#include "examples.hpp"
#include "prediction/outlook.hpp"

namespace simplicial {
namespace {

std::vector<Guess> ranked(std::span<const Id> candidates, const float* scores) {
  const Eigen::Map<const weft::Column<>> logits(scores, std::ssize(candidates));
  const weft::Column<> weights = (logits - logits.maxCoeff()).exp();
  if (!weights.allFinite()) throw std::runtime_error("the model's scores are not finite");
  const float total = weights.sum();
  std::vector<Guess> guesses;
  for (Index slot = 0; slot < logits.size(); ++slot) guesses.push_back({candidates[slot], weights[slot] / total});
  std::ranges::stable_sort(guesses, std::greater<>(), &Guess::probability);
  return guesses;
}

struct Forecast {
  static void declare(weft::Declaration& node) {
    node.summary(
        "Predicts several steps ahead, each from the likeliest one before. Writes predictions.csv and draws a map. "
        "Where the truth is known it reports step_N/accuracy: how often the route is at the right vertex after N "
        "steps.");
    node.input("complex", complex_record);
    node.input("samples", samples_record);
    node.input("batch", weft::i32, {"batch"}).about("Sample numbers.");
    node.input("walks", walks_record).about("For their names.");
    node.function("model", "From the samples and the batch to the candidates' logits.");
    node.integer("steps", "How far ahead.").by_default(1).range(1, 1000);
    node.integer("top", "How many guesses are listed for each step.").by_default(3).at_least(1);
    node.writer();
    node.example(EXAMPLE_SAMPLES
                 R"( "markov": {"type": "simplicial.markov", "in": {"known": "samples.known", )" EXAMPLE_BATCH
                 R"(}}, "forecast": {"type": "simplicial.forecast", "in": {"walks": "walks", )" EXAMPLE_BATCH
                 R"(}, "model": {"from": ["samples", "batch"], "to": "markov"}, "steps": 2}})",
                 5, 1000);
  }

  explicit Forecast(const weft::Parameters& parameters)
      : steps(parameters.integer("steps")), top(parameters.integer("top")) {}

  /// Asks the model about the walks as predicted so far, and adds a step to each.
  static void advance(const weft::Call& call, const Complex& complex, const std::vector<Id>& walk_numbers,
                      std::vector<Outlook>& outlooks) {
    std::vector<Id> vertices, batch;
    std::vector<Sample> samples;
    for (const Outlook& outlook : outlooks) {
      const auto begin = static_cast<Id>(vertices.size());
      vertices.insert(vertices.end(), outlook.past.begin(), outlook.past.end() - 1);
      std::ranges::copy(outlook.route(), std::back_inserter(vertices));
      const auto end = static_cast<Id>(vertices.size());
      samples.push_back({begin, end - 1, end, walk_numbers[batch.size()], Part::fresh});
      batch.push_back(static_cast<Id>(batch.size()));
    }
    const Index count = std::ssize(batch);
    const std::array fields{
        weft::describe(weft::i32, {std::ssize(vertices)}, -1, "vertices", vertices.data()),
        weft::describe(weft::i32, {count, sizeof(Sample) / sizeof(Id)}, -1, "samples", samples.data()),
        weft::describe(weft::i32, {1}, -1, "fingerprint", &complex.fingerprint)};
    const weft::ConstView scores = call.evaluate(
        "model",
        {weft::describe(samples_record, fields), weft::describe(weft::i32, {count}, 0, nullptr, batch.data())})[0];
    for (Index item = 0; item < count; ++item) {
      const std::span<const Id> candidates = complex.neighbors(vertices[samples[item].current]);
      if (scores.rank() != 2 || scores.extent(0) != count || scores.extent(1) < std::ssize(candidates)) {
        throw weft::ParameterError("model", "must give [batch, candidates], not ", scores.shape());
      }
      if (!candidates.empty()) outlooks[item].steps.push_back(ranked(candidates, scores.row(item).data()));
    }
  }

  std::string table(const Complex& complex, const std::vector<Outlook>& outlooks) const {
    std::vector<std::string> header{"walk", "step", "from", "rank", "vertex", "probability", "actual"};
    const std::array axes{complex.geographic ? "lon" : "x", complex.geographic ? "lat" : "y", "z"};
    header.insert(header.end(), axes.begin(), axes.begin() + complex.dimensions);
    weft::CsvWriter csv(header);
    for (const Outlook& outlook : outlooks) {
      const std::vector<Id> route = outlook.route();
      for (Index step = 0; step < std::ssize(outlook.steps); ++step) {
        for (Index rank = 0; rank < std::min(top, std::ssize(outlook.steps[step])); ++rank) {
          const Guess& guess = outlook.steps[step][rank];
          csv.text(outlook.name).integer(step + 1).text(complex.name(route[step])).integer(rank + 1);
          csv.text(complex.name(guess.vertex)).number(guess.probability);
          csv.text(step < std::ssize(outlook.future) ? complex.name(outlook.future[step]) : "");
          for (Index axis = 0; axis < complex.dimensions; ++axis) csv.number(complex.coordinate(guess.vertex, axis));
          csv.end_row();
        }
      }
    }
    return csv.bytes();
  }

  void report_accuracy(const weft::Call& call, const std::vector<Outlook>& outlooks) const {
    for (Index step = 0; step < steps; ++step) {
      double known = 0;
      double right = 0;
      for (const Outlook& outlook : outlooks) {
        if (step >= std::ssize(outlook.future)) continue;
        known += 1;
        right += outlook.steps[step][0].vertex == outlook.future[step] ? 1 : 0;
      }
      if (known > 0) call.metric(weft::text("step_", step + 1, "/accuracy"), right / known);
    }
  }

  void forward(const weft::Call& call, weft::In complex_in, weft::In samples_in, weft::In batch,
               weft::In walks_in) const {
    const Complex complex(complex_in);
    const Samples samples = samples_on(complex, samples_in);
    const Walks walks(walks_in);
    std::vector<Outlook> outlooks;
    std::vector<Id> walk_numbers;
    for (const Id sample : batch.span<Id>()) {
      walk_numbers.push_back(samples[sample].walk);
      if (walk_numbers.back() >= walks.size()) throw weft::InputError("the samples were made from other walks");
      outlooks.push_back({walks.names[walk_numbers.back()], samples.past(sample), samples.future(sample)});
    }
    for (Index step = 0; step < steps; ++step) advance(call, complex, walk_numbers, outlooks);
    call.write_file("predictions.csv", table(complex, outlooks));
    report_accuracy(call, outlooks);
    draw_outlooks(call, complex, outlooks);
  }

  Index steps, top;
};

}  // namespace

WEFT_NODE(Forecast, "simplicial.forecast");

}  // namespace simplicial
