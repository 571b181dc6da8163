package serin

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestSettingsComeFromTheCodeThenVariablesThenFiles(t *testing.T) {
	dir := writeFiles(t, map[string]string{
		"app":    "serin.app=x\nserin.cluster=x\nserin.data-center=app\nserin.env=",
		"server": "serin.data-center=x\nserin.env=server\nserin.config=a:1, grpcs://b:2\nserin.discover=no",
	})
	s := must(newSettings(Options{App: "code", AccessKey: "key\n", Cache: new(false)}, map[string]string{
		"SERIN_APP": "x", "SERIN_CLUSTER": "variable", "SERIN_DATA_CENTER": " ", "SERIN_CACHE": "true",
		"SERIN_NAMESPACES": "a.Properties,db.yaml", "SERIN_LOAD_TIMEOUT": "0", "XDG_CACHE_HOME": "relative",
		"SERIN_APP_PROPERTIES":    filepath.Join(dir, "app"),
		"SERIN_SERVER_PROPERTIES": filepath.Join(dir, "server"),
		"HOME":                    dir, "KUBERNETES_SERVICE_HOST": "", "KUBERNETES_SERVICE_PORT": "",
	}))
	equal(t, []string{s.App, s.Cluster, s.DataCenter, s.Environment, s.AccessKey},
		[]string{"code", "variable", "app", "server", "key"})
	equal(t, [][]string{s.Addresses, s.Namespaces, s.activeProfiles},
		[][]string{{"a:1", "grpcs://b:2"}, {"a", "db.yaml"}, {"cloud:kubernetes"}})
	equal(t, []any{*s.Cache, *s.Discover, s.LoadTimeout, s.CheckInterval, s.CacheDir},
		[]any{false, false, time.Duration(0), 5 * time.Minute, filepath.Join(dir, ".cache", "serin")})
}

func TestBadSettingsAreNamed(t *testing.T) {
	for setting, want := range map[string]string{
		"SERIN_APP=":                      "no app was given",
		"SERIN_APP=../x":                  "not a valid app name",
		"SERIN_CONFIG=":                   "no config service",
		"SERIN_CONFIG=http://a:1":         "not a gRPC address",
		"SERIN_NAMESPACES=a,A.properties": "listed twice",
		"SERIN_ACCESS_KEY=a b":            "the access key has a space",
		"SERIN_LABEL=\xff":                "not UTF-8",
		"SERIN_CACHE=maybe":               `SERIN_CACHE is "maybe"`,
		"SERIN_LOAD_TIMEOUT=soon":         `SERIN_LOAD_TIMEOUT is "soon"`,
		"SERIN_CHECK_INTERVAL=0":          "less than 1s",
		"SERIN_TRAFFIC_INTERVAL=2m":       "from 1s to 1m",
		"SERIN_TLS_CA_FILE=go.mod":        "no certificate",
		"SERIN_APP_PROPERTIES=missing":    "missing",
	} {
		variables := map[string]string{"SERIN_APP": "shop", "SERIN_CONFIG": "127.0.0.1:1"}
		name, value, _ := strings.Cut(setting, "=")
		variables[name] = value
		_, err := newSettings(Options{ServerProperties: os.DevNull}, variables)
		wantError(t, err, want)
	}
}

func TestPrintingShowsNoSecret(t *testing.T) {
	options := testOptions(t)
	options.AccessKey, options.Overrides = "hunter2", map[string]string{"password": "hunter2"}
	c := newOffline(t, options)
	for _, value := range []any{options, &options, c.Client, c.Snapshot()} {
		if text := fmt.Sprintf("%v %+[1]v %#[1]v", value); strings.Contains(text, "hunter2") {
			t.Error(text)
		}
	}
}
