// Plugins that are already built depend on these numbers. A table may gain members at its end; any other change is a
// new ABI version.
#include <weft/abi.h>

#include <cstddef>

#include "tests/support/catch.hpp"

namespace {

using Numbers = std::vector<std::size_t>;

}  // namespace

#define AT(member) offsetof(Table, member)

TEST_CASE("the members of ABI version 1 stay where they are") {
  REQUIRE(WEFT_ABI_VERSION == 1);
  CHECK(sizeof(weft_value) == 120);
  CHECK(sizeof(weft_values) == 16);
  CHECK(sizeof(weft_argument) == 48);
  SECTION("weft_value") {
    using Table = weft_value;
    const Numbers offsets{AT(data),        AT(name), AT(origin), AT(record),    AT(fields),
                          AT(field_count), AT(type), AT(rank),   AT(item_axis), AT(shape)};
    CHECK(offsets == Numbers{0, 8, 16, 24, 32, 40, 44, 48, 52, 56});
  }
  SECTION("weft_values") {
    using Table = weft_values;
    const Numbers offsets{AT(items), AT(count)};
    CHECK(offsets == Numbers{0, 8});
  }
  SECTION("weft_port") {
    using Table = weft_port;
    const Numbers offsets{AT(size), AT(flags), AT(name), AT(summary), AT(type), AT(shape)};
    CHECK(offsets == Numbers{0, 4, 8, 16, 24, 32});
  }
  SECTION("weft_parameter") {
    using Table = weft_parameter;
    const Numbers offsets{AT(size),    AT(type),    AT(name),    AT(summary), AT(default_json),
                          AT(minimum), AT(maximum), AT(choices), AT(refusals)};
    CHECK(offsets == Numbers{0, 4, 8, 16, 24, 32, 40, 48, 56});
  }
  SECTION("weft_argument") {
    using Table = weft_argument;
    const Numbers offsets{AT(given), AT(integer), AT(number), AT(text), AT(numbers), AT(texts)};
    CHECK(offsets == Numbers{0, 8, 16, 24, 32, 40});
  }
  SECTION("weft_clock") {
    using Table = weft_clock;
    const Numbers offsets{AT(size),  AT(training), AT(split),  AT(stage),   AT(step),
                          AT(steps), AT(epoch),    AT(epochs), AT(position)};
    CHECK(offsets == Numbers{0, 4, 8, 16, 24, 32, 40, 48, 56});
  }
  SECTION("weft_call") {
    using Table = weft_call;
    const Numbers offsets{AT(size),
                          AT(host),
                          AT(context),
                          AT(scratch),
                          AT(clock),
                          AT(arguments),
                          AT(random_key),
                          AT(first_item),
                          AT(total_items),
                          AT(inputs),
                          AT(outputs),
                          AT(weights),
                          AT(state),
                          AT(prepared),
                          AT(input_gradients),
                          AT(output_gradients),
                          AT(weight_gradients),
                          AT(prepared_gradients)};
    CHECK(offsets == Numbers{0, 8, 16, 24, 32, 40, 48, 56, 64, 72, 88, 104, 120, 136, 152, 168, 184, 200});
  }
  SECTION("weft_plan") {
    using Table = weft_plan;
    const Numbers offsets{AT(size), AT(items), AT(input_axes), AT(nanoseconds), AT(grain), AT(batch), AT(samples)};
    CHECK(offsets == Numbers{0, 8, 16, 24, 32, 40, 48});
  }
  SECTION("weft_host") {
    using Table = weft_host;
    const Numbers offsets{AT(size),   AT(fail),       AT(declare), AT(allocate), AT(scratch), AT(parallel_for),
                          AT(notice), AT(write_file), AT(figure),  AT(metric),   AT(evaluate)};
    CHECK(offsets == Numbers{0, 8, 16, 24, 32, 40, 48, 56, 64, 72, 80});
  }
  SECTION("weft_node") {
    using Table = weft_node;
    const Numbers offsets{AT(size),       AT(role),       AT(name),    AT(summary),       AT(inputs),
                          AT(outputs),    AT(parameters), AT(example), AT(example_small), AT(example_large),
                          AT(converts),   AT(create),     AT(destroy), AT(output_type),   AT(plan),
                          AT(initialize), AT(prepare),    AT(forward), AT(backward),      AT(prepare_backward),
                          AT(end_epoch)};
    CHECK(offsets == Numbers{0, 4, 8, 16, 24, 32, 40, 48, 56, 64, 72, 80, 88, 96, 104, 112, 120, 128, 136, 144, 152});
  }
  SECTION("weft_plugin") {
    using Table = weft_plugin;
    const Numbers offsets{AT(size), AT(abi_version), AT(nodes)};
    CHECK(offsets == Numbers{0, 4, 8});
  }
}

TEST_CASE("the constants of ABI version 1 keep their values") {
  using Values = std::vector<int>;
  CHECK(Values{WEFT_ABSENT, WEFT_F32, WEFT_F64, WEFT_I32, WEFT_U8, WEFT_RECORD} == Values{0, 1, 2, 3, 4, 5});
  CHECK(Values{WEFT_PORT_OPTIONAL, WEFT_PORT_VARIADIC} == Values{1, 2});
  CHECK(Values{WEFT_FLAG, WEFT_INTEGER, WEFT_NUMBER, WEFT_TEXT, WEFT_CHOICE, WEFT_PATH, WEFT_NUMBERS, WEFT_TEXTS,
               WEFT_FUNCTION} == Values{0, 1, 2, 3, 4, 5, 6, 7, 8});
  CHECK(Values{WEFT_OK, WEFT_FAILED, WEFT_BAD_INPUT} == Values{0, 1, 2});
  CHECK(Values{WEFT_WHOLE, WEFT_OWN_AXIS} == Values{-2, -1});
  CHECK(Values{WEFT_OUTPUT, WEFT_WEIGHT, WEFT_STATE, WEFT_PREPARED} == Values{0, 1, 2, 3});
  CHECK(Values{WEFT_NOTE, WEFT_WARNING} == Values{0, 1});
  CHECK(Values{WEFT_COMPUTE, WEFT_VARYING, WEFT_CONSTANT, WEFT_WRITER, WEFT_OPTIMIZER} == Values{0, 1, 2, 3, 4});
}
