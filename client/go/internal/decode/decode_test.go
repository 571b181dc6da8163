package decode

import (
	"log/slog"
	"net"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"time"
)

// entries takes one text of key=value pairs for each rank.
func entries(layers ...string) (all []Entry) {
	for rank, layer := range layers {
		for _, pair := range strings.Fields(layer) {
			key, text, _ := strings.Cut(pair, "=")
			all = append(all, Entry{key, text, rank})
		}
	}
	return all
}

type host struct {
	Name string
	Port uint16
}

type Common struct{ Debug bool }

type config struct {
	*Common
	PoolSize int
	Ratio    float32
	Timeout  time.Duration
	Level    slog.Level
	IP       net.IP
	Since    *time.Time
	URL      *url.URL
	Key      []byte
	Limit    *int
	Primary  *host
	Unused   *host
	Hosts    []host
	Ports    []int
	Pair     [2]string
	Labels   map[string]string
	Shards   map[int]host
	Extra    any
	Depth    int    `serin:"queue.max-depth"`
	Skipped  string `serin:"-"`
	hidden   string
}

func defaults() config {
	return config{
		Common: &Common{}, Ratio: 0.5, IP: net.IPv4(1, 1, 1, 1), Limit: new(1), Primary: &host{"a", 1},
		Hosts: []host{{"old", 9}, {"old", 9}}, Ports: []int{9, 9, 9}, Labels: map[string]string{"kept": "1"},
	}
}

