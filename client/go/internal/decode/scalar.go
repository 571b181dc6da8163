package decode

import (
	"encoding"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"time"

	"serin.invalid/serin/internal/convert"
)

// isScalar reports whether a value of the type comes from one key's text.
func isScalar(t reflect.Type) bool {
	if reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) {
		return true
	}
	switch t.Kind() {
	case reflect.Pointer:
		return isScalar(t.Elem())
	case reflect.Slice:
		return t.Elem() == reflect.TypeFor[byte]()
	case reflect.Struct:
		return t == reflect.TypeFor[url.URL]()
	case reflect.Map, reflect.Array, reflect.Interface:
		return false
	}
	return true
}

// parseScalar returns text as a value of type t. It gives no cause, since a parser's error usually
// quotes the text.
func parseScalar(text string, t reflect.Type) (any, bool) {
	value := reflect.New(t).Elem()
	ok := true
	switch target := value.Addr().Interface().(type) {
	case encoding.TextUnmarshaler:
		ok = target.UnmarshalText([]byte(text)) == nil
	case *time.Duration:
		*target, ok = convert.Duration(text)
	case *url.URL:
		ok = target.UnmarshalBinary([]byte(convert.Trim(text))) == nil
	default:
		ok = setBasic(value, text)
	}
	return value.Interface(), ok
}

func setBasic(value reflect.Value, text string) bool {
	switch {
	case value.Kind() == reflect.String:
		value.SetString(text)
		return true
	case value.Kind() == reflect.Slice && isScalar(value.Type()):
		value.SetBytes([]byte(text))
		return true
	case value.Kind() == reflect.Bool:
		flag, ok := convert.Bool(text)
		value.SetBool(flag)
		return ok
	case value.CanInt():
		number, ok := convert.Int(text)
		value.SetInt(number)
		return ok && !value.OverflowInt(number)
	case value.CanUint():
		number, err := strconv.ParseUint(strings.TrimPrefix(convert.Trim(text), "+"), 10, 64)
		value.SetUint(number)
		return err == nil && !value.OverflowUint(number)
	case value.CanFloat():
		number, ok := convert.Float(text)
		value.SetFloat(number)
		return ok && !value.OverflowFloat(number)
	}
	return false
}
