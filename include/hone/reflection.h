/* Reflection for C. hone/reflection.hpp says what the members mean.
 *
 * Hone makes these structs and they gain members at the end, which is why each list holds pointers. All that a
 * hone_reflection points to lives as long as it does. */
#ifndef HONE_REFLECTION_H
#define HONE_REFLECTION_H

#include "hone/hone.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In place of a number that is absent. */
#define HONE_ABSENT UINT32_MAX
#define HONE_ABSENT_64 UINT64_MAX

typedef enum hone_kind {
  HONE_KIND_BOOLEAN,
  HONE_KIND_SIGNED_INTEGER,
  HONE_KIND_UNSIGNED_INTEGER,
  HONE_KIND_FLOATING_POINT,
  HONE_KIND_STRUCTURE,
  HONE_KIND_POINTER,
  HONE_KIND_OPAQUE
} hone_kind;

typedef struct hone_extent {
  uint64_t value;
  uint32_t specialization_id;
  bool is_computed;
} hone_extent;

typedef struct hone_array_dimension {
  const hone_extent* length;
  uint32_t stride;
} hone_array_dimension;

typedef struct hone_image {
  uint32_t dimension; /* SPIR-V's Dim */
  bool is_arrayed;
  bool is_shadow;
  bool is_multisampled;
  hone_kind sampled_kind;
  uint32_t sampled_width;
  uint32_t format; /* a VkFormat */
} hone_image;

typedef struct hone_type hone_type;

typedef struct hone_member {
  const char* name;
  const hone_type* type;
  uint32_t offset;
  uint32_t location;
  uint32_t matrix_stride;
  bool is_row_major;
} hone_member;

struct hone_type {
  hone_kind kind;
  uint32_t width;
  uint32_t components;
  uint32_t columns;
  bool is_vector;
  size_t dimension_count;
  const hone_array_dimension* const* array;
  const char* name;
  size_t member_count;
  const hone_member* const* members;
  uint64_t size;
  const hone_image* image; /* NULL unless it is one */
};

typedef struct hone_variable {
  const char* name;
  const hone_type* type;
  size_t entry_point_count;
  const uint32_t* entry_points;
} hone_variable;

typedef struct hone_binding {
  const hone_variable* variable;
  uint32_t set;
  uint32_t binding;
  uint32_t descriptor_type; /* a VkDescriptorType; VK_DESCRIPTOR_TYPE_MAX_ENUM for one that Hone does not know */
  uint64_t count;
  uint32_t input_attachment_index;
  bool is_readable;
  bool is_writable;
} hone_binding;

typedef struct hone_stage_variable {
  const hone_variable* variable;
  uint32_t location;
  uint32_t component;
  uint32_t index;
} hone_stage_variable;

typedef struct hone_entry_point {
  const char* name;
  uint32_t execution_model;
  const hone_extent* workgroup_size[3]; /* NULL in a stage without workgroups */
} hone_entry_point;

typedef struct hone_specialization_constant {
  const char* name;
  uint32_t id;
  const hone_type* type;
  uint64_t default_bits;
  bool is_ieee_float;
} hone_specialization_constant;

typedef struct hone_reflection {
  const char* error; /* NULL unless the module could not be described */
  size_t entry_point_count;
  const hone_entry_point* const* entry_points;
  size_t binding_count;
  const hone_binding* const* bindings;
  size_t push_constant_count;
  const hone_variable* const* push_constants;
  size_t input_count;
  const hone_stage_variable* const* inputs;
  size_t output_count;
  const hone_stage_variable* const* outputs;
  size_t specialization_constant_count;
  const hone_specialization_constant* const* specialization_constants;
} hone_reflection;

/* NULL when memory runs out. */
HONE_API const hone_reflection* hone_reflect(const uint32_t* spirv, size_t word_count);
HONE_API void hone_reflection_destroy(const hone_reflection* reflection);

#ifdef __cplusplus
}
#endif

#endif
