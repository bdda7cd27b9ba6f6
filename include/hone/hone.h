/* Hone's C API: GLSL, SPIR-V or SPIR-V assembly in, validated and optimized SPIR-V out.
 *
 * Strings are UTF-8 and are copied. Any number of threads may use one handle while none changes it. A function that
 * makes a handle returns NULL when memory runs out; one that returns bool gives false for that, or for an invalid
 * argument, and changes nothing. Every function takes a NULL handle. */
#ifndef HONE_HONE_H
#define HONE_HONE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define HONE_API /* the DLL lists its exports, so one header serves it and the static library */
#else
#define HONE_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hone_options hone_options;
typedef struct hone_result hone_result;
typedef struct hone_shader hone_shader;
typedef struct hone_include hone_include;

/* The last enumerator of each input type only fixes its size. */

typedef enum hone_level {
  HONE_LEVEL_NONE,
  HONE_LEVEL_PERFORMANCE, /* the default */
  HONE_LEVEL_SIZE,
  HONE_LEVEL_MAX_ENUM = 0x7fffffff
} hone_level;

typedef enum hone_stage {
  HONE_STAGE_VERTEX,
  HONE_STAGE_TESSELLATION_CONTROL,
  HONE_STAGE_TESSELLATION_EVALUATION,
  HONE_STAGE_GEOMETRY,
  HONE_STAGE_FRAGMENT,
  HONE_STAGE_COMPUTE,
  HONE_STAGE_TASK,
  HONE_STAGE_MESH,
  HONE_STAGE_RAY_GENERATION,
  HONE_STAGE_INTERSECTION,
  HONE_STAGE_ANY_HIT,
  HONE_STAGE_CLOSEST_HIT,
  HONE_STAGE_MISS,
  HONE_STAGE_CALLABLE,
  HONE_STAGE_MAX_ENUM = 0x7fffffff
} hone_stage;

/* All are off by default. */
typedef enum hone_flag {
  HONE_FLAG_STRIP_DEBUG,
  HONE_FLAG_STRIP_UNUSED_INTERFACE,
  HONE_FLAG_STRICT_FLOAT,
  HONE_FLAG_SPECIALIZE_ALL, /* as Vulkan does: other constants freeze at their defaults, unknown ids are ignored */
  HONE_FLAG_PASSTHROUGH_IS_ERROR,
  HONE_FLAG_WARNINGS_ARE_ERRORS,
  HONE_FLAG_SUPPRESS_WARNINGS,
  HONE_FLAG_DEBUG_INFO,
  HONE_FLAG_SOURCE_DEBUG_INFO,
  HONE_FLAG_SKIP_VALIDATION,
  /* The others set the members of the same names in hone/core.hpp and hone/hone.hpp. */
  HONE_FLAG_SKIP_BLOCK_LAYOUT_VALIDATION,
  HONE_FLAG_TRANSLATE_ONLY,
  HONE_FLAG_AUTO_BIND_UNIFORMS,
  HONE_FLAG_AUTO_MAP_LOCATIONS,
  HONE_FLAG_AUTO_COMBINED_IMAGE_SAMPLER,
  HONE_FLAG_HLSL_OFFSETS,
  HONE_FLAG_INVERT_Y,
  HONE_FLAG_NAN_CLAMP,
  HONE_FLAG_IGNORE_FILE_EXTENSION,
  HONE_FLAG_VERIFY_EACH_PASS,
  HONE_FLAG_RECORD_PASSES,
  HONE_FLAG_LEGALIZE_HLSL,
  HONE_FLAG_BEFORE_HLSL_LEGALIZATION,
  HONE_FLAG_CLAMP_INDICES,
  HONE_FLAG_RELAXED_TO_HALF,
  HONE_FLAG_SPLIT_DESCRIPTOR_ARRAYS,
  HONE_FLAG_CANONICAL_IDS,
  HONE_FLAG_KEEP_UNUSED_OUTPUTS,
  HONE_FLAG_KEEP_UNUSED_BINDINGS,
  HONE_FLAG_MAX_ENUM = 0x7fffffff
} hone_flag;

