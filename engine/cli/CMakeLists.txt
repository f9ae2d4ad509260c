find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(weft ${sources})
target_compile_definitions(weft PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(weft PRIVATE
  CLI11::CLI11
  weft_batch
  weft_runtime
  weft_report
  weft_verify
  weft_catalog
)
add_dependencies(product weft)
