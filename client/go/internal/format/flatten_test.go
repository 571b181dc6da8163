package format

import (
	"fmt"
	"maps"
	"strings"
	"testing"
)

type keys = map[string]string

func flatten(t *testing.T, f Format, text string, profiles ...string) keys {
	t.Helper()
	values, err := f.Read([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	flat, err := f.Flatten(values, profiles)
	if err != nil {
		t.Fatal(err)
	}
	return flat.Keys
}

func TestFlatten(t *testing.T) {
	const both = `{"a": {"b": [{"c": 1.10}, [true]], "none": null, "empty": []}, "text": "null",
	  "big": 123456789012345678901, "url": "a\/b"}`
	ofBoth := keys{"a.b[0].c": "1.10", "a.b[1][0]": "true", "a.none": "", "a.empty": "", "text": "null",
		"big": "123456789012345678901", "url": "a/b"}
	for _, test := range []struct {
		format Format
		text   string
		want   keys
	}{
		{JSON, both, ofBoth},
		{YAML, strings.ReplaceAll(both, "\t", ""), ofBoth},
		{YAML, "zip: 007\ncountry: no\nnull: ~\ntagged: !!str null\nodd: !!int x\nown: !mine y",
			keys{"zip": "007", "country": "no", "null": "", "tagged": "null", "odd": "x", "own": "y"}},
		{YAML, "\uFEFFa:\r\n  b: |\r\n    x\r\n    y\r\n", keys{"a.b": "x\ny\n"}},
		{YAML, `{a: "\/\\/", b: '\/', c\/: x\\/}`, keys{"a": `/\/`, "b": `\/`, `c\/`: `x\\/`}},
		{YAML, "a: [http://x/y?z=1]", keys{"a[0]": "http://x/y?z=1"}},
		{YAML, "%YAML 1.2\n---\na: 1", keys{"a": "1"}},
		{YAML, "a: &n 1\nb: &n [2]\nc: *n", keys{"a": "1", "b[0]": "2", "c[0]": "2"}},
		{YAML, "a: &a {x: 1, y: 1, d: {p: 1}}\no:\n  x: own\n  <<: [*a, {y: 2, z: 2}]\n" +
			"  d: {q: 3}\n  '<<': text",
			keys{"a.x": "1", "a.y": "1", "a.d.p": "1", "o.x": "own", "o.y": "1",
				"o.z": "2", "o.d.q": "3", "o.<<": "text"}},
		{YAML, "db: {host: a, port: 1}\nl: [1, {x: 2}, 3]\nm: [1]\nn: 1\n---\n" +
			"db: {host: b}\nl: [4]\nm: x\nn: [2]",
			keys{"db.host": "b", "db.port": "1", "l[0]": "4", "m": "x", "n[0]": "2"}},
		{JSON, `{"a": {"x": 1}, "a": {"y": 2}, "a.y": 3}`, keys{"a.y": "3"}},
		{JSON, "[1, 1]", keys{"[0]": "1", "[1]": "1"}},
		{JSON, " ", nil}, {JSON, "1", nil}, {Text, "a: 1", nil},
		{YAML, "\t\n", nil}, {YAML, "# nothing\n", nil}, {YAML, "---\n---\n", nil}, {YAML, "just text", nil},
	} {
		if got := flatten(t, test.format, test.text); !maps.Equal(got, test.want) {
			t.Errorf("%q gave %q; want %q", test.text, got, test.want)
		}
	}
}

func TestWhatCannotBeKeysIsRefused(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	deep := strings.Repeat("[", 101) + strings.Repeat("]", 101)
	for _, test := range []struct {
		format     Format
		text, want string
	}{
		{YAML, "a: 1\nb: {{ name }}", "line 2: a list or mapping cannot be a key"},
		{YAML, "a:\n  <<: 1", "line 2: << takes"},
		{YAML, "a: 1\na: 2", "line 2: the key \"a\" is repeated"},
		{YAML, "a: &a [*a]", "inside its own anchor"},
		{YAML, "a: 1\nb: 'secret", "end of stream"},
		{YAML, bomb, "aliases add more nodes"},
		{YAML, deep, "100 levels"},
		{JSON, deep, "100 levels"},
		{JSON, "{\n\"a\": secret}", "line 2"},
		{JSON, `{"` + strings.Repeat("k", 1025) + `": 1}`, "1024 bytes"},
		{JSON, "[" + strings.Repeat("0,", maxFlatKeys) + "0]", "flattened keys"},
		{JSON, `{"` + strings.Repeat("k", 1000) + `": [` + strings.Repeat("0,", 40_000) + "0]}",
			"flattened bytes"},
	} {
		_, err := test.format.Flatten(keys{ContentKey: test.text}, nil)
		if err == nil || !strings.Contains(err.Error(), test.want) ||
			strings.Contains(err.Error(), "secret") {
			t.Errorf("%.40q gave %v; want %q", test.text, err, test.want)
		}
	}
}

func TestAFullFileWithManyAliasesLoads(t *testing.T) {
	var text strings.Builder
	text.WriteString("base: &base {a: 1, b: 2}\n")
	entries := 0
	for ; text.Len() < 4<<20; entries++ {
		fmt.Fprintf(&text, "k%d: {<<: *base, c: %s}\n", entries, strings.Repeat("x", 1000))
	}
	if got := len(flatten(t, YAML, text.String())); got != 2+3*entries {
		t.Errorf("got %d keys of %d entries", got, entries)
	}
}
