package format

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

const (
	maxAliasNodes = 1_000_000
	// Towards that limit, a scalar counts as one more node for each this many bytes.
	scalarBytesPerNode = 64
)

// The library refuses this directive, which the service accepts. No scalar is resolved here, so the
// version makes no difference.
var version12 = regexp.MustCompile(`(?m)^%YAML[ \t]+1\.2\b`)

func flattenYAML(text string, profiles []string) (Flattened, error) {
	documents, err := readYAML(text)
	if err != nil {
		return Flattened{}, err
	}
	var size flatSize
	base := newFlattener()
	for _, document := range documents {
		if err := size.add("", document); err != nil {
			return Flattened{}, err
		}
		if conditionOf(document) != "" {
			continue
		}
		for _, member := range document.children {
			if strings.HasPrefix(member.name, "spring") {
				base.add(member.name, member.tree)
			}
		}
	}
	active := activate(profiles, base.keys())

	var flat Flattened
	flattener := newFlattener()
	for _, document := range documents {
		condition := conditionOf(document)
		if !active.meets(condition) {
			flat.LeftOut = append(flat.LeftOut, condition)
			continue
		}
		flattener.skipsCondition = condition != ""
		flattener.add("", document)
	}
	flat.Keys = flattener.keys()
	return flat, nil
}

// readYAML returns the documents that have keys.
func readYAML(text string) ([]*tree, error) {
	if strings.Contains(text, "%YAML") {
		text = version12.ReplaceAllLiteralString(text, "%YAML 1.1")
	}
	loader, err := yaml.NewLoader(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	var documents []*tree
	var reader yamlReader
	for {
		var document yaml.Node
		if err := loader.Load(&document); err == io.EOF {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		reader.anchors = map[*yaml.Node]measuredTree{}
		root, err := reader.read(document.Content[0], 0)
		if err != nil {
			return nil, err
		}
		if !root.isLeaf() {
			documents = append(documents, root.tree)
		}
	}
}

// A measuredTree knows how large it is with its aliases expanded, so that none has to be.
type measuredTree struct {
	*tree
	nodes, height int
}

type yamlReader struct {
	anchors    map[*yaml.Node]measuredTree
	aliasNodes int
}

func (r *yamlReader) read(node *yaml.Node, depth int) (read measuredTree, err error) {
	switch node.Kind {
	case yaml.AliasNode:
		var isComplete bool
		if read, isComplete = r.anchors[node.Alias]; !isComplete {
			return read, errorAt(node, "an alias is inside its own anchor, or in another document")
		}
		if r.aliasNodes += read.nodes; r.aliasNodes > maxAliasNodes {
			return read, errorAt(node, "aliases add more nodes than the limit of %d", maxAliasNodes)
		}
	case yaml.ScalarNode:
		read = measuredTree{tree: &tree{text: node.Value}, nodes: 1 + len(node.Value)/scalarBytesPerNode}
		if isPlain(node, "~", "null", "Null", "NULL") {
			read.text = ""
		}
	default:
		if read, err = r.readCollection(node, depth); err != nil {
			return read, err
		}
	}
	if depth+read.height > maxDepth {
		return read, errorAt(node, "%v", errTooDeep)
	}
	if node.Anchor != "" {
		r.anchors[node] = read
	}
	return read, nil
}

func (r *yamlReader) readCollection(node *yaml.Node, depth int) (measuredTree, error) {
	collection := measuredTree{tree: &tree{kind: list}, nodes: 1, height: 1}
	for _, part := range node.Content {
		read, err := r.read(part, depth+1)
		if err != nil {
			return collection, err
		}
		collection.nodes += read.nodes
		collection.height = max(collection.height, read.height+1)
		collection.children = append(collection.children, child{tree: read.tree})
	}
	var err error
	if node.Kind == yaml.MappingNode {
		collection.tree, err = pairUp(node.Content, collection.children)
	}
	return collection, err
}

// pairUp makes a mapping of alternating keys and values. Its own keys win, then the earlier merge's.
func pairUp(nodes []*yaml.Node, parts []child) (*tree, error) {
	var members, merges []child
	seen := map[string]bool{}
	for i := 0; i < len(parts); i += 2 {
		node, name, value := nodes[i], parts[i].text, parts[i+1]
		if node.Kind == yaml.ScalarNode {
			name = node.Value // A key that spells null is text.
		}
		switch {
		case parts[i].kind != scalar:
			return nil, errorAt(node, "a list or mapping cannot be a key; quote text that starts with { or [")
		case isPlain(node, "<<"):
			sources := []child{value}
			if value.kind == list {
				sources = value.children
			}
			if slices.ContainsFunc(sources, func(source child) bool { return source.kind != mapping }) {
				return nil, errorAt(node, "<< takes a mapping or a list of mappings")
			}
			merges = append(merges, sources...)
		case seen[name]:
			return nil, errorAt(node, "the key %.100q is repeated", name)
		default:
			seen[name] = true
			members = append(members, child{name, value.tree})
		}
	}
	for _, source := range merges {
		for _, member := range source.children {
			if !seen[member.name] {
				seen[member.name] = true
				members = append(members, member)
			}
		}
	}
	return &tree{kind: mapping, children: members}, nil
}

// isPlain reports whether node is one of the spellings, with neither quotes nor a tag.
func isPlain(node *yaml.Node, spellings ...string) bool {
	return node.Kind == yaml.ScalarNode && node.Style == 0 && slices.Contains(spellings, node.Value)
}

func errorAt(node *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", node.Line, fmt.Sprintf(format, args...))
}
