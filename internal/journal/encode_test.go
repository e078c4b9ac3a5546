package journal

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"testing"
)

// scatter sets about two in three of a value's parts, so that a field which is new to Record is tried too.
func scatter(value reflect.Value, random *rand.Rand) {
	if random.IntN(3) == 0 || value.Type() == reflect.TypeFor[Time]() {
		return
	}
	switch value.Kind() {
	case reflect.Struct:
		for _, field := range value.Fields() {
			scatter(field, random)
		}
	case reflect.Slice:
		size := random.IntN(3)
		value.Set(reflect.MakeSlice(value.Type(), size, size))
		for i := range size {
			scatter(value.Index(i), random)
		}
	case reflect.Map:
		value.Set(reflect.MakeMap(value.Type()))
		for range random.IntN(3) {
			key, item := reflect.New(value.Type().Key()).Elem(), reflect.New(value.Type().Elem()).Elem()
			scatter(key, random)
			scatter(item, random)
			value.SetMapIndex(key, item)
		}
	case reflect.String:
		texts := []string{"plain", "a && b > c", "{", `"quoted" \`, "two\nlines\x00\x1b\x7f", "é\u2028", "\xff"}
		value.SetString(texts[random.IntN(len(texts))])
	case reflect.Bool:
		value.SetBool(true)
	case reflect.Int, reflect.Int64:
		value.SetInt(random.Int64N(2000) - 1000)
	default:
	}
}

func TestEncoderAgreesWithEncodingJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 1))
	for range 2000 {
		r := Record{At: evening}
		scatter(reflect.ValueOf(&r).Elem(), random)
		var want bytes.Buffer
		general := json.NewEncoder(&want)
		general.SetEscapeHTML(false)
		must(t, general.Encode(&r))
		var got encoder
		if got.record(&r); got.err != nil || got.String()+"\n" != want.String() {
			t.Fatalf("error %v\n got %s\nwant %s", got.err, &got, &want)
		}
	}
}
