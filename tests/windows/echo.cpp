// Prints each argument in brackets, and exits with their count.

#include <cstdio>

int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) std::printf("[%s]", argv[i]);
  return argc - 1;
}
