#include "common/net/http/target.h"

#include <boost/url/parse.hpp>
#include <boost/url/pct_string_view.hpp>

#include "absl/strings/str_split.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"

namespace serin::http {

absl::StatusOr<Form> ParseForm(absl::string_view encoded) {
  boost::urls::encoding_opts plus_is_space;
  plus_is_space.space_as_plus = true;
  Form form;
  for (const absl::string_view pair : absl::StrSplit(encoded, '&', absl::SkipEmpty())) {
    const std::pair<absl::string_view, absl::string_view> sides =
        absl::StrSplit(pair, absl::MaxSplits('=', 1));
    const auto name = boost::urls::make_pct_string_view({sides.first.data(), sides.first.size()});
    const auto value =
        boost::urls::make_pct_string_view({sides.second.data(), sides.second.size()});
    // The value may be a secret.
    if (!name || !value) {
      return Error(reasons::kInvalidField, "the parameter ", Quote(sides.first),
                   " has a % that is not an escape; write it as %25");
    }
    form.emplace_back(name->decode(plus_is_space), value->decode(plus_is_space));
  }
  return form;
}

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
  const auto query = url->encoded_query();
  ASSIGN_OR_RETURN(target.parameters, ParseForm({query.data(), query.size()}));
  return target;
}

absl::string_view Target::Parameter(absl::string_view name) const {
  for (const auto& [key, value] : parameters) {
    if (key == name) return value;
  }
  return {};
}

}  // namespace serin::http
