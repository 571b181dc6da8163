#include "common/base/runtime/metrics.h"

#include "prometheus/counter.h"
#include "prometheus/gauge.h"
#include "prometheus/histogram.h"
#include "prometheus/registry.h"
#include "prometheus/text_serializer.h"

namespace serin::metrics {
namespace {

prometheus::Registry& TheRegistry() {
  static auto* const kRegistry = new prometheus::Registry;
  return *kRegistry;
}

template <typename Series, typename... Settings>
Series* SeriesOf(const char* name, const char* help, const Labels& labels,
                 const Settings&... settings) {
  return &prometheus::detail::Builder<Series>()
              .Name(name)
              .Help(help)
              .Register(TheRegistry())
              .Add(labels, settings...);
}

}  // namespace

std::string Exposition() { return prometheus::TextSerializer().Serialize(TheRegistry().Collect()); }

Counter::Counter(const char* name, const char* help, const Labels& labels)
    : series_(SeriesOf<prometheus::Counter>(name, help, labels)) {}

void Counter::Increment() const { series_->Increment(); }

double Counter::value() const { return series_->Value(); }

Gauge::Gauge(const char* name, const char* help, const Labels& labels)
    : series_(SeriesOf<prometheus::Gauge>(name, help, labels)) {}

void Gauge::Set(double value) const { series_->Set(value); }

DurationHistogram::DurationHistogram(const char* name, const char* help, const Labels& labels)
    : series_(SeriesOf<prometheus::Histogram>(
          name, help, labels,
          prometheus::Histogram::BucketBoundaries{0.0001, 0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5,
                                                  10, 60})) {}

void DurationHistogram::Observe(absl::Duration duration) const {
  series_->Observe(absl::ToDoubleSeconds(duration));
}

}  // namespace serin::metrics
