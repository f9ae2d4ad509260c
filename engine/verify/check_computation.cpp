#include <weft/random.hpp>

#include <cmath>

#include "engine/verify/checks.hpp"
#include "engine/verify/finite_differences.hpp"

namespace weft::engine {
namespace {

/// Sums in another order agree this well.
constexpr double reordering = 2e-4;
constexpr std::string_view not_repeatable =
    "determinism: the result depends on earlier calls, on the order of parallel_for or on memory that the node has not "
    "written: ";

bool holds_filler(const Tensor& tensor, Index index, std::byte filler) {
  const Index width = element_bytes(tensor.layout.type);
  return std::count(&tensor.bytes[index * width], &tensor.bytes[index * width] + width, filler) == width;
}

/// Runs `forward` under contrary conditions, and adds gradients: random ones at the output elements that it writes.
Operands check_forward(const Subject& subject, const Subject& twin) {
  std::array results{subject.forward(subject.operands(), contrary[0]), twin.forward(twin.operands(), contrary[1])};
  Operands seeded = subject.with_gradients(subject.forward(subject.operands()));
  Random random(2);
  for (std::size_t port = 0; port < seeded[outputs].size(); ++port) {
    for (std::size_t field = 0; field < seeded[outputs][port].tensors.size(); ++field) {
      Tensor& first = results[0][outputs][port].tensors[field];
      Tensor& second = results[1][outputs][port].tensors[field];
      const std::span<float> seed = seeded[output_gradients][port].tensors[field].floats();
      for (Index index = 0, width = element_bytes(first.layout.type); index < first.size(); ++index) {
        if (holds_filler(first, index, contrary[0].filler) && holds_filler(second, index, contrary[1].filler)) {
          // A record may have upper-bound extents.
          if (seeded[outputs][port].record == nullptr) {
            throw Fault("unwritten: forward does not write ", first.place_of(index), ", or only adds to it");
          }
          std::fill_n(&first.bytes[index * width], width, std::byte());
          std::fill_n(&second.bytes[index * width], width, std::byte());
        } else if (std::isnan(first.at(index)) && std::isnan(second.at(index))) {
          throw Fault("values: ", first.place_of(index), " is not a number");
        } else if (!seed.empty()) {
          seed[index] = static_cast<float>(random.uniform(0.5, 1.5) * (random.below(2) == 0 ? 1 : -1));
        }
      }
    }
  }
  require_same(results[0], results[1], {outputs, state}, 0, not_repeatable);
  require_same(results[0], seeded, {outputs, state}, 0, not_repeatable);
  return seeded;
}

/// Starting from the gradients themselves, `backward` must end at twice them.
void check_accumulation(const Subject& subject, const Operands& seeded, Operands expected) {
  Operands started = seeded;
  for (const List list : {input_gradients, weight_gradients}) {
    started[list] = expected[list];
    for (Tensor* tensor : tensors_of(expected[list])) {
      for (float& element : tensor->floats()) element *= 2;
    }
  }
  require_same(expected, subject.backward(started), {input_gradients, weight_gradients}, reordering,
               "accumulation: backward must add to the gradients that it is given, but ");
}

void check_unwanted(const Subject& subject, const Operands& seeded, const Operands& expected) {
  // The last round wants the weights' gradients alone.
  for (std::size_t wanted = 0; wanted <= seeded[inputs].size(); ++wanted) {
    Operands fewer = seeded;
    for (std::size_t input = 0; input < seeded[inputs].size(); ++input) {
      if (input != wanted) fewer[input_gradients][input] = {};
    }
    if (wanted < seeded[inputs].size()) fewer[weight_gradients] = fewer[prepared_gradients] = {};
    if (tensors_of(fewer[input_gradients]).empty() && fewer[weight_gradients].empty()) continue;
    require_same(expected, subject.backward(fewer), {input_gradients, weight_gradients}, reordering,
                 "unwanted gradients: when no other is wanted, ");
  }
}

/// Of unequal lengths, and the later ones first.
std::vector<Shard> shards_of(std::int64_t items) {
  const std::int64_t middle = items / 2 + 1;
  std::vector<Shard> shards{{middle, items - middle}, {1, middle - 1}, {0, 1}};
  std::erase_if(shards, [](Shard shard) { return shard.count == 0; });
  return shards;
}

}  // namespace

void require_same(const Operands& expected, const Operands& actual, const std::vector<List>& lists, double tolerance,
                  std::string_view claim) {
  for (const List list : lists) {
    if (const auto first = difference(expected[list], actual[list], tolerance)) throw Fault("", claim, *first);
  }
}

void check_computation(const Twins& twins, int node, Mode mode, const Announce& announce, Coverage& coverage) {
  constexpr std::string_view dependent = "independence: on shards of the items, ";
  announce("the shape rule");
  const Subject subject(twins[0], node, mode);
  announce("forward");
  Operands seeded = check_forward(subject, Subject(twins[1], node, mode));
  const bool sharded = subject.items() > 1;
  coverage.sharded = coverage.sharded || sharded;
  if (sharded) {
    announce("forward on shards");
    require_same(seeded, subject.forward(subject.operands(), {}, shards_of(subject.items())), {outputs}, reordering,
                 dependent);
  }
  if (tensors_of(seeded[output_gradients]).empty()) return;
  if (subject.table().backward == nullptr) {
    if (!seeded[weights].empty()) throw Fault("gradient: it has weights but no backward function");
    return;
  }
  if (tensors_of(seeded[input_gradients]).empty() && seeded[weights].empty()) return;
  const std::vector<List> gradients{input_gradients, weight_gradients};
  announce("backward");
  const Operands differentiated = subject.backward(seeded, contrary[0]);
  require_same(differentiated, subject.backward(seeded, contrary[1]), gradients, 0, not_repeatable);
  coverage.gradients += compare_with_finite_differences(subject, differentiated);
  check_accumulation(subject, seeded, differentiated);
  announce("backward with some gradients unwanted");
  check_unwanted(subject, seeded, differentiated);
  if (!sharded) return;
  announce("backward on shards");
  require_same(differentiated, subject.backward(seeded, contrary[0], shards_of(subject.items())), gradients, reordering,
               dependent);
}

}  // namespace weft::engine
