#include "client/cli/commands/rollouts/pipeline_file.h"

#include "client/cli/input/read_file.h"
#include "common/base/macros.h"
#include "common/model/format.h"

namespace serin::cli {

absl::StatusOr<v1::PipelineText> ReadPipelineFile(const std::string& file, const Arguments& args) {
  v1::PipelineText source;
  source.set_format(FormatOf(file) == Format::kJson ? v1::FORMAT_JSON : v1::FORMAT_YAML);
  ASSIGN_OR_RETURN(*source.mutable_text(), ReadTextFile(file, args.Text("--encoding")));
  return source;
}

}  // namespace serin::cli
