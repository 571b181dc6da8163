package format

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

func flattenJSON(text string) (Flattened, error) {
	err := json.Unmarshal([]byte(text), new(json.RawMessage))
	// The library's message would quote a part of the text, which may be secret.
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + strings.Count(text[:syntax.Offset], "\n")
		return Flattened{}, fmt.Errorf("line %d is not valid JSON", line)
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	root, err := readJSON(decoder, 1)
	if err != nil || root.isLeaf() {
		return Flattened{}, err
	}
	if err := new(flatSize).add("", root); err != nil {
		return Flattened{}, err
	}
	flattener := newFlattener()
	flattener.add("", root)
	return Flattened{Keys: flattener.keys()}, nil
}

// readJSON reads tokens, because a map would lose the order that decides between "a.b" and "a": {"b"}.
func readJSON(decoder *json.Decoder, depth int) (*tree, error) {
	token, err := decoder.Token()
	if err != nil || token == nil {
		return &tree{}, err
	}
	if _, opens := token.(json.Delim); !opens {
		return &tree{text: fmt.Sprint(token)}, nil
	}
	if depth > maxDepth {
		return nil, errTooDeep
	}
	collection := &tree{kind: list}
	if token == json.Delim('{') {
		collection.kind = mapping
	}
	places := map[string]int{}
	for decoder.More() {
		var next child
		if collection.kind == mapping {
			if token, err = decoder.Token(); err != nil {
				return nil, err
			}
			next.name = token.(string)
		}
		if next.tree, err = readJSON(decoder, depth+1); err != nil {
			return nil, err
		}
		if place, isRepeated := places[next.name]; isRepeated && collection.kind == mapping {
			collection.children[place] = next
			continue
		}
		places[next.name] = len(collection.children)
		collection.children = append(collection.children, next)
	}
	_, err = decoder.Token()
	return collection, err
}
