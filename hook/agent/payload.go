package agent

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
)

const maxEventBytes = 16 << 20

// object is a JSON object. A struct would not do: encoding/json ignores the case of a field's name, so that a model
// could show rein a "Command" while the host runs the "command".
type object map[string]json.RawMessage

// decode returns a value as a T, or the zero T if it is missing or something else.
func decode[T string | bool | float64 | object | []json.RawMessage](value json.RawMessage) T {
	var decoded T
	_ = json.Unmarshal(value, &decoded)
	return decoded
}

func (o object) text(key string) string   { return decode[string](o[key]) }
func (o object) object(key string) object { return decode[object](o[key]) }
func (o object) has(key string) bool      { return o[key] != nil }

// texts reads a string or a list of them.
func (o object) texts(key string) []string {
	texts := []string{o.text(key)}
	for _, item := range decode[[]json.RawMessage](o[key]) {
		texts = append(texts, decode[string](item))
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// inbox holds what has come of an event, where the watchdog can see it too.
type inbox struct {
	host string // the value of --host
	mu   sync.Mutex
	data []byte
}

func (b *inbox) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.data = append(b.data, data...)
	return len(data), nil
}

func (b *inbox) bytes() []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	return bytes.TrimPrefix(b.data, []byte("\uFEFF"))
}

func (b *inbox) read(in io.Reader) (*event, error) {
	size, err := io.CopyBuffer(b, io.LimitReader(in, maxEventBytes+1), make([]byte, 4<<10))
	switch {
	case err != nil:
		return nil, err
	case size > maxEventBytes:
		_, _ = io.CopyN(io.Discard, in, 16*maxEventBytes) // a host whose write fails may take the hook for broken
		return nil, fmt.Errorf("the event is larger than %d MiB", maxEventBytes>>20)
	case len(bytes.TrimSpace(b.bytes())) == 0:
		return nil, errors.New("the event is empty")
	}
	var payload object
	if err := json.Unmarshal(b.bytes(), &payload); err != nil {
		return nil, fmt.Errorf("the event is not a JSON object: %w", err)
	}
	e := readEvent(b.host, payload)
	if e.name == "" && e.kind == ignored {
		return nil, errors.New("the event has no hook_event_name")
	}
	return e, nil
}

// mayPrecedeTool reports whether a tool may be waiting on the event, as far as that can be read.
func (b *inbox) mayPrecedeTool() bool {
	payload := salvage(b.bytes())
	if eventName(payload) != "" {
		kind := readEvent(b.host, payload).kind
		return kind == beforeTool || kind == permissionRequest
	}
	return carriesCall(payload) || !slices.ContainsFunc([]string{
		"prompt", "stop_hook_active", "stopHookActive", "last_assistant_message", "lastAssistantMessage", "loop_count", "stop_reason", "stopReason",
		"tool_response", "toolResult",
	}, payload.has)
}

// salvage returns the fields of an object up to the first that is broken, which is given as null.
func salvage(data []byte) object {
	payload, decoder := object{}, json.NewDecoder(bytes.NewReader(data))
	if token, _ := decoder.Token(); token != json.Delim('{') {
		return payload
	}
	for {
		token, _ := decoder.Token()
		key, ok := token.(string)
		if !ok {
			return payload
		}
		value := json.RawMessage("null")
		err := decoder.Decode(&value)
		if payload[key] = value; err != nil {
			return payload
		}
	}
}
