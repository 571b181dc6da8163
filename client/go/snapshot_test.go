package serin

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func localOptions(t testing.TB, files map[string]string) Options {
	options := testOptions(t)
	options.LocalDir = writeFiles(t, files)
	return options
}

func TestReading(t *testing.T) {
	t.Setenv("a", "variable")
	t.Setenv("ONLY_HERE", "7")
	options := localOptions(t, map[string]string{
		"application.properties": "b=first\na=first\nn= 12 \nl=x, y",
		"db.yaml":                "b: second\nl: [z]\nm: [1, 2]\nflag: on\n",
	})
	options.Namespaces = []string{"application", "db.yaml"}
	options.Overrides = map[string]string{"b": "override"}
	c := must(Open(t.Context(), options))
	defer c.Close()

	equal(t, []any{c.GetString("a", ""), c.GetString("b", ""), c.GetInt("ONLY_HERE", 0), c.GetInt("a", -1)},
		[]any{"first", "override", 7, -1})
	equal(t, []any{c.GetInt("n", 0), c.GetFloat("n", 0), c.GetDuration("n", 0), c.GetBool("flag", false)},
		[]any{12, 12.0, 12 * time.Millisecond, true})
	equal(t, [][]string{c.GetList("l", nil), c.GetList("m", nil), c.GetList("none", []string{"fallback"})},
		[][]string{{"x", "y"}, {"1", "2"}, {"fallback"}})
	equal(t, c.Keys(""), []string{"a", "b", "flag", "l", "l[0]", "m[0]", "m[1]", "n"})
	file, _ := c.File("Application.properties")
	equal(t, file, "a=first\nb=first\nl=x, y\nn=12 \n")
	equal(t, c.Source(), SourceLocal)

	var decoded struct{ B, OnlyHere string }
	equal(t, c.Decode("", &decoded), nil)
	equal(t, []string{decoded.B, decoded.OnlyHere}, []string{"override", ""})
}

func BenchmarkRead(b *testing.B) {
	var file strings.Builder
	var keys [1024]string
	plain := map[string]string{}
	for i := range keys {
		keys[i] = fmt.Sprintf("service.setting.%d", i)
		// A copy, so that neither map can compare a key by its address.
		plain[strings.Clone(keys[i])] = "1"
		fmt.Fprintf(&file, "%s=1\n", keys[i])
	}
	options := localOptions(b, map[string]string{"application.properties": file.String()})
	c := must(Bind(b.Context(), options, struct{ Pool int }{1}))
	defer c.Close()

	run := func(name string, read func(key string) bool) {
		b.Run(name, func(b *testing.B) {
			for i := uint(0); b.Loop(); i++ {
				if !read(keys[i%uint(len(keys))]) {
					b.Fatal("a wrong value")
				}
			}
		})
	}
	run("map", func(key string) bool { return plain[key] != "" })
	run("GetString", func(key string) bool { return c.GetString(key, "") != "" })
	run("GetInt", func(key string) bool { return c.GetInt(key, 0) != 0 })
	run("GetFloat", func(key string) bool { return c.GetFloat(key, 0) != 0 })
	run("GetBool", func(key string) bool { return c.GetBool(key, false) })
	run("GetDuration", func(key string) bool { return c.GetDuration(key, 0) != 0 })
	run("Current", func(string) bool { return c.Current().Pool != 0 })
}
