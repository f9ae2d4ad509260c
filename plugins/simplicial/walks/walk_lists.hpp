#pragma once

#include "complex/vertex_names.hpp"
#include "walks/walks.hpp"

namespace simplicial {

/// Adds the walks of a table and checks each step against the complex. A row is one walk, named by its file and line;
/// or, under the header walk,vertex, a row is one step. A vertex that repeats the one before is dropped.
void parse_walks(std::string_view bytes, const std::string& name, const Complex& complex, const VertexNames& names,
                 Part part, Walks& walks);

}  // namespace simplicial
