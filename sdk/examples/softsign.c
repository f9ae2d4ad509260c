/* A node in plain C, on the ABI alone. */
#include <math.h>
#include <weft/abi.h>

static int64_t size_of(const weft_value* tensor) {
  int64_t size = 1;
  for (int axis = 0; axis < tensor->rank; ++axis) size *= tensor->shape[axis];
  return size;
}

static weft_status plan(void* instance, const weft_call* call, weft_plan* result) {
  (void)instance;
  weft_value y = call->inputs.items[0];
  y.name = NULL;
  y.data = NULL;
  if (y.item_axis >= 0) {
    result->items = y.shape[y.item_axis];
    result->input_axes[0] = y.item_axis;
  }
  return call->host->declare(call, WEFT_OUTPUT, 0, &y);
}

static weft_status forward(void* instance, const weft_call* call) {
  (void)instance;
  const float* x = call->inputs.items[0].data;
  float* y = call->outputs.items[0].data;
  const int64_t size = size_of(call->inputs.items);
  for (int64_t index = 0; index < size; ++index) y[index] = x[index] / (1 + fabsf(x[index]));
  return WEFT_OK;
}

/* With one input and no weights, it is called only when that input's gradient is wanted. */
static weft_status backward(void* instance, const weft_call* call) {
  (void)instance;
  const float* x = call->inputs.items[0].data;
  const float* d_y = call->output_gradients.items[0].data;
  float* d_x = call->input_gradients.items[0].data;
  const int64_t size = size_of(call->inputs.items);
  for (int64_t index = 0; index < size; ++index) {
    const float below = 1 + fabsf(x[index]);
    d_x[index] += d_y[index] / (below * below);
  }
  return WEFT_OK;
}

static const weft_port input = {.size = sizeof(weft_port), .name = "x", .type = "f32"};
static const weft_port output = {.size = sizeof(weft_port), .name = "y", .type = "f32"};

static const weft_node softsign = {
    .size = sizeof(weft_node),
    .role = WEFT_COMPUTE,
    .name = "plain.softsign",
    .summary = "x / (1 + |x|), element by element.",
    .inputs = (const weft_port* const[]){&input, NULL},
    .outputs = (const weft_port* const[]){&output, NULL},
    .example =
        "{\"x\": {\"type\": \"core.random\", \"shape\": [\"$n\", 4]},"
        " \"y\": {\"type\": \"plain.softsign\", \"in\": \"x\"}}",
    .example_small = 5,
    .example_large = 10000,
    .plan = plan,
    .forward = forward,
    .backward = backward,
};

const weft_plugin* weft_plugin_entry(void) {
  static const weft_node* const nodes[] = {&softsign, NULL};
  static const weft_plugin plugin = {sizeof(weft_plugin), WEFT_ABI_VERSION, nodes};
  return &plugin;
}
