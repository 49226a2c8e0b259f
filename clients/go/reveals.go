package fraylog

import (
	"context"
	"maps"
	"slices"

	"github.com/vmihailenco/msgpack/v5"

	pb "fraylog.example/fraylog/fraylogv1"
)

var quickly = Watch{SkipOldViews: true, OffersOnDemand: true}

// Opened gives every record that this seat may read whole, from record 0, mostly without its view.
// Where the table hides something, they are those revealed. Each is checked in full, and against
// what this seat was shown of it sealed.
func (t *Table) Opened(ctx context.Context) ([]Update, error) {
	var opened []Update
	// The hashes of the sealed records tie the open ones to the head.
	err := t.watch(ctx, quickly, t.shown.Checker(), func(update Update) bool {
		if update.Sealed == nil && int(update.Seq) == len(opened) {
			opened = append(opened, update)
		}
		return !update.CaughtUp
	})
	if err != nil {
		return nil, err
	}
	return opened, nil
}

// checkRevealed fetches whole what has been revealed since this seat was shown it sealed.
func (t *Table) checkRevealed(ctx context.Context, newest uint32) error {
	first, last, isDue := t.shown.due(newest)
	if !isDue {
		return nil
	}
	// Taken away while it is in use, since another watch may meet the same reveal.
	checker := t.opener.Swap(nil)
	if checker == nil || checker.head.Seq >= first {
		checker = t.shown.Checker()
	}
	checker.known.reveal(&last)
	err := t.watch(ctx, quickly, checker, func(update Update) bool { return update.Seq < last })
	if err == nil {
		t.opener.Store(checker)
	}
	return err
}

// UncheckedLines gives the places in a sealed update's Lines of the rolls that only a reveal can check.
func (u Update) UncheckedLines() (places []int) {
	for index, line := range u.Lines {
		sources := line.GetRoll().GetSources()
		if u.Sealed != nil && (slices.Contains(sources, "secret") || slices.Contains(sources, "reused")) {
			places = append(places, index)
		}
	}
	return places
}

// OpeningFigure is a figure as the table opened, or as a chapter began.
type OpeningFigure struct {
	ID, Name, Side string
	// At is nil under a rule set that keeps no cell there.
	At     *pb.Cell
	Hidden bool
}

// OpeningFigures says who stood where, in order of id, by decoding a chapter's first record.
// There are none if it is sealed.
func OpeningFigures(record *pb.Update) ([]OpeningFigure, error) {
	if len(record.GetBody()) == 0 {
		return nil, nil
	}
	b, err := readBody(record.Body)
	var opened struct {
		Board struct {
			Figures map[string]struct {
				Name   string  `msgpack:"name"`
				Side   string  `msgpack:"side"`
				At     []int32 `msgpack:"at"`
				Hidden bool    `msgpack:"hidden"`
			} `msgpack:"figures"`
		} `msgpack:"board"`
	}
	if err == nil && len(b.events) > 0 && (b.events[0].Event == "opened" || b.begins().isSet) {
		err = msgpack.Unmarshal(b.Events[0], &opened)
	}
	if err != nil {
		return nil, malformed(record.Seq, err)
	}
	var figures []OpeningFigure
	for _, id := range slices.Sorted(maps.Keys(opened.Board.Figures)) {
		each := opened.Board.Figures[id]
		figure := OpeningFigure{ID: id, Name: each.Name, Side: each.Side, Hidden: each.Hidden}
		if len(each.At) == 2 {
			figure.At = &pb.Cell{X: each.At[0], Y: each.At[1]}
		}
		figures = append(figures, figure)
	}
	return figures, nil
}
