#pragma once

#include <map>
#include <string>

#include "absl/time/time.h"

namespace prometheus {
class Counter;
class Gauge;
class Histogram;
}  // namespace prometheus

// The process's metrics, for Prometheus. Each class is a thread-safe handle on a series that lasts
// as long as the process. Making one takes a look-up, so keep it. No label may hold a client's
// text.
namespace serin::metrics {

using Labels = std::map<std::string, std::string>;

// Every metric, in Prometheus's text format.
std::string Exposition();

class Counter {
 public:
  Counter(const char* name, const char* help, const Labels& labels = {});
  void Increment() const;
  double value() const;

 private:
  prometheus::Counter* series_;
};

class Gauge {
 public:
  Gauge(const char* name, const char* help, const Labels& labels = {});
  void Set(double value) const;

 private:
  prometheus::Gauge* series_;
};

// Its buckets run from 100 microseconds to a minute.
class DurationHistogram {
 public:
  DurationHistogram(const char* name, const char* help, const Labels& labels = {});
  void Observe(absl::Duration duration) const;

 private:
  prometheus::Histogram* series_;
};

}  // namespace serin::metrics
