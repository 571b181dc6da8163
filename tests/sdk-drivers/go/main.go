// The driver lets the SDKs' shared scenarios use the Go SDK. It answers each line of its input with a
// line of JSON.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"sync"
	"time"

	"serin.invalid/serin"
)

type object = map[string]any

type driver struct {
	client *serin.Client
	mu     sync.Mutex
	events [][]object
}

func main() {
	client, err := serin.Open(context.Background(), serin.Options{Validator: validate})
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	defer client.Close()
	d := &driver{client: client}
	client.OnChange(d.record)
	fmt.Println("ready")

	output := json.NewEncoder(os.Stdout)
	input := bufio.NewScanner(os.Stdin)
	for input.Scan() {
		if err := output.Encode(d.answer(input.Text())); err != nil {
			log.Fatal(err)
		}
	}
	if err := input.Err(); err != nil {
		log.Fatal(err)
	}
}

func validate(candidate *serin.Snapshot) error {
	if _, ok := candidate.LookupString("pool"); ok && candidate.GetInt("pool", 0) < 1 {
		return errors.New("pool must be a number from 1")
	}
	if path, ok := candidate.LookupString("needs_file"); ok {
		if _, err := os.Stat(path); err != nil {
			return serin.TryAgain(errors.New("no file yet"))
		}
	}
	if (candidate.GetString("host", "") == "") != (candidate.GetString("port", "") == "") {
		return errors.New("host and port go together")
	}
	if _, ok := candidate.LookupString("throw"); ok {
		panic("boom")
	}
	return nil
}

func (d *driver) record(event serin.Event) {
	changes := []object{}
	for _, change := range event.Changes {
		changes = append(changes, object{
			"key": change.Key,
			"old": orNull(change.Old, change.Kind != serin.Added),
			"new": orNull(change.New, change.Kind != serin.Deleted),
		})
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.events = append(d.events, changes)
}

func (d *driver) answer(line string) any {
	switch command, arguments, _ := strings.Cut(line, " "); command {
	case "state":
		return d.state()
	case "get":
		kind, key, _ := strings.Cut(arguments, " ")
		return d.get(kind, key)
	case "serve":
		var requests, failures, microseconds int
		if _, err := fmt.Sscan(arguments, &requests, &failures, &microseconds); err != nil {
			panic(err)
		}
		for i := range requests {
			d.client.RecordRequest(time.Duration(microseconds)*time.Microsecond, i < failures)
		}
		return true
	}
	panic("unknown command: " + line)
}

func (d *driver) state() object {
	snapshot, connection := d.client.Snapshot(), d.client.Connection()
	values := object{}
	for _, key := range snapshot.Keys("") {
		values[key] = snapshot.GetString(key, "")
	}
	var namespaces []object
	for _, status := range snapshot.Namespaces() {
		namespaces = append(namespaces, object{
			"name":       status.Name,
			"source":     status.Source.String(),
			"rejection":  status.Rejection,
			"deleted":    status.Deleted,
			"hasSecrets": status.HasSecrets,
		})
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	return object{
		"source":     snapshot.Source().String(),
		"values":     values,
		"address":    connection.Address,
		"refusal":    connection.Refusal.String(),
		"replicas":   append([]string{}, connection.Replicas...),
		"namespaces": namespaces,
		"events":     append([][]object{}, d.events...),
	}
}

func (d *driver) get(kind, key string) any {
	switch kind {
	case "string":
		return orNull(d.client.LookupString(key))
	case "int":
		return orNull(d.client.LookupInt(key))
	case "double":
		return orNull(d.client.LookupFloat(key))
	case "bool":
		return orNull(d.client.LookupBool(key))
	case "duration":
		span, ok := d.client.LookupDuration(key)
		return orNull(span.Milliseconds(), ok)
	case "list":
		return orNull(d.client.LookupList(key))
	case "file":
		return orNull(d.client.File(key))
	}
	panic("unknown type: " + kind)
}

func orNull[T any](value T, ok bool) any {
	if !ok {
		return nil
	}
	return value
}
