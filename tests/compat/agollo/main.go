// Command agollo prints the values that agollo has, at first and at each change.
// Its argument is agollo's own settings, as JSON.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/apolloconfig/agollo/v5"
	"github.com/apolloconfig/agollo/v5/env/config"
	"github.com/apolloconfig/agollo/v5/storage"
)

// changes receives the name of each namespace that has changed.
type changes chan string

func (c changes) OnChange(event *storage.ChangeEvent) { c <- event.Namespace }

func (changes) OnNewestChange(*storage.FullChangeEvent) {}

func printValues(client agollo.Client, namespace string) {
	values := map[any]any{}
	client.GetConfigCache(namespace).Range(func(key, value any) bool {
		values[key] = value
		return true
	})
	fmt.Println(namespace, values)
}

func main() {
	var settings config.AppConfig
	if err := json.Unmarshal([]byte(os.Args[1]), &settings); err != nil {
		log.Fatal(err)
	}
	namespaces := strings.Split(settings.NamespaceName, ",")
	client, err := agollo.StartWithConfig(func() (*config.AppConfig, error) { return &settings, nil })
	if err != nil {
		log.Fatal(err)
	}
	changed := make(changes)
	client.AddChangeListener(changed)
	for _, namespace := range namespaces {
		printValues(client, namespace)
	}
	for namespace := range changed {
		printValues(client, namespace)
	}
}
