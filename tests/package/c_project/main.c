/* cc main.c $(pkg-config --cflags --libs hone) */
#include <hone/hone.h>
#include <hone/reflection.h>
#include <stdio.h>
#include <string.h>

int main(void) {
  const char* source = "#version 450\nvoid main() { gl_Position = vec4(DEPTH); }";
  hone_options* options = hone_options_create();
  hone_options_add_define(options, "DEPTH", "0.5");
  hone_result* result = hone_compile(source, strlen(source), "sample.vert", options);
  for (size_t i = 0; i < hone_result_diagnostic_count(result); ++i) {
    fprintf(stderr, "%s\n", hone_result_diagnostic_message(result, i));
  }
  const hone_reflection* reflection = hone_reflect(hone_result_spirv(result), hone_result_word_count(result));
  const bool succeeded = hone_result_status(result) == HONE_STATUS_SUCCESS && reflection->entry_point_count == 1;
  hone_reflection_destroy(reflection);
  if (succeeded) printf("%08x\n", (unsigned)hone_result_spirv(result)[0]);
  hone_result_destroy(result);
  hone_options_destroy(options);
  return succeeded ? 0 : 1;
}
