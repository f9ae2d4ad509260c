# A node's file is mostly Eigen and the SDK, so compiling several together is about five times faster. Names in unnamed
# namespaces must therefore be unique within a plugin. The lint compiles each file alone.
option(WEFT_UNITY "Compile the files of a plugin in groups" ON)
set(CMAKE_UNITY_BUILD ${WEFT_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 24)

weft_add_subdirectories()
