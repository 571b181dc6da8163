package main

import (
	"log"
	"net"
	"net/http"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// exportMetrics serves error_ratio at port 9100 of the address, and returns its URL. Half of all
// requests fail while the last of the texts says pool=1.
func exportMetrics(address string, texts func() []string) (string, error) {
	promauto.NewGaugeFunc(prometheus.GaugeOpts{Name: "error_ratio"}, func() float64 {
		if all := texts(); len(all) > 0 && strings.TrimSpace(all[len(all)-1]) == "pool=1" {
			return 0.5
		}
		return 0
	})
	listener, err := net.Listen("tcp", net.JoinHostPort(address, "9100"))
	if err != nil {
		return "", err
	}
	go func() { log.Fatal(http.Serve(listener, promhttp.Handler())) }()
	return "http://" + listener.Addr().String(), nil
}
