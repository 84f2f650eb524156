// Gives a target each file that is named, as libFuzzer would, so that any compiler can test it.

#include <iostream>
#include <span>

#include "tests/fuzz/support.h"

int main(int argc, char** argv) {
  for (const char* path : std::span(argv, argc).subspan(1)) {
    std::cerr << "Running: " << path << '\n';
    akin::fuzz::Fuzz(akin::fuzz::ReadFile(path));
  }
}
