find_path(MUSTACHE_INCLUDE_DIR mustache.hpp PATH_SUFFIXES kainjow REQUIRED)

# The page's template and script are compiled in, so that the program needs no file beside it.
foreach(part page.html page.js)
  file(READ ${part} contents)
  file(CONFIGURE OUTPUT ${part}.inc CONTENT "R\"part(@contents@)part\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${part})
endforeach()

weft_add_layer(batch weft_runtime weft_report)
target_include_directories(weft_batch PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(weft_batch SYSTEM PRIVATE ${MUSTACHE_INCLUDE_DIR})
