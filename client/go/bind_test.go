package serin

import (
	"errors"
	"testing"

	pb "serin.invalid/serin/internal/configpb"
)

type shop struct {
	PoolSize int
	Name     string
}

func (s *shop) Validate() error {
	if s.PoolSize < 1 {
		return errors.New("the pool is empty")
	}
	return nil
}

func TestBindRejectsWhatDoesNotDecodeOrValidate(t *testing.T) {
	t.Parallel()
	r := startReplica(t, app("pool-size=2 name=first"))
	b := must(Bind(t.Context(), testOptions(t, r.address), shop{Name: "default"}))
	defer b.Close()
	equal(t, await(t, r, (*pb.WatchRequest).GetSubscribe).CannotReject, false)
	await(t, r, (*pb.WatchRequest).GetReport)
	updates := make(chan [2]shop, 4)
	b.OnUpdate(func(before, after *shop) { updates <- [2]shop{*before, *after} })

	for _, step := range [][2]string{
		{"pool-size=secret", "pool-size is not a valid int"},
		{"pool-size=0", "the pool is empty"},
		{"pool-size=2 name=first other=1", ""},
	} {
		r.responses <- app(step[0])
		equal(t, await(t, r, (*pb.WatchRequest).GetReport).Reason, step[1])
		equal(t, *b.Current(), shop{2, "first"})
	}
	r.responses <- app("pool-size=3")
	equal(t, receive(t, updates), [2]shop{{2, "first"}, {3, "default"}})
}

func TestBindStartsOnlyFromValidDefaults(t *testing.T) {
	t.Parallel()
	r := startReplica(t, app("pool-size=x"))
	options := testOptions(t, r.address)
	_, err := Bind(t.Context(), options, shop{})
	wantError(t, err, "(pool-size is not a valid int), and the defaults are not valid: the pool is empty")
	equal(t, await(t, r, (*pb.WatchRequest).GetReport).Outcome, pb.Report_OUTCOME_REJECTED)
	equal(t, r.hasHeardGoodbye(), false)

	options.Overrides = map[string]string{"name": "override"}
	b := must(Bind(t.Context(), options, shop{PoolSize: 8}))
	defer b.Close()
	equal(t, []any{*b.Current(), b.Source()}, []any{shop{8, "override"}, SourceNone})

	local := localOptions(t, map[string]string{"application.properties": "pool-size=0"})
	_, err = Bind(t.Context(), local, shop{})
	wantError(t, err, "the local files were rejected: the pool is empty")
	_, err = Bind(t.Context(), options, &shop{})
	wantError(t, err, "takes a struct")
}
