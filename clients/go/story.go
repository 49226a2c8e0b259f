package fraylog

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	pb "fraylog.example/fraylog/fraylogv1"
)

// toldKinds are the kinds of event that each have one line.
var toldKinds = []string{"rolled", "roll-changed", "noted", "rewound", "ruled", "ended", "failed", "won", "chapter-began"}

var numberPattern = regexp.MustCompile(`-?[0-9]+`)

// heading is what an update says of its record, besides the lines and the view.
type heading struct {
	seat, origin, kind              string
	timeMs                          float64
	rewoundTo, pinnedTo, revealedTo optional[uint32]
	ruling                          bool
	begins                          optional[chapter]
}

type optional[T comparable] struct {
	value T
	isSet bool
}

func (o optional[T]) or(otherwise T) T {
	if o.isSet {
		return o.value
	}
	return otherwise
}

func maybe[T comparable](pointer *T) optional[T] {
	if pointer == nil {
		return optional[T]{}
	}
	return optional[T]{*pointer, true}
}

// storyProblem holds what an update shows to its hashed body, as far as can be done with no rules.
// An update that holds a record and nothing else, as an archive does, shows nothing false.
func storyProblem(u *pb.Update, b *body) string {
	shown := shownHeading(u)
	headed := u.View != nil || shown != heading{}
	switch {
	case headed && shown != trueHeading(b):
		return "is shown as another command than it holds"
	case !showsChapter(u, b):
		return "is shown in another chapter than it leads to"
	case headed || len(u.Lines) > 0:
		return linesProblem(u, b)
	}
	return ""
}

func shownHeading(u *pb.Update) heading {
	var begins optional[chapter]
	if u.Seq > 0 && u.Chapter.GetFirstSeq() == u.Seq {
		begins = optional[chapter]{shownChapter(u.Chapter), true}
	}
	return heading{u.Seat, u.Origin, u.Kind, u.TimeMs, maybe(u.RewoundTo), maybe(u.PinnedTo), maybe(u.RevealedTo), u.Ruling, begins}
}

func shownChapter(c *pb.Chapter) chapter {
	return chapter{count(c.GetNumber()), c.GetTitle(), c.GetAbout(), count(c.GetFirstSeq())}
}

func showsChapter(u *pb.Update, b *body) bool {
	if held := b.begins(); held.isSet {
		return u.View == nil || shownChapter(u.View.Chapter) == held.value
	}
	return u.Chapter == nil || u.RewoundTo != nil && u.Chapter.FirstSeq <= *u.RewoundTo
}

func trueHeading(b *body) heading {
	held := heading{
		seat: b.Command.Seat, origin: cmp.Or(b.Command.Origin, "person"), kind: b.Command.Kind,
		timeMs: float64(b.TimeMs), begins: b.begins(),
	}
	if len(b.events) > 0 {
		switch first := b.events[0]; first.Event {
		case "rewound":
			held.rewoundTo = optional[uint32](first.To)
		case "revealed":
			held.revealedTo = optional[uint32](first.To)
		case "noted":
			held.pinnedTo = maybe(first.On)
		case "ruled":
			held.ruling = true
		}
	}
	return held
}

func linesProblem(u *pb.Update, b *body) string {
	events := slices.DeleteFunc(slices.Clone(b.events), func(e event) bool { return !slices.Contains(toldKinds, e.Event) })
	lines := slices.DeleteFunc(slices.Clone(u.Lines), func(l *pb.Line) bool { return !slices.Contains(toldKinds, kindOf(l)) })
	if !slices.EqualFunc(events, lines, func(e event, l *pb.Line) bool { return e.Event == kindOf(l) }) {
		return "is told with other events than it holds"
	}
	dice := b.Dice
	for index, e := range events {
		line := lines[index]
		if e.Event == "rolled" {
			if !showsRoll(line, e, dice[:len(e.Faces)]) {
				return "is shown with another roll than it holds"
			}
			dice = dice[len(e.Faces):]
		}
		words, quotes := beforeQuotation(line.Text, cmp.Or(e.Text, e.Why), b.Command.Seat)
		switch {
		case !quotes:
			return "is told with other words than it holds"
		case !namesNumbers(words, e):
			return "is told with other numbers than it holds"
		case e.Event == "ended" && !showsEnding(line, u.View, maybe(e.Winner)),
			e.Event == "won" && !showsEnding(line, nil, maybe(e.Winner)):
			return "is shown with another winner"
		case e.Event == "chapter-began" && !namesChapter(words, e.Chapter):
			return "is told with another chapter than it holds"
		}
	}
	return ""
}

func kindOf(line *pb.Line) string {
	if line.Roll != nil {
		return "rolled"
	}
	return line.Kind
}

func showsRoll(line *pb.Line, e event, dice []die) bool {
	shown, held := line.Roll, e.Roll
	if held == nil || shown == nil {
		return held == nil
	}
	return shown.Figure == held.Figure && shown.Style == held.Style &&
		line.Rule == held.Rule && shown.Rule == held.Rule &&
		int(shown.Dice) == len(dice) && shown.Sides == cmp.Or(held.Sides, 6) &&
		slices.EqualFunc(shown.Faces, dice, func(face uint32, d die) bool { return face == uint32(d.Face) }) &&
		slices.EqualFunc(shown.Sources, dice, func(source string, d die) bool { return source == d.source() }) &&
		maybe(shown.Base) == maybe(held.Base) && maybe(shown.Needs) == maybe(e.Needs) &&
		maybe(shown.Total) == maybe(e.Total) && maybe(shown.Success) == maybe(e.Success) &&
		slices.EqualFunc(shown.Modifiers, held.Modifiers, func(s *pb.Modifier, h modifier) bool {
			return s.Rule == h.Rule && s.Value == h.Value && s.On == cmp.Or(h.On, "needs")
		})
}

// beforeQuotation gives a line up to the user's words that end it, and whether it quotes just those.
func beforeQuotation(text, quoted, seat string) (words string, ok bool) {
	if quoted == "" {
		return text, true
	}
	words, ok = strings.CutSuffix(text, `"`+quoted+`"`)
	return words, ok && !strings.Contains(strings.ReplaceAll(words, seat, ""), `"`)
}

// namesNumbers says whether the words have an event's numbers, in order.
func namesNumbers(words string, e event) bool {
	var held []string
	for _, number := range []*int32{e.Face, e.Total, e.Needs} {
		if number != nil {
			held = append(held, strconv.Itoa(int(*number)))
		}
	}
	if e.On != nil {
		held = append(held, strconv.Itoa(int(*e.On)))
	}
	for _, told := range numberPattern.FindAllString(words, -1) {
		if len(held) > 0 && told == held[0] {
			held = held[1:]
		}
	}
	return len(held) == 0
}

func namesChapter(words string, held chapter) bool {
	before, _, hasTitle := strings.Cut(words, `"`+held.Title+`"`)
	return hasTitle && slices.Equal(numberPattern.FindAllString(before, -1), []string{strconv.Itoa(int(held.Number))})
}

func showsEnding(line *pb.Line, view *pb.View, winner optional[string]) bool {
	inView := view == nil || view.Result != nil && maybe(view.Result.Winner) == winner
	return inView && strings.Contains(line.Text, winner.value)
}
