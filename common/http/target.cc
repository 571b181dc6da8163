#include "common/http/target.h"

#include <boost/url/parse.hpp>

#include "common/status/error.h"
#include "common/status/quote.h"

namespace serin::http {

absl::StatusOr<Target> Target::Parse(absl::string_view encoded) {
  const auto url = boost::urls::parse_origin_form({encoded.data(), encoded.size()});
  if (!url) {
    return Error(reasons::kInvalidField, Quote(encoded),
                 " is not a valid path and query; percent-encode its values");
  }
  Target target;
  target.segments.reserve(url->encoded_segments().size());
  for (const auto segment : url->encoded_segments()) {
    if (!segment.empty()) target.segments.push_back(segment.decode());
  }
  boost::urls::encoding_opts form;
  form.space_as_plus = true;
  for (const auto parameter : url->encoded_params()) {
    target.parameters.emplace_back(parameter.key.decode(form), parameter.value.decode(form));
  }
  return target;
}

absl::string_view Target::Parameter(absl::string_view name) const {
  for (const auto& [key, value] : parameters) {
    if (key == name) return value;
  }
  return {};
}

}  // namespace serin::http
