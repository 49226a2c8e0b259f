package fraylog

import (
	"bytes"
	"errors"
	"math"

	"github.com/vmihailenco/msgpack/v5"
)

// body is the parts of a record's body that can be checked with no rules.
type body struct {
	Seq     *count `msgpack:"seq"`
	Command *struct {
		Kind string `msgpack:"kind"`
	} `msgpack:"command"`
	Events []struct {
		Event string `msgpack:"event"`
		// Only a rolled event's faces have a known type.
		Faces msgpack.RawMessage `msgpack:"faces"`
	} `msgpack:"events"`
	Dice      []die  `msgpack:"dice"`
	Link      []byte `msgpack:"link"`
	LinksLeft *count `msgpack:"links_left"`
	Anchor    *struct {
		Algorithm string `msgpack:"algorithm"`
		Hash      []byte `msgpack:"hash"`
		Links     count  `msgpack:"links"`
	} `msgpack:"anchor"`

	rolled []count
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
	for _, event := range b.Events {
		if event.Event == "rolled" {
			var faces []count
			if err := msgpack.Unmarshal(event.Faces, &faces); err != nil {
				return nil, err
			}
			b.rolled = append(b.rolled, faces...)
		}
	}
	return &b, nil
}
