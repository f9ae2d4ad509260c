#include <weft/node.hpp>
#include <weft/support/file.hpp>

#include "examples.hpp"
#include "walks/walk_lists.hpp"

namespace simplicial {
namespace {

struct ListedWalks {
  static void declare(weft::Declaration& node) {
    node.summary("Walks by the names of their vertices, one walk in each row. Every step must follow an edge.");
    node.input("complex", complex_record);
    node.path("train", "The walks to learn from.").optional();
    node.texts("listed", "The same, written out: one walk in each text.").optional();
    node.path("test", "The walks to test on. Without them, simplicial.samples draws a test set.").optional();
    node.path("predict", "New walks, whose continuation is wanted.").optional();
    node.output("walks", walks_record);
    node.constant();
    node.example(EXAMPLE_KITE
                 R"( "walks": {"type": "simplicial.walks", "in": "complex", "listed": ["0 1 3", "4 3"]}})");
  }

  explicit ListedWalks(const weft::Parameters& parameters)
      : files{{{parameters.text("train"), Part::train},
               {parameters.text("test"), Part::test},
               {parameters.text("predict"), Part::fresh}}} {
    if (!parameters.has("train") && !parameters.has("listed")) {
      throw weft::ParameterError("train", "give \"train\" or \"listed\"");
    }
    for (const std::string& walk : parameters.texts("listed")) listed += walk + '\n';
  }

  void forward(weft::In record, weft::Make result) const {
    const Complex complex(record);
    const VertexNames names(complex);
    Walks walks;
    if (!listed.empty()) parse_walks(listed, "listed", complex, names, Part::train, walks);
    for (const auto& [path, part] : files) {
      if (!path.empty()) parse_walks(weft::read_text(path), path, complex, names, part, walks);
    }
    walks.make(result, complex.fingerprint);
  }

  std::array<std::pair<std::string, Part>, 3> files;
  std::string listed;
};

}  // namespace

WEFT_NODE(ListedWalks, "simplicial.walks");

}  // namespace simplicial
