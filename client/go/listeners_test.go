package serin

import "testing"

func TestAListenerThatIsBehindGetsOneMergedEventAndOutlivesAPanic(t *testing.T) {
	c := newOffline(t, testOptions(t))
	events, proceed := make(chan Event, 2), make(chan struct{})
	c.OnChange(func(event Event) {
		events <- event
		<-proceed
		panic("boom")
	})
	c.take(app("a=1 b=1"))
	first := receive(t, events)
	c.take(app("a=2 d=1"))
	c.take(app("a=3 c=1"))
	close(proceed)
	equal(t, receive(t, events).Changes,
		[]Change{{Modified, "a", "1", "3"}, {Deleted, "b", "1", ""}, {Added, "c", "", "1"}})
	equal(t, first.After.GetInt("a", 0), 1)
}

func TestListenersHearOnlyTheirKeysUntilStopped(t *testing.T) {
	options := testOptions(t)
	options.Overrides = map[string]string{"l.hidden": "0"}
	c := newOffline(t, options)
	ofKey, ofPrefix := make(chan Event, 2), make(chan Event, 2)
	stop := c.OnKey("l", func(event Event) { ofKey <- event })
	c.OnPrefix("l.", func(event Event) { ofPrefix <- event })
	c.take(app("l[0]=1 l.a=1 l.hidden=1 long=1"))
	equal(t, receive(t, ofKey).Changes, []Change{{Added, "l[0]", "", "1"}})
	equal(t, receive(t, ofPrefix).Changes, []Change{{Added, "l.a", "", "1"}})
	stop()
	c.take(app("l=2"))
	receive(t, ofPrefix)
	c.Close()
	equal(t, len(ofKey), 0)
}