typedef enum hone_resource_kind {
  HONE_RESOURCE_SAMPLER,
  HONE_RESOURCE_TEXTURE,
  HONE_RESOURCE_IMAGE,
  HONE_RESOURCE_UNIFORM_BUFFER,
  HONE_RESOURCE_STORAGE_BUFFER,
  HONE_RESOURCE_MAX_ENUM = 0x7fffffff
} hone_resource_kind;

typedef enum hone_status {
  HONE_STATUS_SUCCESS,
  HONE_STATUS_PASSED_THROUGH, /* the output is the input, and a warning says why */
  HONE_STATUS_FAILED
} hone_status;

typedef enum hone_severity { HONE_SEVERITY_NOTE, HONE_SEVERITY_WARNING, HONE_SEVERITY_ERROR } hone_severity;

/* Answers by calling hone_include_set(); without that call, there is no such file. `quoted` is false for <name>. */
typedef void (*hone_include_callback)(void* user_data, const char* name, const char* includer, bool quoted,
                                      hone_include* answer);

HONE_API const char* hone_version(void);
/* Each list ends with NULL: the passes that can be chosen or disabled, all steps, the lowerings, and the drivers to
 * tune for. */
HONE_API const char* hone_pass_name(size_t index);
HONE_API const char* hone_step_name(size_t index);
HONE_API const char* hone_lowering_name(size_t index);
HONE_API const char* hone_tuning_name(size_t index);

HONE_API hone_options* hone_options_create(void);
HONE_API void hone_options_destroy(hone_options* options);
HONE_API bool hone_options_set_level(hone_options* options, hone_level level);
HONE_API bool hone_options_set_flag(hone_options* options, hone_flag flag, bool on);
HONE_API bool hone_options_set_stage(hone_options* options, hone_stage stage);
/* N of Vulkan 1.N, and of SPIR-V 1.N. */
HONE_API bool hone_options_set_vulkan_minor(hone_options* options, uint32_t minor);
HONE_API bool hone_options_set_spirv_minor(hone_options* options, uint32_t minor);
/* `value` may be NULL. */
HONE_API bool hone_options_add_define(hone_options* options, const char* name, const char* value);
HONE_API bool hone_options_add_include_directory(hone_options* options, const char* path);
/* The callback takes the place of the file system; NULL brings that back. */
HONE_API bool hone_options_set_include_callback(hone_options* options, hone_include_callback callback, void* user_data);
/* "int64", or a class of operations such as "int64-mul". */
HONE_API bool hone_options_add_lowering(hone_options* options, const char* name);
/* What the target device has, by Vulkan's names, such as "shaderInt64". Types that it lacks are lowered. NULL for no
 * device in particular. */
HONE_API bool hone_options_set_device_features(hone_options* options, const char* const* names, size_t count);
/* Adds the rewrites that pay on one driver only, such as "radv"; "" or "none" for no driver in particular. */
HONE_API bool hone_options_set_tune(hone_options* options, const char* driver);
/* Freezes a specialization constant at raw bits, zero-extended. A later value for an id replaces the earlier. */
HONE_API bool hone_options_specialize(hone_options* options, uint32_t id, uint64_t bits);
/* The same with text ("true", "-3", "0x1f", "2.5"), which is read according to the constant's type. */
HONE_API bool hone_options_specialize_text(hone_options* options, uint32_t id, const char* value);
/* Keeps this entry point alone; a NULL name keeps all again. The number is SPIR-V's ExecutionModel. */
HONE_API bool hone_options_set_entry_point(hone_options* options, const char* name, uint32_t execution_model);

/* As glslc's -std= ("450core") and -flimit= ("MaxDrawBuffers 8 MaxLights 4"). Compiling reports a mistake in them. */
HONE_API bool hone_options_set_glsl_standard(hone_options* options, const char* standard);
HONE_API bool hone_options_set_limits(hone_options* options, const char* limits);
/* Added to the binding numbers of one kind of resource, in every stage or in one. */
HONE_API bool hone_options_add_binding_base(hone_options* options, hone_resource_kind kind, uint32_t base);
HONE_API bool hone_options_add_stage_binding_base(hone_options* options, hone_stage stage, hone_resource_kind kind,
                                                  uint32_t base);

