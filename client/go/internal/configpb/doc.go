// Package configpb holds the stubs of proto/serin/client/v1/config.proto.
package configpb

//go:generate sh generate.sh