func TestEachKindIsDecodedOverSharedDefaults(t *testing.T) {
	shared := defaults()
	got := shared
	err := Into(&got, "app", entries(`app.debug=on app.pool-size=010 app.timeout=1d app.level=warn
		app.ip=127.0.0.2 app.since=2020-01-02T00:00:00Z app.url=http://localhost/a app.key=a,b app.limit=2
		app.primary.port=2 app.hosts[0].name=x app.ports=1,2 app.pair[0]=p app.labels.k8s.io/Name=n
		app.shards.3.name=s app.extra.a[0]=1 app.extra.b.c=2 app.queue.maxDepth=4 app.skipped=x app.-=x
		app.hidden=x app.unknown=x apple.ratio=x`))
	want := config{
		Common: &Common{true}, PoolSize: 10, Ratio: 0.5, Timeout: 24 * time.Hour, Level: slog.LevelWarn,
		IP: net.IPv4(127, 0, 0, 2), Since: new(time.Date(2020, 1, 2, 0, 0, 0, 0, time.UTC)),
		URL: &url.URL{Scheme: "http", Host: "localhost", Path: "/a"}, Key: []byte("a,b"), Limit: new(2),
		Primary: &host{"a", 2}, Hosts: []host{{Name: "x"}}, Ports: []int{1, 2}, Pair: [2]string{"p"},
		Labels: map[string]string{"kept": "1", "k8s.io/Name": "n"}, Shards: map[int]host{3: {Name: "s"}},
		Extra: map[string]any{"a": []any{"1"}, "b": map[string]any{"c": "2"}}, Depth: 4, hidden: "",
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
	if !reflect.DeepEqual(shared, defaults()) {
		t.Errorf("the defaults became %+v", shared)
	}
}

func TestTheEarlierPlaceWinsInAnySpellingAndGivesAListWhole(t *testing.T) {
	var got config
	err := Into(&got, "", entries("pool_size=1 ports=7 hosts[0].name=a pair[1]=z",
		"POOL-SIZE=2 ports[0]=8 ports[1]=9 hosts[0].port=1 hosts[1].name=b pair[0]=x"))
	want := config{Common: &Common{}, PoolSize: 1, Ports: []int{7}, Hosts: []host{{Name: "a"}},
		Pair: [2]string{"x", "z"}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAnEmptyValueEmptiesAListAndLeavesAStructOrMap(t *testing.T) {
	got, want := defaults(), defaults()
	want.Ports = nil
	err := Into(&got, "", entries("ports= primary= labels="))
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestErrorsNameKeysAndTypesButNoValue(t *testing.T) {
	for given, want := range map[string]string{
		"pool-size=secret level=secret": "level is not a valid slog.Level; pool-size is not a valid int",
		"pool-size=":                    "pool-size is not a valid int",
		"hosts[0].port=65536":           "hosts[0].port is not a valid uint16",
		"ratio=1e40":                    "ratio is not a valid float32",
		"ports=1,secret,secret":         "ports is not a valid int",
		"url=http://secret:x":           "url is not a valid url.URL",
		"timeout[0]=1s":                 "timeout must be one time.Duration, not a list or mapping",
		"primary=secret":                "primary must be a mapping, for a decode.host",
		"hosts=secret":                  "hosts must be a mapping, for a decode.host",
		"hosts.name=secret":             "hosts must be a list, for a []decode.host",
		"ports[0]=1 ports[999999999]=2": "ports has no item 1",
		"pair=a,b,c":                    "pair has too many items for a [2]string",
		"shards.x.name=secret":          "shards.x does not end in a valid int",
	} {
		if err := Into(&config{}, "", entries(given)); err == nil || err.Error() != want {
			t.Errorf("%s gave %v; want %s", given, err, want)
		}
	}
	shared := &host{}
	if Into(&struct{ *host }{shared}, "", entries("name=x")) == nil || shared.Name != "" {
		t.Error("a pointer that cannot be replaced was written through")
	}
	if Into(config{}, "", nil) == nil {
		t.Error("a struct was taken for a pointer")
	}
}

func TestARecursiveTypeStopsWithItsKeys(t *testing.T) {
	type chain struct {
		Next *chain
		N    int
	}
	var got chain
	err := Into(&got, "", entries("next.n=1"))
	if err != nil || !reflect.DeepEqual(got, chain{Next: &chain{N: 1}}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAMapsValueStartsFromItsDefault(t *testing.T) {
	type maps struct {
		Values   map[string]host
		Pointers map[string]*host
		Nested   map[string]map[int]host
		Loose    map[string]any
	}
	with := func(name string) maps {
		return maps{
			map[string]host{"main": {name, 5432}, "other": {"o", 1}},
			map[string]*host{"main": {name, 5432}},
			map[string]map[int]host{"eu": {1: {name, 5432}, 2: {"o", 1}}},
			map[string]any{"main": map[string]any{"name": name, "port": 5432}},
		}
	}
	shared := with("old")
	got := shared
	err := Into(&got, "", entries(
		"values.main.name=new pointers.main.name=new nested.eu.1.name=new loose.main.name=new"))
	if err != nil || !reflect.DeepEqual(got, with("new")) {
		t.Errorf("got %+v, %v", got, err)
	}
	if !reflect.DeepEqual(shared, with("old")) {
		t.Errorf("the defaults became %+v", shared)
	}
}

func TestAMapsKeyMayBeInBrackets(t *testing.T) {
	type maps struct {
		Codes map[int]string
		M     map[string]int
		Hosts map[string]host
		Lists map[string][]int
		Extra any
	}
	var got maps
	err := Into(&got, "", entries(`codes[404]=nf codes.200=ok m[a.b]=3 m.[c.d]=4 m.e=5
		hosts[a.b].name=x hosts.[a.b].port=1 lists[a.b][0]=1 extra[a.b]=1 extra[0]=2 extra.c[404]=3`,
		"codes.404=lower codes[0200]=lower m.a.b=9"))
	want := maps{
		map[int]string{404: "nf", 200: "ok"}, map[string]int{"a.b": 3, "c.d": 4, "e": 5},
		map[string]host{"a.b": {"x", 1}}, map[string][]int{"a.b": {1}},
		map[string]any{"a.b": "1", "0": "2", "c": map[string]any{"404": "3"}},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	err = Into(&got, "", entries("codes[x]=secret codes.200=ok"))
	if err == nil || err.Error() != "codes[x] does not end in a valid int" {
		t.Errorf("got %v", err)
	}
}
