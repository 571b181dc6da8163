#!/bin/sh
# Remakes the stubs. The plugins are pinned here, and not in go.mod, so that users do not inherit them.
set -eu

plugins=$(mktemp -d)
trap 'rm -r "$plugins"' EXIT
GOBIN=$plugins go install google.golang.org/protobuf/cmd/protoc-gen-go@v1.36.12
GOBIN=$plugins go install google.golang.org/grpc/cmd/protoc-gen-go-grpc@v1.6.2

proto=serin/client/v1/config.proto
package=serin.invalid/serin/internal/configpb
options=module=$package,M$proto=$package
PATH=$plugins:$PATH protoc --proto_path=../../../../proto \
  --go_out="$options:." --go-grpc_out="$options:." "$proto"
