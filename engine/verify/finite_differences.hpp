#pragma once

#include "engine/verify/subject.hpp"

namespace weft::engine {

/// Throws Fault unless the input and weight gradients in `differentiated` are the slopes of <output gradients, outputs>
/// at the subject's own operands. Returns how many elements it compared.
Index compare_with_finite_differences(const Subject& subject, const Operands& differentiated);

}  // namespace weft::engine
