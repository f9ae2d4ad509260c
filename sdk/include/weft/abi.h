/* The plugin ABI: all that the engine and a plugin share.
 *
 * A plugin exports weft_plugin_entry and nothing else. Tables begin with their own size and only ever grow at the end;
 * weft_value and weft_argument, which come in arrays, never change within one version. No exception crosses, and
 * whoever allocates frees. Strings are UTF-8 and end in NUL.
 */
#ifndef WEFT_ABI_H
#define WEFT_ABI_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WEFT_ABI_VERSION 1
#define WEFT_MAX_RANK 8
#define WEFT_EXPORT __attribute__((visibility("default")))

/* ---- Values ---- */

enum { WEFT_ABSENT, WEFT_F32, WEFT_F64, WEFT_I32, WEFT_U8, WEFT_RECORD };

/* A dense row-major tensor, or a named record of such tensors. The engine owns it and its data, which are valid until
 * the function that received it returns. Only f32 carries gradients; a record's gradient is a record with the same
 * fields. An unconnected port and a gradient that nobody wants have the type WEFT_ABSENT. */
typedef struct weft_value {
  void* data;         /* NULL for a record, and in `plan` for all that is not constant */
  const char* name;   /* of the port, field or weight; for a variadic input, the label that the pipeline gave it */
  const char* origin; /* for an input, the node that it comes from */
  const char* record; /* a record's type, such as "simplicial.complex" */
  const struct weft_value* fields;
  int32_t field_count;
  int32_t type;
  int32_t rank;
  int32_t item_axis; /* the axis that runs over points or samples, or -1 */
  int64_t shape[WEFT_MAX_RANK];
} weft_value;

typedef struct weft_values {
  const weft_value* items;
  int64_t count;
} weft_values;

/* ---- Declarations: the plugin owns them, and they live as long as the process ---- */

enum { WEFT_PORT_OPTIONAL = 1, WEFT_PORT_VARIADIC = 2 /* last input only: one value or more */ };

typedef struct weft_port {
  uint32_t size;
  uint32_t flags;
  const char* name;
  const char* summary;
  const char* type;  /* "f32", "f64", "i32", "u8", "tensor", "any" or a record's type; alternatives joined by '|' */
  const char* shape; /* for readers only, such as "[2, points]"; may be NULL */
} weft_port;

enum {
  WEFT_FLAG,
  WEFT_INTEGER,
  WEFT_NUMBER,
  WEFT_TEXT,
  WEFT_CHOICE,
  WEFT_PATH,     /* an input file or folder, or one of `choices`; the engine resolves it and keys sweeps on it */
  WEFT_NUMBERS,  /* a list; one number stands for a list of one */
  WEFT_TEXTS,    /* likewise */
  WEFT_FUNCTION, /* {"from": ports, "to": ports}: a part of the graph, for weft_host.evaluate */
};

typedef struct weft_parameter {
  uint32_t size;
  int32_t type;
  const char* name; /* "schedule.kind" is written {"schedule": {"kind": ...}} */
  const char* summary;
  const char* default_json; /* NULL: required. "null": may be left out. */
  double minimum;           /* the range applies if minimum < maximum */
  double maximum;
  const char* const* choices;  /* ends in NULL; may be NULL */
  const char* const* refusals; /* pairs of a tempting choice and why it is refused; ends in NULL; may be NULL */
} weft_parameter;

/* A parameter's checked value. It lives as long as the node's instance. */
typedef struct weft_argument {
  int64_t given;    /* 0 for a parameter that was left out and has no default */
  int64_t integer;  /* flag, integer, index of a choice (-1 for a path that is none), or a list's length */
  double number;    /* number or integer */
  const char* text; /* text, choice or path */
  const double* numbers;
  const char* const* texts;
} weft_argument;

/* ---- Calls ---- */

enum { WEFT_OK, WEFT_FAILED, WEFT_BAD_INPUT };
typedef int32_t weft_status;

/* Where the run stands. Constants and initialisers see zeros and an empty split. */
typedef struct weft_clock {
  uint32_t size;
  int32_t training;
  const char* split; /* the stage's "on" or "validate", or "" */
  int64_t stage;
  int64_t step; /* from 0 within the stage */
  int64_t steps;
  int64_t epoch;
  int64_t epochs;
  int64_t position; /* samples of this epoch that came before this step */
} weft_clock;

typedef struct weft_context weft_context;
typedef struct weft_scratch weft_scratch;
typedef struct weft_host weft_host;

typedef struct weft_call {
  uint32_t size;
  const weft_host* host;
  weft_context* context;
  weft_scratch* scratch;
  const weft_clock* clock;
  const weft_argument* arguments; /* one per declared parameter */
  uint64_t random_key;            /* a function of the run's seed and the node's name; derive all randomness from it */
  int64_t first_item;             /* this shard's offset along the item axis */
  int64_t total_items;            /* the whole batch's count; both 0 for a node that needs all items */
  weft_values inputs, outputs, weights, state, prepared;
  weft_values input_gradients, output_gradients, weight_gradients, prepared_gradients;
} weft_call;

enum { WEFT_WHOLE = -2, WEFT_OWN_AXIS = -1 };

