# The full library: the core, and everything that needs glslang or SPIRV-Tools.

find_package(SPIRV-Tools-opt CONFIG QUIET) # glslang's targets may refer to it
find_package(glslang CONFIG REQUIRED)

file(GLOB source_frontend CONFIGURE_DEPENDS ../frontend/glsl/*.cpp ../validate/*.cpp)
add_library(hone STATIC assembly.cpp c_api.cpp c_api_options.cpp c_api_reflection.cpp compilation.cpp compile.cpp
            library_call.cpp ../frontend/assembly.cpp ${source_frontend})
add_library(hone::hone ALIAS hone)
hone_target(hone)
set_source_files_properties(c_api.cpp PROPERTIES COMPILE_DEFINITIONS HONE_VERSION="${PROJECT_VERSION}")
set(dependencies glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits SPIRV-Tools)
target_link_libraries(hone PUBLIC hone::core PRIVATE "$<BUILD_INTERFACE:${dependencies};Threads::Threads>")

# Only the programs write reflection as JSON, so the libraries build without nlohmann/json.
if(HONE_BUILD_TOOLS)
  find_package(nlohmann_json CONFIG REQUIRED)
  add_library(hone_reflection STATIC EXCLUDE_FROM_ALL reflection_json.cpp)
  hone_target(hone_reflection)
  target_link_libraries(hone_reflection PRIVATE hone::core nlohmann_json::nlohmann_json)
endif()

# The C API alone, whose ABI is stable, as a shared library.
add_library(hone_c SHARED)
add_library(hone::c ALIAS hone_c)
target_include_directories(hone_c INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_sources(hone_c PRIVATE $<FILTER:$<TARGET_OBJECTS:hone>,INCLUDE,c_api>)
target_link_libraries(hone_c PRIVATE hone)
hone_elf_link_options(hone_c LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/c_api.map,--no-undefined)
hone_export_marked(hone_c ${PROJECT_SOURCE_DIR}/include/hone/hone.h ${PROJECT_SOURCE_DIR}/include/hone/reflection.h)
# The soname follows the ABI, not the version: programs linked against any release keep running.
set_target_properties(hone_c PROPERTIES OUTPUT_NAME hone-c VERSION ${PROJECT_VERSION} SOVERSION 0 LINKER_LANGUAGE CXX)
if(WIN32)
  set_target_properties(hone_c PROPERTIES PREFIX "")
endif()

# What cmake/packaging/install.cmake must pass on to those who link the installed static library, in link order.
foreach(target glslang::SPIRV glslang::glslang glslang::MachineIndependent glslang::GenericCodeGen glslang::OGLCompiler
               glslang::OSDependent glslang::glslang-default-resource-limits SPIRV-Tools-opt SPIRV-Tools)
  if(TARGET ${target})
    get_target_property(library ${target} LOCATION)
    set_property(TARGET hone APPEND PROPERTY HONE_DEPENDENCY_FILES ${library})
  endif()
endforeach()

# A conda environment's libraries need its own C++ runtime, which is newer than the system's.
cmake_path(GET library PARENT_PATH folder)
if(EXISTS ${folder}/../conda-meta)
  set_property(TARGET hone PROPERTY HONE_ENVIRONMENT_LIBRARIES ${folder})
  target_link_directories(hone INTERFACE $<BUILD_INTERFACE:${folder}>)
endif()
