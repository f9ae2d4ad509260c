// The beginnings that the nodes' examples share. They are macros because an example is one string literal.
#pragma once

/// "complex": $n random points around a hole.
#define EXAMPLE_COMPLEX R"({"complex": {"type": "simplicial.delaunay", "points": "$n", "holes": [0.5, 0.5, 0.15]},)"

/// "complex", $n "walks" on it, their "samples", and a "batch" of $n sample numbers.
#define EXAMPLE_SAMPLES                                                                             \
  R"({"complex": {"type": "simplicial.delaunay", "points": "$n + 30", "holes": [0.5, 0.5, 0.15]},)" \
  R"( "walks": {"type": "simplicial.synthetic_walks", "in": "complex", "count": "$n"},)"            \
  R"( "samples": {"type": "simplicial.samples", "in": "walks"},)"                                   \
  R"( "batch": {"type": "core.random", "shape": ["$n"], "distribution": "integers", "high": "$n"},)"

/// The inputs of a node that looks at a batch of samples.
#define EXAMPLE_BATCH R"("complex": "complex", "samples": "samples", "batch": "batch")"

/// EXAMPLE_SAMPLES with "crops" of two hops, the batch's "flow" on them, and its "candidates".
#define EXAMPLE_CROPS                                                                                            \
  EXAMPLE_SAMPLES                                                                                                \
  R"( "crops": {"type": "simplicial.crop", "in": {"complex": "complex", "samples": "samples"}, "hops": 2},)"     \
  R"( "flow": {"type": "simplicial.flow", "in": {"complex": "crops", "samples": "samples", "batch": "batch"}},)" \
  R"( "candidates": {"type": "simplicial.candidates", "in": {)" EXAMPLE_BATCH "}},"

/// "complex": two triangles and a loose edge, so 5 vertices and 6 edges.
#define EXAMPLE_KITE R"({"complex": {"type": "simplicial.complex", "simplices": ["0 1 2", "1 2 3", "3 4"]},)"
