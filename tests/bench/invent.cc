// Writes a task of invented rows: akin_invent customers|korean ROWS INPUTS FOLDER.
// With 0 inputs, it is a table to group.

#include <string_view>

#include "absl/strings/numbers.h"
#include "base/status.h"
#include "tools/synthetic/synthetic_task.h"

int main(int argc, char** argv) {
  const std::string_view shape = argc == 5 ? argv[1] : "";
  akin::TaskSpec spec{.shape = shape == "korean" ? akin::Shape::kKorean : akin::Shape::kCustomers};
  absl::Status status = absl::InvalidArgumentError("give: customers|korean ROWS INPUTS FOLDER");
  if ((shape == "customers" || shape == "korean") && absl::SimpleAtoi(argv[2], &spec.rows) &&
      absl::SimpleAtoi(argv[3], &spec.inputs) && spec.rows > 0) {
    status = akin::Generate(spec).Write(argv[4]);
  }
  if (!status.ok()) fmt::print(stderr, "akin_invent: {}\n", std::string(status.message()));
  return status.ok() ? 0 : 1;
}
