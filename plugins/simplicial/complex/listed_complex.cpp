#include <weft/node.hpp>
#include <weft/support/lookalikes.hpp>

#include "complex/lists.hpp"

namespace simplicial {
namespace {

struct ListedComplex {
  static void declare(weft::Declaration& node) {
    node.summary(
        "A complex from lists of simplices, from a mesh or from points. Vertices may have any names. Every face of a "
        "listed simplex belongs to it, but three edges do not make a triangle.");
    node.path("source",
              "A folder with any of vertices.csv, edges.csv and triangles.csv; one such table; or an OBJ, OFF, PLY or "
              "STL mesh.")
        .optional();
    node.texts("simplices", "Instead of a source: one, two or three names in each text.").optional();
    node.output("complex", complex_record);
    node.constant();
    node.example(R"({"complex": {"type": "simplicial.complex", "simplices": ["0 1 2", "1 2 3", "3 ${n}"]}})");
  }

  explicit ListedComplex(const weft::Parameters& parameters) : source(parameters.text("source")) {
    if (parameters.has("source") == parameters.has("simplices")) {
      throw weft::ParameterError("source", "give either \"source\" or \"simplices\"");
    }
    for (const std::string& simplex : parameters.texts("simplices")) listed += simplex + '\n';
  }

  void forward(const weft::Call& call, weft::Make complex) const {
    Simplices simplices = source.empty() ? parse_simplices(listed, "simplices") : read_simplices(source);
    if (const std::string alike = weft::lookalikes(simplices.names); !alike.empty())
      call.warn(alike + "; they are two vertices");
    make_complex(complex, std::move(simplices));
  }

  std::string source, listed;
};

}  // namespace

WEFT_NODE(ListedComplex, "simplicial.complex");

}  // namespace simplicial
