// What Prometheus can read of a server. No label comes from the text of a call.

#ifndef AKIN_SERVER_TELEMETRY_METRICS_H_
#define AKIN_SERVER_TELEMETRY_METRICS_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/endpoint.h"
#include "index/search/answer.h"

namespace akin {

// A gauge, as it stands at a scrape.
struct Gauge {
  std::string name;
  std::string help;
  double value = 0;
  // Optional.
  std::string label;
  std::string label_value;
};

// Safe to use from any number of threads.
class Metrics {
 public:
  Metrics();
  ~Metrics();

  // `method` is one of the API's own.
  void CountCall(const std::string& method, absl::StatusCode code, double seconds);
  void CountAnswers(std::span<const Answer> answers);

  // Serves /metrics over HTTP for as long as the result is held, and sets the port that it got.
  // `read` is called at each scrape.
  absl::StatusOr<std::shared_ptr<void>> Expose(Endpoint& endpoint,
                                               std::function<std::vector<Gauge>()> read);

 private:
  struct Families;

  std::unique_ptr<Families> families_;
};

}  // namespace akin

#endif  // AKIN_SERVER_TELEMETRY_METRICS_H_
