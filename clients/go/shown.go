package fraylog

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"

	pb "fraylog.example/fraylog/fraylogv1"
)

// Shown is what one seat was shown of sealed records, kept until their bodies can be held to it.
// A [Table] has its own. Its zero value is ready to use, and it is safe for concurrent use.
type Shown struct {
	mutex   sync.Mutex
	known   openness
	records map[uint32]kept
}

// openness is what a table has said of the records that a seat may read.
type openness struct {
	// hides is what it last said.
	hides optional[bool]
	// plain is how many records it had when it last said that it hid nothing. A later chapter may.
	plain int64
	// open is how many records must come whole.
	open int64
}

func (o *openness) meet(info *pb.TableInfo) {
	o.hides = optional[bool]{len(info.GetHide()) > 0, true}
	if !o.hides.value {
		o.plain = max(o.plain, int64(info.GetHeadSeq())+1)
	}
	o.open = max(o.open, o.plain)
	o.reveal(info.RevealedTo)
	if info.Role == pb.Role_ROLE_GM {
		o.open = math.MaxInt64
	}
}

func (o *openness) reveal(to *uint32) {
	if to != nil {
		o.open = max(o.open, int64(*to)+1)
	}
}

type kept struct {
	hash     string
	showings []showing
}

// showing is one telling of a sealed record, without its words or its view.
type showing struct {
	seal    string
	heading heading
	rolls   []rollFacts
}

// rollFacts has a roll's dice, and the rest of it, of which any part may have been withheld.
type rollFacts struct {
	dice, figure, rule, style string
	base, needs, total        optional[int32]
	success                   optional[bool]
}

// Checker gives a checker that holds each whole record to what this seat saw of it sealed. Make it
// before its records are asked for: one revealed after that may rightly come sealed.
func (s *Shown) Checker() *Checker {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return &Checker{shown: s, known: s.known}
}

// checkerAs is for records that were asked for sealed, as a side saw them. They are not remembered.
func (s *Shown) checkerAs(side string) *Checker {
	c := s.Checker()
	if side != "" {
		c.shown, c.asSide = nil, true
	}
	return c
}

func (s *Shown) learn(known openness) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	old := s.known
	// A table never stops hiding, so of two checkers the one that has heard that it does is newer.
	hides := optional[bool]{old.hides.value || known.hides.value, old.hides.isSet || known.hides.isSet}
	s.known = openness{hides, max(old.plain, known.plain), max(old.open, known.open)}
}

// due gives the first record that has yet to be checked in full, and the last one that now can be.
func (s *Shown) due(newest uint32) (first, last uint32, isDue bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	open := min(s.known.open, int64(newest)+1)
	oldest := open
	for seq := range s.records {
		oldest = min(oldest, int64(seq))
	}
	return uint32(oldest), uint32(open - 1), oldest < open
}

func (s *Shown) recall(seq uint32) (kept, bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	k, found := s.records[seq]
	return k, found
}

// remember keeps only the hash of a whole record, which ties it to the check of the sealed ones.
func (s *Shown) remember(head Head, update *pb.Update, told seal) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	k := kept{head.Hash, s.records[head.Seq].showings}
	if update.Sealed != nil {
		next := showing{told.digest(), shownHeading(update), shownRolls(update)}
		if !slices.ContainsFunc(k.showings, next.equals) {
			k.showings = append(slices.Clip(k.showings), next)
		}
	}
	if s.records == nil {
		s.records = map[uint32]kept{}
	}
	s.records[head.Seq] = k
}

func (s *Shown) forget(seq uint32) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.records, seq)
}

func (s showing) equals(other showing) bool {
	return s.seal == other.seal && s.heading == other.heading && slices.Equal(s.rolls, other.rolls)
}

func (s showing) check(seq uint32, b *body) error {
	held := heldRolls(b)
	switch {
	case s.seal != b.seal().digest():
		return &CheckError{ErrDice, seq, "holds other public dice than were shown"}
	case !inOrder(s.rolls, held, func(shown, own rollFacts) bool { return shown.dice == own.dice }):
		return &CheckError{ErrDice, seq, "does not hold the dice of a roll that was shown"}
	case !inOrder(s.rolls, held, isSameRoll):
		return &CheckError{ErrStory, seq, "was shown with another roll than it holds"}
	case !isSameHeading(s.heading, trueHeading(b)):
		return &CheckError{ErrStory, seq, "was shown as another command than it holds"}
	}
	return nil
}

func shownRolls(update *pb.Update) (rolls []rollFacts) {
	for _, line := range update.Lines {
		if r := line.Roll; r != nil {
			rolls = append(rolls, rollFacts{
				diceText(r.Sides, shownDice(r)), r.Figure, r.Rule, r.Style,
				maybe(r.Base), maybe(r.Needs), maybe(r.Total), maybe(r.Success),
			})
		}
	}
	return rolls
}

func heldRolls(b *body) (rolls []rollFacts) {
	for e, dice := range b.rolls() {
		r := cmp.Or(e.Roll, new(roll))
		rolls = append(rolls, rollFacts{
			diceText(cmp.Or(r.Sides, 6), dice), r.Figure, r.Rule, r.Style,
			maybe(r.Base), maybe(e.Needs), maybe(e.Total), maybe(e.Success),
		})
	}
	return rolls
}

func diceText(sides uint32, dice []die) string {
	text := fmt.Append(nil, sides)
	for _, d := range dice {
		text = fmt.Appendf(text, " %d %s", d.Face, d.source())
	}
	return string(text)
}

func isSameRoll(s, h rollFacts) bool {
	return s.dice == h.dice && agrees(s.figure, h.figure) && agrees(s.rule, h.rule) && agrees(s.style, h.style) &&
		agrees(s.base, h.base) && agrees(s.needs, h.needs) && agrees(s.total, h.total) && agrees(s.success, h.success)
}

func isSameHeading(s, h heading) bool {
	return agrees(s.seat, h.seat) && agrees(s.origin, h.origin) && agrees(s.kind, h.kind) &&
		agrees(s.timeMs, h.timeMs) && agrees(s.ruling, h.ruling) && agrees(s.rewoundTo, h.rewoundTo) &&
		agrees(s.pinnedTo, h.pinnedTo) && agrees(s.revealedTo, h.revealedTo) && agrees(s.begins, h.begins)
}

func agrees[T comparable](shown, held T) bool {
	var withheld T
	return shown == withheld || shown == held
}

// inOrder says whether each of shown fits one of held, later than the one before did.
func inOrder(shown, held []rollFacts, fits func(shown, held rollFacts) bool) bool {
	for _, each := range held {
		if len(shown) > 0 && fits(shown[0], each) {
			shown = shown[1:]
		}
	}
	return len(shown) == 0
}
