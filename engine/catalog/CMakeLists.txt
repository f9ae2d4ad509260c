weft_add_layer(catalog weft_pipeline nlohmann_json::nlohmann_json)

# The part of the schema that no node declares is compiled in.
file(READ schema.json schema_json)
file(CONFIGURE OUTPUT schema.json.inc CONTENT "R\"json(@schema_json@)json\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS schema.json)
target_include_directories(weft_catalog PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
