find_package(nlohmann_json REQUIRED)
find_path(MUSTACHE_INCLUDE_DIR mustache.hpp PATH_SUFFIXES kainjow REQUIRED)

# The page's template is compiled in, so that the program needs no file beside it.
file(READ page.html page_html)
file(CONFIGURE OUTPUT page.html.inc CONTENT "R\"html(@page_html@)html\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.html)

add_library(weft_report STATIC history.cpp page.cpp run_folder.cpp summary.cpp)
target_include_directories(weft_report PUBLIC ${PROJECT_SOURCE_DIR} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(weft_report SYSTEM PRIVATE ${MUSTACHE_INCLUDE_DIR})
target_link_libraries(weft_report PUBLIC Weft::support PRIVATE nlohmann_json::nlohmann_json)
