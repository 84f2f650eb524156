// Usage: lookup HOST:PORT ADDRESS
// Prints the row of the index "addresses" that the address means.

#include <iostream>

#include "client/client.h"

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "Usage: lookup HOST:PORT ADDRESS\n";
    return 2;
  }
  akin::v1::LookupRequest request;
  request.set_index("addresses");
  request.add_rows()->add_values(argv[2]);

  const absl::StatusOr<akin::Client> client = akin::Client::Connect(argv[1]);
  const auto response = client.ok() ? client->Lookup(request) : client.status();
  if (!response.ok()) {
    std::cerr << response.status() << "\n";
    return 1;
  }
  for (const akin::v1::Match& match : response->answers(0).matches()) {
    std::cout << match.row(1) << " (" << match.confidence() << ")\n";
  }
}
