package decode

import (
	"strconv"
	"strings"
)

// An Entry is a key with its value. Where two compete, the lower Rank wins.
type Entry struct {
	Key, Text string
	Rank      int
}

// A node is the entries that lead to one field, item or map value. The first `read` bytes of each
// key led there.
type node []cursor

type cursor struct {
	Entry
	read int
}

func (c cursor) rest() string { return c.Key[c.read:] }

// key names the node in errors.
func (n node) key() string { return n[0].Key[:n[0].read] }

// own returns the value of the node's own key.
func (n node) own() (best Entry, found bool) {
	for _, c := range n {
		if c.rest() == "" && (!found || c.Rank < best.Rank) {
			best, found = c.Entry, true
		}
	}
	return best, found
}

// members groups the entries by the name that follows, up to any of the characters in ends.
func (n node) members(ends string, normalize func(string) string) map[string]node {
	members := map[string]node{}
	for _, c := range n {
		if c.read > 0 {
			if !strings.HasPrefix(c.rest(), ".") {
				continue
			}
			c.read++
		}
		name := c.rest()
		if end := strings.IndexAny(name, ends); end >= 0 {
			name = name[:end]
		}
		c.read += len(name)
		if name = normalize(name); name != "" {
			members[name] = append(members[name], c)
		}
	}
	return members
}

// items groups the entries by the index that follows.
func (n node) items() map[int]node {
	items := map[int]node{}
	for _, c := range n {
		rest, opens := strings.CutPrefix(c.rest(), "[")
		digits, _, closes := strings.Cut(rest, "]")
		if index, err := strconv.Atoi(digits); opens && closes && err == nil {
			c.read += len(digits) + len("[]")
			items[index] = append(items[index], c)
		}
	}
	return items
}

var separators = strings.NewReplacer("-", "", "_", "")

// relaxed gives pool-size, pool_size and PoolSize the same spelling.
func relaxed(name string) string { return strings.ToLower(separators.Replace(name)) }

func exact(name string) string { return name }
