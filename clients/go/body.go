package fraylog

import (
	"bytes"
	"cmp"
	"errors"
	"iter"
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
	Anchor    *anchor              `msgpack:"anchor"`

	SecretLink      []byte  `msgpack:"secret_link"`
	SecretLinksLeft *count  `msgpack:"secret_links_left"`
	SecretAnchor    *anchor `msgpack:"secret_anchor"`
	Salt            []byte  `msgpack:"salt"`

	events         []event
	rolled         []count
	public, secret step
}

type anchor struct {
	Algorithm string `msgpack:"algorithm"`
	Hash      []byte `msgpack:"hash"`
	Links     count  `msgpack:"links"`
}

var errNewerDice = errors.New("its dice algorithm is newer than this client")

// event has the fields of all the toldKinds, and what is checked of "opened" and "revealed".
// Of any other kind, only the name is read.
type event struct {
	Event   string       `msgpack:"event"`
	Roll    *roll        `msgpack:"roll"`
	Faces   []count      `msgpack:"faces"`
	Face    *int32       `msgpack:"face"`
	Total   *int32       `msgpack:"total"`
	Needs   *int32       `msgpack:"needs"`
	Success *bool        `msgpack:"success"`
	On      *uint32      `msgpack:"on"`
	To      recordNumber `msgpack:"to"`
	Format  count        `msgpack:"format"`
	Text    string       `msgpack:"text"`
	Why     string       `msgpack:"why"`
	Winner  *string      `msgpack:"winner"`
	Chapter chapter      `msgpack:"chapter"`
}

type chapter struct {
	Number count  `msgpack:"number"`
	Title  string `msgpack:"title"`
	About  string `msgpack:"about"`
	First  count  `msgpack:"first"`
}

type roll struct {
	Figure    string     `msgpack:"figure"`
	Rule      string     `msgpack:"rule"`
	Style     string     `msgpack:"style"`
	Sides     uint32     `msgpack:"sides"`
	Base      *int32     `msgpack:"base"`
	Modifiers []modifier `msgpack:"modifiers"`
	Secret    bool       `msgpack:"secret"`
}

type modifier struct {
	Rule  string `msgpack:"rule"`
	Value int32  `msgpack:"value"`
	On    string `msgpack:"on"`
}

// begins gives the chapter that the record begins, if it does.
func (b *body) begins() optional[chapter] {
	if len(b.events) == 0 || b.events[0].Event != "chapter-began" {
		return optional[chapter]{}
	}
	return optional[chapter]{b.events[0].Chapter, true}
}

func (b *body) has(kind string) bool {
	return slices.ContainsFunc(b.events, func(e event) bool { return e.Event == kind })
}

// rolls gives each rolled event with its own dice, once its faces have been held to them.
func (b *body) rolls() iter.Seq2[event, []die] {
	return func(yield func(event, []die) bool) {
		dice := b.Dice
		for _, e := range b.events {
			if e.Event == "rolled" {
				if !yield(e, dice[:len(e.Faces)]) {
					return
				}
				dice = dice[len(e.Faces):]
			}
		}
	}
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

// recordNumber is set only by a number: a note's "to" is a seat.
type recordNumber optional[uint32]

func (r *recordNumber) DecodeMsgpack(decoder *msgpack.Decoder) error {
	raw, err := decoder.DecodeRaw()
	var number count
	if err == nil && msgpack.Unmarshal(raw, &number) == nil {
		*r = recordNumber{uint32(number), true}
	}
	return err
}

func readStep(link []byte, left *count, start *anchor) (s step, err error) {
	if link != nil {
		if left == nil {
			return s, errors.New("a field is missing")
		}
		s.link = &tip{link, *left}
	}
	if start != nil {
		if start.Algorithm != algorithm {
			return s, errNewerDice
		}
		s.anchor = &tip{start.Hash, start.Links}
	}
	return s, nil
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
	case b.Seq == nil || b.Command == nil || b.Events == nil:
		return nil, errors.New("a field is missing")
	}
	var err, secretErr error
	b.public, err = readStep(b.Link, b.LinksLeft, b.Anchor)
	b.secret, secretErr = readStep(b.SecretLink, b.SecretLinksLeft, b.SecretAnchor)
	if err := cmp.Or(err, secretErr); err != nil {
		return nil, err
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
	if err == nil && (slices.Contains(toldKinds, e.Event) || e.Event == "opened" || e.Event == "revealed") {
		err = msgpack.Unmarshal(raw, &e)
	}
	return e, err
}
