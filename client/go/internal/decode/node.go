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

// member returns the name that follows, if any, and the cursor after it.
func (c cursor) member(ends string) (string, cursor) {
	if c.read > 0 {
		if !strings.HasPrefix(c.rest(), ".") {
			return "", c
		}
		c.read++
	}
	name := c.rest()
	if end := strings.IndexAny(name, ends); end >= 0 {
		name = name[:end]
	}
	c.read += len(name)
	return name, c
}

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
		name, c := c.member(ends)
		if name = normalize(name); name != "" {
			members[name] = append(members[name], c)
		}
	}
	return members
}

// keys is members for a map, whose key may also be in brackets: m[a.b] or m.[a.b].
func (n node) keys(ends string) map[string]node {
	keys := map[string]node{}
	for _, c := range n {
		rest, opens := strings.CutPrefix(strings.TrimPrefix(c.rest(), "."), "[")
		name, after, closes := strings.Cut(rest, "]")
		if opens && closes && name != "" && (after == "" || after[0] == '.' || after[0] == '[') {
			c.read = len(c.Key) - len(after)
			keys[name] = append(keys[name], c)
		} else if name, c := c.member(ends); name != "" {
			keys[name] = append(keys[name], c)
		}
	}
	return keys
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
