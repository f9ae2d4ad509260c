weft_add_layer(pipeline weft_plugin nlohmann_json::nlohmann_json)
