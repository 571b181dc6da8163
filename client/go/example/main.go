// Shop prints the pool's size, and ends once it has changed.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"sync"

	"serin.invalid/serin"
)

type Config struct {
	Pool int
}

func (c Config) Validate() error {
	if c.Pool < 1 {
		return errors.New("pool must be a number from 1")
	}
	return nil
}

func main() {
	// SERIN_APP and SERIN_CONFIG say what to read, and from where.
	config, err := serin.Bind(context.Background(), serin.Options{}, Config{Pool: 8})
	if err != nil {
		log.Fatal(err)
	}
	defer config.Close()

	changed := make(chan struct{})
	finish := sync.OnceFunc(func() { close(changed) })
	config.OnUpdate(func(_, after *Config) {
		fmt.Println("pool is now", after.Pool)
		finish()
	})

	fmt.Println("pool is", config.Current().Pool)
	<-changed
}
