#include "server/telemetry/metrics.h"

#include <algorithm>
#include <exception>
#include <utility>

#include "base/status.h"
#include "prometheus/counter.h"
#include "prometheus/exposer.h"
#include "prometheus/histogram.h"
#include "prometheus/registry.h"

namespace akin {
namespace {

using prometheus::Counter;
using prometheus::Family;
using prometheus::Histogram;
using prometheus::MetricFamily;

// Read afresh each time, so that an index that is dropped leaves nothing behind.
class Gauges final : public prometheus::Collectable {
 public:
  explicit Gauges(std::function<std::vector<Gauge>()> read) : read_(std::move(read)) {}

  std::vector<MetricFamily> Collect() const override {
    std::vector<MetricFamily> families;
    for (const Gauge& gauge : read_()) {
      auto family = std::ranges::find(families, gauge.name, &MetricFamily::name);
      if (family == families.end()) {
        family = families.insert(
            family, MetricFamily{gauge.name, gauge.help, prometheus::MetricType::Gauge});
      }
      prometheus::ClientMetric& metric = family->metric.emplace_back();
      metric.gauge.value = gauge.value;
      if (!gauge.label.empty()) metric.label.push_back({gauge.label, gauge.label_value});
    }
    return families;
  }

 private:
  const std::function<std::vector<Gauge>()> read_;
};

struct Exposure {
  Exposure(const std::string& address, std::function<std::vector<Gauge>()> read)
      : gauges(std::make_shared<Gauges>(std::move(read))), exposer(address) {}

  std::shared_ptr<Gauges> gauges;
  prometheus::Exposer exposer;
};

}  // namespace

struct Metrics::Families {
  std::shared_ptr<prometheus::Registry> registry = std::make_shared<prometheus::Registry>();
  Family<Counter>& calls = prometheus::BuildCounter()
                               .Name("akin_calls_total")
                               .Help("Calls that have ended.")
                               .Register(*registry);
  Family<Histogram>& seconds = prometheus::BuildHistogram()
                                   .Name("akin_call_seconds")
                                   .Help("How long calls took.")
                                   .Register(*registry);
  const Histogram::BucketBoundaries buckets = {0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005,
                                               0.01,   0.025,   0.05,   0.1,   0.25,   1,
                                               5,      30,      120,    600};
  Family<Counter>& answers = prometheus::BuildCounter()
                                 .Name("akin_answers_total")
                                 .Help("Inputs that were looked up.")
                                 .Register(*registry);
  Counter& match = answers.Add({{"verdict", "match"}});
  Counter& review = answers.Add({{"verdict", "review"}});
  Counter& none = answers.Add({{"verdict", "none"}});
};

Metrics::Metrics() : families_(std::make_unique<Families>()) {}
Metrics::~Metrics() = default;

void Metrics::CountCall(const std::string& method, absl::StatusCode code, double seconds) {
  families_->calls.Add({{"method", method}, {"code", absl::StatusCodeToString(code)}}).Increment();
  families_->seconds.Add({{"method", method}}, families_->buckets).Observe(seconds);
}

void Metrics::CountAnswers(std::span<const Answer> answers) {
  for (const Answer& answer : answers) {
    if (answer.empty()) {
      families_->none.Increment();
    } else {
      (answer[0].verdict == Verdict::kMatch ? families_->match : families_->review).Increment();
    }
  }
}

absl::StatusOr<std::shared_ptr<void>> Metrics::Expose(Endpoint& endpoint,
                                                      std::function<std::vector<Gauge>()> read) {
  try {
    auto exposure = std::make_shared<Exposure>(endpoint.ToString(), std::move(read));
    exposure->exposer.RegisterCollectable(families_->registry);
    exposure->exposer.RegisterCollectable(exposure->gauges);
    endpoint.port = exposure->exposer.GetListeningPorts().at(0);
    return exposure;
  } catch (const std::exception&) {
    return Error(absl::StatusCode::kUnavailable,
                 "cannot listen on {}. If another program does, give another --metrics-listen.",
                 endpoint.ToString());
  }
}

}  // namespace akin
