// The checks of each role. They throw Fault, or what the engine throws.
#pragma once

#include "engine/verify/subject.hpp"

namespace weft::engine {

/// Hears what is about to be tried, so that a crash can be put down to it.
using Announce = std::function<void(std::string_view)>;

struct Coverage {
  /// Elements compared with finite differences.
  Index gradients = 0;
  bool sharded = false;
};

/// Two calls that must agree get one each. As floats, the fillers are not a number and 1e36.
inline constexpr std::array<Conditions, 2> contrary{{{std::byte{0xff}, false}, {std::byte{0x7b}, true}}};

/// Each takes two copies of one example, which must give the same bits.
using Twins = std::array<Example, 2>;

void check_computation(const Twins& twins, int node, Mode mode, const Announce& announce, Coverage& coverage);
void check_constant(const Twins& twins, int node);
void check_writer(const Twins& twins, int node);
void check_optimizer(const Twins& twins, int node);

/// Throws Fault, beginning with `claim`, if the `lists` differ by more than `tolerance` as `difference` has it.
void require_same(const Operands& expected, const Operands& actual, const std::vector<List>& lists, double tolerance,
                  std::string_view claim);

}  // namespace weft::engine
