#include "client/stack/up.h"

#include "client/cli/commands/commands.h"
#include "client/cli/framework/invocation.h"

namespace serin::cli {

Command UpCommand() {
  return {
      .name = "up",
      .summary = "Run a private PostgreSQL and the services on loopback, until Ctrl-C",
      .details =
          "When ready, writes DIR/env, which exports SERIN_PORTAL and SERIN_TOKEN. With the\n"
          "default DIR, the other commands find these services by themselves.",
      .examples = {"serin up", "serin up --data /tmp/serin --port-offset 100"},
      .parameters =
          {PathOption("--data", "DIR",
                      "Where to keep data; by default serin in $XDG_DATA_HOME or ~/.local/share"),
           Typed(Parameter::Type::kInteger, Option("--port-offset", "N", "Add this to every port")),
           PathOption("--kubeconfig", "FILE", "The Kubernetes clusters to deploy to"),
           Flag("--demo", "Demonstrate gray releases and a rollout on temporary data, then exit")},
      .run = [](Invocation& run) {
        return stack::Up({.data = run.args().Text("--data"),
                          .port_offset = static_cast<int>(run.args().Number("--port-offset")),
                          .kubeconfig = run.args().Text("--kubeconfig"),
                          .demo = run.args().Has("--demo"),
                          .json = run.json()});
      }};
}

}  // namespace serin::cli
