// Runs nacos-sdk-go by the commands that driver.h lists.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/netip"
	"os"
	"slices"
	"strings"
	"sync"
	_ "unsafe" // For go:linkname.

	"github.com/nacos-group/nacos-sdk-go/v2/clients"
	"github.com/nacos-group/nacos-sdk-go/v2/clients/config_client"
	"github.com/nacos-group/nacos-sdk-go/v2/clients/naming_client"
	"github.com/nacos-group/nacos-sdk-go/v2/common/constant"
	"github.com/nacos-group/nacos-sdk-go/v2/model"
	"github.com/nacos-group/nacos-sdk-go/v2/vo"
)

// The SDK states the address of an interface other than loopback, and has no setting for it. This
// is where it keeps the one that it found.
//
//go:linkname statedAddress github.com/nacos-group/nacos-sdk-go/v2/util.localIP
var statedAddress string

type command struct {
	Op, Name, Group, Content, CasMd5, IP string
	Weight                               float64
	Ephemeral                            bool

	Servers, Tenant, Username, Password, AccessKey, SecretKey, GrayLabel, Labels string
}

type driver struct {
	configs config_client.IConfigClient
	naming  naming_client.INamingClient

	mutex sync.Mutex
	heard map[string][]string
}

func main() {
	statedAddress = os.Args[1]
	input, output := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	os.Stdout = os.Stderr
	var d driver
	for input.More() {
		var c command
		if err := input.Decode(&c); err != nil {
			log.Fatal(err)
		}
		value, err := d.run(c)
		answer := map[string]any{"value": value}
		if err != nil {
			answer = map[string]any{"error": err.Error()}
		}
		if err := output.Encode(answer); err != nil {
			log.Fatal(err)
		}
	}
}

func (d *driver) run(c command) (any, error) {
	config := vo.ConfigParam{DataId: c.Name, Group: c.Group, Content: c.Content, CasMd5: c.CasMd5}
	switch c.Op {
	case "open":
		return nil, d.open(c)
	case "get":
		return d.configs.GetConfig(config)
	case "listen":
		config.OnChange = func(_, _, _, text string) { d.hear(c.Name, text) }
		return nil, d.configs.ListenConfig(config)
	case "publish":
		return nil, require(d.configs.PublishConfig(config))
	case "remove":
		return nil, require(d.configs.DeleteConfig(config))
	case "register":
		return nil, require(d.naming.RegisterInstance(vo.RegisterInstanceParam{
			ServiceName: c.Name, Ip: c.IP, Port: 80, Weight: c.Weight,
			Enable: true, Healthy: true, Ephemeral: c.Ephemeral,
		}))
	case "deregister":
		return nil, require(d.naming.DeregisterInstance(vo.DeregisterInstanceParam{
			ServiceName: c.Name, Ip: c.IP, Port: 80, Ephemeral: c.Ephemeral,
		}))
	case "subscribe":
		return nil, d.naming.Subscribe(&vo.SubscribeParam{
			ServiceName:       c.Name,
			SubscribeCallback: func(list []model.Instance, _ error) { d.hear(c.Name, outline(list)) },
		})
	case "heard":
		return d.heardOf(c.Name), nil
	case "export":
		return exportMetrics(statedAddress, func() []string { return d.heardOf(c.Name) })
	}
	return nil, fmt.Errorf("unknown command %q", c.Op)
}

func (d *driver) open(c command) error {
	if d.configs != nil {
		d.configs.CloseClient()
		d.naming.CloseClient()
	}
	d.mutex.Lock()
	d.heard = map[string][]string{}
	d.mutex.Unlock()

	// The SDK takes these two from variables.
	err := errors.Join(
		os.Setenv("nacos_config_gray_label", c.GrayLabel),
		os.Setenv("nacos_app_conn_labels", c.Labels))
	if err != nil {
		return err
	}
	options := vo.NacosClientParam{ClientConfig: constant.NewClientConfig(
		constant.WithNamespaceId(c.Tenant),
		constant.WithUsername(c.Username), constant.WithPassword(c.Password),
		constant.WithAccessKey(c.AccessKey), constant.WithSecretKey(c.SecretKey),
		constant.WithCacheDir("cache"), constant.WithLogDir("."))}
	for server := range strings.SplitSeq(c.Servers, ",") {
		address := netip.MustParseAddrPort(server)
		options.ServerConfigs = append(options.ServerConfigs,
			*constant.NewServerConfig(address.Addr().String(), uint64(address.Port())))
	}
	if d.configs, err = clients.NewConfigClient(options); err != nil {
		return err
	}
	d.naming, err = clients.NewNamingClient(options)
	return err
}

func (d *driver) hear(name, text string) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.heard[name] = append(d.heard[name], text)
}

func (d *driver) heardOf(name string) []string {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return append([]string{}, d.heard[name]...)
}

func outline(instances []model.Instance) string {
	var words []string
	for _, instance := range instances {
		if instance.Healthy {
			words = append(words, fmt.Sprintf("%s*%g", instance.Ip, instance.Weight))
		}
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}

func require(succeeded bool, err error) error {
	if err == nil && !succeeded {
		return errors.New("the client returned false")
	}
	return err
}