/* What a shape rule says besides its tensors. The engine fills in the defaults. */
typedef struct weft_plan {
  uint32_t size;
  /* Above 0: the node treats this many items independently and may be called on shards of them. Each output then
   * has an item_axis or is a sum over the items, which `forward` adds to and `backward` does not read. */
  int64_t items;
  int32_t* input_axes; /* per input: the axis that shards cut, WEFT_OWN_AXIS (each field's item_axis) or WEFT_WHOLE */
  double nanoseconds;  /* rough time of `forward` on all items on one core; 0 lets the engine guess from the sizes */
  int64_t grain;       /* shards of fewer items are inefficient */
  /* For the node that deals out batches. `batch` arrives as the count wanted, or as 0 for the node's own choice, and
   * leaves as the count given. `samples` is the size of the split. */
  int64_t batch;
  int64_t samples;
} weft_plan;

enum { WEFT_OUTPUT, WEFT_WEIGHT, WEFT_STATE, WEFT_PREPARED };
enum { WEFT_NOTE, WEFT_WARNING };

/* The engine copies all that it is given. Call these on the thread that entered the node and before the node returns;
 * within a parallel_for chunk, only `scratch`. After a failure the host has recorded its cause: return non-zero. */
struct weft_host {
  uint32_t size;
  /* Records why the node fails, and returns `status`. `parameter` names the one at fault, or is NULL. */
  weft_status (*fail)(const weft_call*, weft_status status, const char* parameter, const char* message);
  /* In `plan`: declares the next weight, state or prepared tensor, or output `port` (a field of it if the tensor has
   * a name). An output field given with data is a constant, which later shape rules can read. */
  weft_status (*declare)(const weft_call*, int32_t kind, int32_t port, const weft_value* tensor);
  /* In the `forward` of a WEFT_CONSTANT node: makes output `port` or a field of it, zeroed. NULL on failure. */
  void* (*allocate)(const weft_call*, int32_t port, const weft_value* tensor);
  /* 64-byte aligned, uninitialised, and valid until the call or chunk returns. NULL on failure. */
  void* (*scratch)(weft_scratch*, size_t bytes);
  /* Runs `chunk` on [0, grain), [grain, 2 grain) ... up to count, on any threads, and waits. */
  void (*parallel_for)(const weft_call*, int64_t count, int64_t grain,
                       void (*chunk)(void* data, int64_t begin, int64_t end, weft_scratch*), void* data);
  /* Tells the user, once per distinct message, in the terminal and the report. */
  void (*notice)(const weft_call*, int32_t level, const char* message);
  /* The rest is for writers. A file goes into the run's folder, whole or not at all. */
  weft_status (*write_file)(const weft_call*, const char* name, const void* bytes, size_t count);
  /* Adds to the report: "image/svg+xml", "image/png", or "text/csv" for a table. */
  weft_status (*figure)(const weft_call*, const char* title, const char* media_type, const void* bytes, size_t count);
  weft_status (*metric)(const weft_call*, const char* name, double value);
  /* Evaluates a WEFT_FUNCTION parameter with the present weights, `from` standing in for its "from" ports. `to` is
   * valid until the next evaluation. */
  weft_status (*evaluate)(const weft_call*, int32_t parameter, weft_values from, weft_values* to);
};

/* ---- Nodes ---- */

enum {
  WEFT_COMPUTE,  /* shapes from `plan`; hoisted if it has no weights or state and its inputs are constant */
  WEFT_VARYING,  /* the same, but depends on the clock and is never hoisted: batches, dropout */
  WEFT_CONSTANT, /* runs once, on constant inputs, and allocates its outputs: readers, tables */
  WEFT_WRITER,   /* no outputs; runs only when a stage names it */
  /* Its input is the loss, and its `weights` are those it trains. `forward` updates them from `weight_gradients`;
   * `end_epoch` gets the epoch's mean loss, or the validation loss if there is one. */
  WEFT_OPTIMIZER,
};

typedef weft_status (*weft_function)(void* instance, const weft_call*);

/* An instance serves one set of shapes: `create`, `plan`, any other calls, `destroy`. Only `plan` may change it.
 * Afterwards shards call it on several threads at once. Functions that a node does not need are NULL. */
typedef struct weft_node {
  uint32_t size;
  int32_t role;
  const char* name; /* "plugin.node" */
  const char* summary;
  const weft_port* const* inputs; /* each list ends in NULL, and may be NULL */
  const weft_port* const* outputs;
  const weft_parameter* const* parameters;
  /* The "nodes" object of a pipeline that uses this node, sized by the var $n. Documentation, the test harness and
   * the benchmark run it, with n = example_small and example_large. */
  const char* example;
  int64_t example_small;
  int64_t example_large;
  const char* converts; /* the record type that this node turns into a tensor wherever a consumer needs one */

  weft_status (*create)(const weft_call*, void** instance);
  void (*destroy)(void* instance);
  /* For an output with alternative types, the one that this instance gives. The string lives as long as the process. */
  const char* (*output_type)(void* instance, int32_t port);
  weft_status (*plan)(void* instance, const weft_call*, weft_plan*);
  weft_function initialize;       /* fills zeroed weights and state, once a run; may read constant inputs */
  weft_function prepare;          /* weights -> prepared, once a step; sees constant inputs only */
  weft_function forward;          /* writes every element of its outputs; changes state only if it needs all items */
  weft_function backward;         /* adds to the input, weight and prepared gradients that are not absent */
  weft_function prepare_backward; /* adds the prepared gradients' share to the weight gradients */
  weft_function end_epoch;
} weft_node;

typedef struct weft_plugin {
  uint32_t size;
  uint32_t abi_version;
  const weft_node* const* nodes; /* ends in NULL */
} weft_plugin;

/* Called once, on any thread. The library is never unloaded. */
WEFT_EXPORT const weft_plugin* weft_plugin_entry(void);

#ifdef __cplusplus
}
#endif
#endif
