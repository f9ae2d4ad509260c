#include "walks/samples.hpp"

#include <weft/node.hpp>
#include <weft/records.hpp>

#include "examples.hpp"

namespace simplicial {
namespace {

struct SampleList {
  void add(std::span<const Id> walk, Index hidden, Id number, Part part) {
    const auto begin = static_cast<Id>(vertices.size());
    vertices.insert(vertices.end(), walk.begin(), walk.end());
    const auto end = static_cast<Id>(vertices.size());
    samples.push_back({begin, static_cast<Id>(end - 1 - hidden), end, number, part});
  }

  bool is_asked(const Sample& sample) const {
    return walks_through.empty() || sample.part == Part::fresh || walks_through[vertices[sample.current + 1]] > 1;
  }

  /// The numbers of the asked samples for one purpose, and then of those for the next.
  std::vector<Id> numbers(std::initializer_list<Part> parts) const {
    std::vector<Id> found;
    for (const Part part : parts) {
      for (Id sample = 0; sample < std::ssize(samples); ++sample) {
        if (samples[sample].part == part && is_asked(samples[sample])) found.push_back(sample);
      }
    }
    return found;
  }

  /// Adds a sample at each earlier place of the training walks that has a step behind it.
  void add_prefixes() {
    for (Sample earlier : std::vector(samples)) {
      while (earlier.part == Part::train && --earlier.current > earlier.begin) samples.push_back(earlier);
    }
  }

  void make(weft::Make record, weft::In walks) const {
    record.copy_field("vertices", vertices);
    make_rows(record, "samples", samples);
    record.copy_field("fingerprint", walks.field("fingerprint").span<Id>());
  }

  std::vector<Id> vertices;
  std::vector<Sample> samples;
  /// If it is not empty: for each vertex, how many walks visit it.
  std::vector<Id> walks_through;
};

std::vector<Id> count_walks_through(const Walks& walks) {
  std::vector<Id> counts(std::ranges::max(walks.vertices) + 1);
  std::vector<Id> latest(counts.size(), -1);
  for (Id walk = 0; walk < walks.size(); ++walk) {
    for (const Id vertex : walks[walk]) counts[vertex] += std::exchange(latest[vertex], walk) != walk ? 1 : 0;
  }
  return counts;
}

/// A complex that was made from the walks has a vertex that only one of them visits just because that walk went
/// there. Asking for such a vertex would give the answer away.
void skip_given_answers(const weft::Call& call, const Walks& walks, SampleList& list) {
  const std::size_t tested = list.numbers({Part::test}).size();
  const bool validated = !list.numbers({Part::val}).empty();
  list.walks_through = count_walks_through(walks);
  const std::size_t fair = list.numbers({Part::test}).size();
  if (list.numbers({Part::train}).empty() || validated == list.numbers({Part::val}).empty() ||
      (tested > 0 && (fair == 0 || list.numbers({Part::reversed}).empty()))) {
    list.walks_through.clear();
    call.warn(
        "the walks share too few vertices for a fair test: the complex itself shows where each one went, so every "
        "accuracy is too high");
  } else if (fair < tested) {
    call.note(weft::text(
        tested - fair, " of ", tested,
        " test walks end where no other walk goes; the complex would give those answers away, so they are not scored"));
  }
}

struct MakeSamples {
  static void declare(weft::Declaration& node) {
    node.summary(
        "Deals whole walks at random into training, validation and test, and hides the end of each to make a sample.");
    node.input("walks", walks_record);
    node.number("val", "The share of walks for validation.").by_default(0.2).range(0, 1);
    node.number("test", "The share for testing, unless the walks come with a test set.").by_default(0.2).range(0, 1);
    node.integer("hidden", "How many vertices are hidden; the first of them is asked for.").by_default(1).range(1, 1e6);
    node.integer("cut", "First ends each walk, and each reversed walk, at a random place after this many vertices.")
        .optional()
        .at_least(2);
    node.flag("prefixes", "Adds the split \"prefixes\": a sample at every place of each training walk.")
        .by_default(false);
    node.flag("shared_only",
              "Asks only for vertices that another walk visits too: for a complex made from these walks.")
        .by_default(false);
    node.output("samples", samples_record);
    node.output("splits", weft::splits_record)
        .about(
            "train, val, test, reversed (the test walks backwards), known (train and val), held_out (test and "
            "reversed) and forecast (test and new walks).");
    node.output("known", samples_record).about("The training and validation walks, for nodes that count.");
    node.constant();
    node.example(EXAMPLE_SAMPLES R"( "all": {"type": "simplicial.samples", "in": "walks", "prefixes": true}})", 5,
                 1000);
  }

