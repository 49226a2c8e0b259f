package fraylog

import (
	"bytes"
	"errors"
	"math"
	"slices"

	"github.com/vmihailenco/msgpack/v5"
)

// body is the parts of a record's body that can be checked with no rules.
type body struct {
	Seq     *count `msgpack:"seq"`
	TimeMs  int64  `msgpack:"time_ms"`
	Command *struct {
		Seat   string `msgpack:"seat"`
		Origin string `msgpack:"origin"`
		Kind   string `msgpack:"kind"`
	} `msgpack:"command"`
	Events    []msgpack.RawMessage `msgpack:"events"`
	Dice      []die                `msgpack:"dice"`
	Link      []byte               `msgpack:"link"`
	LinksLeft *count               `msgpack:"links_left"`
	Anchor    *struct {
		Algorithm string `msgpack:"algorithm"`
		Hash      []byte `msgpack:"hash"`
		Links     count  `msgpack:"links"`
	} `msgpack:"anchor"`

	events []event
	rolled []count
}

// event has the fields of all the toldKinds. Of any other kind, only the name is read.
type event struct {
	Event string `msgpack:"event"`
	Roll  *struct {
		Figure    string     `msgpack:"figure"`
		Rule      string     `msgpack:"rule"`
		Style     string     `msgpack:"style"`
		Sides     uint32     `msgpack:"sides"`
		Base      *int32     `msgpack:"base"`
		Modifiers []modifier `msgpack:"modifiers"`
	} `msgpack:"roll"`
	Faces   []count `msgpack:"faces"`
	Face    *int32  `msgpack:"face"`
	Total   *int32  `msgpack:"total"`
	Needs   *int32  `msgpack:"needs"`
	Success *bool   `msgpack:"success"`
	On      *uint32 `msgpack:"on"`
	To      *uint32 `msgpack:"to"`
	Text    string  `msgpack:"text"`
	Why     string  `msgpack:"why"`
	Winner  *string `msgpack:"winner"`
}

type modifier struct {
	Rule  string `msgpack:"rule"`
	Value int32  `msgpack:"value"`
	On    string `msgpack:"on"`
}

func (b *body) failed() bool {
	return slices.ContainsFunc(b.events, func(e event) bool { return e.Event == "failed" })
}

func (b *body) lostHistory() bool {
	return slices.ContainsFunc(b.events, func(e event) bool { return e.Event == "history-lost" })
}

type die struct {
	Sides  count   `msgpack:"sides"`
	Face   count   `msgpack:"face"`
	Source *string `msgpack:"source"`
	Of     []count `msgpack:"of"`
}

func (d die) source() string {
	if d.Source == nil {
		return "chain"
	}
	return *d.Source
}

// count is a uint32 that refuses what does not fit, where the decoder would wrap it around.
type count uint32

func (c *count) DecodeMsgpack(decoder *msgpack.Decoder) error {
	number, err := decoder.DecodeInt64()
	if err != nil || number < 0 || number > math.MaxUint32 {
		return errors.New("expected a whole number")
	}
	*c = count(number)
	return nil
}

func readBody(data []byte) (*body, error) {
	var b body
	reader := bytes.NewReader(data)
	if err := msgpack.NewDecoder(reader).Decode(&b); err != nil {
		return nil, err
	}
	switch {
	case reader.Len() > 0:
		return nil, errors.New("bytes follow its end")
	case b.Seq == nil || b.Command == nil || b.Events == nil || b.Link != nil && b.LinksLeft == nil:
		return nil, errors.New("a field is missing")
	case b.Anchor != nil && b.Anchor.Algorithm != algorithm:
		return nil, errors.New("its dice algorithm is newer than this client")
	}
	for _, raw := range b.Events {
		e, err := readEvent(raw)
		if err != nil {
			return nil, err
		}
		b.events = append(b.events, e)
		if e.Event == "rolled" {
			b.rolled = append(b.rolled, e.Faces...)
		}
	}
	return &b, nil
}

func readEvent(raw msgpack.RawMessage) (event, error) {
	var named struct {
		Event string `msgpack:"event"`
	}
	err := msgpack.Unmarshal(raw, &named)
	e := event{Event: named.Event}
	if err == nil && slices.Contains(toldKinds, e.Event) {
		err = msgpack.Unmarshal(raw, &e)
	}
	return e, err
}
