# The SPIR-V to SPIR-V core: libraries that link nothing but the C++ runtime.

find_package(SPIRV-Headers CONFIG REQUIRED)
get_target_property(spirv_include SPIRV-Headers::SPIRV-Headers INTERFACE_INCLUDE_DIRECTORIES)
find_path(HONE_SPIRV_GRAMMAR_DIR spirv.core.grammar.json HINTS ${spirv_include} PATH_SUFFIXES spirv/unified1 REQUIRED
          NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)

set(grammar_files ${HONE_GENERATED_DIR}/spirv/opcodes.hpp ${HONE_GENERATED_DIR}/spirv/grammar_tables.inc)
add_custom_command(
  OUTPUT ${grammar_files}
  COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/spirv/generate_grammar.py ${HONE_SPIRV_GRAMMAR_DIR}
          ${HONE_GENERATED_DIR}/spirv
  DEPENDS spirv/generate_grammar.py ${HONE_SPIRV_GRAMMAR_DIR}/spirv.core.grammar.json)

set(rule_tables ${HONE_GENERATED_DIR}/passes/algebraic_rules.inc)
add_custom_command(
  OUTPUT ${rule_tables}
  COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/passes/opt/simplify/generate_rules.py
          ${PROJECT_SOURCE_DIR}/passes/opt/simplify/algebraic.rules ${rule_tables}
  DEPENDS passes/opt/simplify/generate_rules.py passes/opt/simplify/algebraic.rules)

file(GLOB core_sources CONFIGURE_DEPENDS base/*.cpp spirv/*.cpp ir/*.cpp ir/*/*.cpp frontend/reader/*.cpp backend/*.cpp
     passes/*.cpp passes/*/*.cpp passes/*/*/*.cpp api/reflection/*.cpp base/${HONE_PLATFORM}/*.cpp)
add_library(hone_core STATIC api/optimize.cpp ${core_sources} ${grammar_files} ${rule_tables})
add_library(hone::core ALIAS hone_core)
hone_target(hone_core WITH_IR)
target_compile_features(hone_core PUBLIC cxx_std_17)
target_compile_definitions(hone_core PRIVATE HONE_VERSION="${PROJECT_VERSION}")
target_include_directories(hone_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(hone_core PRIVATE $<BUILD_INTERFACE:SPIRV-Headers::SPIRV-Headers>)
if(WIN32)
  target_link_libraries(hone_core PRIVATE shlwapi)
endif()
# Folded constants must not depend on whether the host fuses a multiply and an add.
target_compile_options(hone_core PRIVATE -ffp-contract=off)
# It includes SPIR-V's plain enumerations, which cannot stand beside the scoped ones that the IR has.
set_source_files_properties(spirv/emulation.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
