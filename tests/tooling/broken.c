/* A library that cannot be used, in the way that its build chooses. */
#include <weft/abi.h>

#ifdef BROKEN_symbol
weft_status function_that_nothing_defines(void);
#endif

static weft_status forward(void* instance, const weft_call* call) {
  (void)instance;
  (void)call;
#ifdef BROKEN_symbol
  return function_that_nothing_defines();
#else
  return WEFT_OK;
#endif
}

#ifdef BROKEN_entry
#define weft_plugin_entry misspelt_entry
#endif

const weft_plugin* weft_plugin_entry(void) {
  static weft_node node = {.size = sizeof(weft_node), .name = "broken.node", .forward = forward};
  static const weft_node* const nodes[] = {&node, NULL};
  static weft_plugin plugin = {sizeof(weft_plugin), WEFT_ABI_VERSION, nodes};
#ifdef BROKEN_version
  plugin.abi_version = 99;
#endif
#ifdef BROKEN_name
  node.name = "core.linspace";
#endif
  return &plugin;
}