  explicit MakeSamples(const weft::Parameters& parameters)
      : val(parameters.number("val")),
        test(parameters.number("test")),
        hidden(parameters.integer("hidden")),
        cut(parameters.has("cut") ? std::max(parameters.integer("cut"), hidden + 1) : 0),
        prefixes(parameters.flag("prefixes")),
        shared_only(parameters.flag("shared_only")) {}

  bool is_usable(const Walks& walks, Index walk) const {
    return std::ssize(walks[walk]) > (walks.parts[walk] == Part::fresh ? 0 : hidden);
  }

  /// The test walks are dealt first, so that the share for validation does not change them.
  void deal(Walks& walks, weft::Random random) const {
    std::vector<Id> pool;
    Index given = 0;
    for (Id walk = 0; walk < walks.size(); ++walk) {
      if (is_usable(walks, walk) && walks.parts[walk] == Part::train) pool.push_back(walk);
      if (is_usable(walks, walk) && walks.parts[walk] == Part::test) ++given;
    }
    const bool has_test_set = std::ranges::count(walks.parts, Part::test) > 0;
    if (has_test_set && given == 0) throw weft::InputError("no test walk has more than ", hidden, " vertices");
    random.shuffle(pool);
    const auto count = static_cast<double>(std::ssize(pool) + given);
    const auto share = [&](double part) {
      return part > 0 ? std::max<Index>(1, static_cast<Index>(part * count + 1e-9)) : 0;
    };
    const Index tested = has_test_set ? 0 : share(test);
    if (tested + share(val) >= std::ssize(pool)) {
      throw weft::InputError("only ", pool.size(), " walks have ", hidden + 1, " vertices or more, and taking ", tested,
                             " for testing and ", share(val), " for validation leaves none to train on");
    }
    for (Index place = 0; place < tested + share(val); ++place) {
      walks.parts[pool[place]] = place < tested ? Part::test : Part::val;
    }
  }

  std::span<const Id> shortened(std::span<const Id> walk, weft::Random random) const {
    return cut > 0 && std::ssize(walk) > cut ? walk.first(cut + random.below(std::ssize(walk) - cut)) : walk;
  }

  void forward(const weft::Call& call, weft::In record, weft::Make samples, weft::Make splits,
               weft::Make counted) const {
    Walks walks(record);
    deal(walks, call.random());
    SampleList all, known;
    for (Id walk = 0; walk < walks.size(); ++walk) {
      if (!is_usable(walks, walk)) continue;
      const Part part = walks.parts[walk];
      const auto kept = part == Part::fresh ? walks[walk] : shortened(walks[walk], call.random().stream(walk));
      all.add(kept, part == Part::fresh ? 0 : hidden, walk, part);
      if (part == Part::train || part == Part::val) known.add(kept, hidden, walk, part);
    }
    if (const Index short_walks = walks.size() - std::ssize(all.samples)) {
      call.note(weft::text(short_walks, " of ", walks.size(), " walks have fewer than ", hidden + 1,
                           " vertices and are left out"));
    }
    for (const Id sample : all.numbers({Part::test})) {
      const Id walk = all.samples[sample].walk;
      const std::vector<Id> reversed(walks[walk].rbegin(), walks[walk].rend());
      all.add(shortened(reversed, call.random().stream(walks.size() + walk)), hidden, walk, Part::reversed);
    }

    if (shared_only) skip_given_answers(call, walks, all);
    splits.copy_field("train", all.numbers({Part::train}));
    splits.copy_field("val", all.numbers({Part::val}));
    splits.copy_field("test", all.numbers({Part::test}));
    splits.copy_field("reversed", all.numbers({Part::reversed}));
    splits.copy_field("known", all.numbers({Part::train, Part::val}));
    splits.copy_field("held_out", all.numbers({Part::test, Part::reversed}));
    splits.copy_field("forecast", all.numbers({Part::fresh, Part::test}));
    if (prefixes) {
      all.add_prefixes();
      splits.copy_field("prefixes", all.numbers({Part::train}));
    }
    all.make(samples, record);
    known.make(counted, record);
  }

  double val, test;
  Index hidden, cut;
  bool prefixes, shared_only;
};

}  // namespace

WEFT_NODE(MakeSamples, "simplicial.samples");

}  // namespace simplicial