/* Runs exactly these passes in place of the level's pipeline; NULL brings that back. */
HONE_API bool hone_options_set_passes(hone_options* options, const char* const* names, size_t count);
HONE_API bool hone_options_disable_pass(hone_options* options, const char* name);
/* A step, or "all". See hone_result_printed_ir(). */
HONE_API bool hone_options_add_print_after(hone_options* options, const char* name);
/* Stops optimizing after this many passes; UINT32_MAX lifts the limit. */
HONE_API bool hone_options_set_pass_limit(hone_options* options, uint32_t limit);

/* `name` identifies the file in messages and for #pragma once. */
HONE_API bool hone_include_set(hone_include* answer, const char* name, const void* content, size_t size);

/* The kind of `source` is told by its content. `name` is its path; it and `options` may be NULL. */
HONE_API hone_result* hone_compile(const void* source, size_t size, const char* name, const hone_options* options);
/* These two give hone_result_text(): preprocessed GLSL, and assembly that hone_compile() reads back. */
HONE_API hone_result* hone_preprocess(const void* source, size_t size, const char* name, const hone_options* options);
HONE_API hone_result* hone_disassemble(const uint32_t* spirv, size_t word_count);
/* Optimizes without validation. */
HONE_API hone_result* hone_optimize(const uint32_t* spirv, size_t word_count, const hone_options* options);

/* SPIR-V read once, to be specialized and optimized many times, without validation. A module that cannot be read is
 * reported by each hone_shader_optimize(). */
HONE_API hone_shader* hone_shader_create(const uint32_t* spirv, size_t word_count);
HONE_API void hone_shader_destroy(hone_shader* shader);
HONE_API hone_result* hone_shader_optimize(const hone_shader* shader, const hone_options* options);

/* Pointers from a result live as long as it does. An index out of range gives NULL, 0 or false. */
HONE_API void hone_result_destroy(hone_result* result);
HONE_API hone_status hone_result_status(const hone_result* result);
HONE_API const uint32_t* hone_result_spirv(const hone_result* result);
HONE_API size_t hone_result_word_count(const hone_result* result);
/* NULL after a failure, and for a result that is SPIR-V. */
HONE_API const char* hone_result_text(const hone_result* result);
HONE_API size_t hone_result_diagnostic_count(const hone_result* result);
HONE_API hone_severity hone_result_diagnostic_severity(const hone_result* result, size_t index);
HONE_API const char* hone_result_diagnostic_message(const hone_result* result, size_t index);
HONE_API const char* hone_result_diagnostic_file(const hone_result* result, size_t index);
/* From 1; 0 where unknown. */
HONE_API uint32_t hone_result_diagnostic_line(const hone_result* result, size_t index);
HONE_API uint32_t hone_result_diagnostic_column(const hone_result* result, size_t index);
HONE_API const char* hone_result_diagnostic_source_line(const hone_result* result, size_t index);
/* The file that includes the diagnostic's at `depth` 0, the one that includes that at 1. `line` may be NULL. */
HONE_API const char* hone_result_diagnostic_includer(const hone_result* result, size_t index, size_t depth,
                                                     uint32_t* line);
HONE_API size_t hone_result_included_file_count(const hone_result* result);
HONE_API const char* hone_result_included_file(const hone_result* result, size_t index);
/* Whether lowering split the 64-bit specialization constant `id`, which then sets only the low word. */
HONE_API bool hone_result_high_word_id(const hone_result* result, uint32_t id, uint32_t* high_word_id);
/* The steps in the order run, with HONE_FLAG_RECORD_PASSES. */
HONE_API size_t hone_result_pass_count(const hone_result* result);
HONE_API const char* hone_result_pass_name(const hone_result* result, size_t index);
HONE_API double hone_result_pass_seconds(const hone_result* result, size_t index);
HONE_API bool hone_result_pass_made_progress(const hone_result* result, size_t index);
HONE_API bool hone_result_pass_is_required(const hone_result* result, size_t index);
HONE_API const char* hone_result_printed_ir(const hone_result* result);

#ifdef __cplusplus
}
#endif

#endif
