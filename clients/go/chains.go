package fraylog

import (
	"bytes"
	"fmt"
	"slices"

	pb "fraylog.example/fraylog/fraylogv1"
)

// tip is a hash in a dice chain, with the links left to disclose after it.
type tip struct {
	hash []byte
	left count
}

// step is what one record does to one dice chain.
type step struct{ link, anchor *tip }

// follow gives the chain's tip after the record. With no tip before it, a link is taken on trust.
// The anchor comes before the link in the record that starts a chain, and after it in any other.
func (s step) follow(starts bool, at *tip, forks bool) (next *tip, problem string) {
	if starts {
		if at = s.anchor; at == nil {
			return nil, "has no anchor"
		}
	}
	if s.link != nil {
		if at != nil && (!bytes.Equal(digest(s.link.hash), at.hash) || at.left == 0 || s.link.left != at.left-1) {
			return nil, "discloses a link that is not the next of the chain"
		}
		at = s.link
	}
	if s.anchor != nil && !starts {
		if usedUp := s.link != nil && at.left == 0; !usedUp && !forks {
			return nil, "swaps the chain for another"
		}
		at = s.anchor
	}
	return at, ""
}

// diceProblem holds the dice of one source to the link that they are drawn from.
func diceProblem(dice []die, source string, link *tip, failed bool) string {
	if problem := impossibleDie(dice); problem != "" {
		return problem
	}
	var drawn, sides []uint32
	for _, d := range from(dice, source) {
		drawn, sides = append(drawn, uint32(d.Face)), append(sides, uint32(d.Sides))
	}
	switch {
	case len(drawn) > 0 && link == nil:
		return "has dice but no link"
	case len(drawn) == 0 && link != nil && !failed:
		return "throws a link away without saying so"
	case link != nil && !slices.Equal(drawn, Faces(link.hash, sides)):
		return "has dice that its link does not give"
	}
	return ""
}

// rollsProblem holds the rolls of a whole record, and those of its lines, to its dice.
func rollsProblem(update *pb.Update, b *body) string {
	if !slices.EqualFunc(b.Dice, b.rolled, func(d die, face count) bool { return d.Face == face }) {
		return "uses faces other than its dice"
	}
	for e, dice := range b.rolls() {
		other := "secret"
		if e.Roll != nil && e.Roll.Secret {
			other = "chain"
		}
		if len(from(dice, other)) > 0 {
			return "draws a roll from the wrong chain"
		}
	}
	var shown []uint32
	showsRolls := false
	for _, line := range update.Lines {
		shown, showsRolls = append(shown, line.GetRoll().GetFaces()...), showsRolls || line.Roll != nil
	}
	if showsRolls && !slices.EqualFunc(b.Dice, shown, func(d die, face uint32) bool { return uint32(d.Face) == face }) {
		return "is shown with faces other than its dice"
	}
	return ""
}

// sealedRollsProblem looks for each roll's public dice as a run of dice, after the roll before.
func sealedRollsProblem(update *pb.Update, dice []die) string {
	for _, line := range update.Lines {
		if len(line.GetRoll().GetFaces()) != len(line.GetRoll().GetSources()) {
			return "is shown with a die from no source"
		}
		shown := shownDice(line.Roll)
		if problem := impossibleDie(shown); problem != "" {
			return problem
		}
		run := from(shown, "chain")
		for len(dice) >= len(run) && !slices.EqualFunc(dice[:len(run)], run, isSameDie) {
			dice = dice[1:]
		}
		if len(dice) < len(run) {
			return "is shown with faces other than its dice"
		}
		dice = dice[len(run):]
	}
	return ""
}

func shownDice(roll *pb.Roll) (dice []die) {
	for index, face := range roll.GetFaces() {
		dice = append(dice, die{Sides: count(roll.Sides), Face: count(face), Source: new(roll.Sources[index])})
	}
	return dice
}

func isSameDie(a, b die) bool {
	return a.Sides == b.Sides && a.Face == b.Face && a.source() == b.source()
}

func from(dice []die, source string) []die {
	return slices.DeleteFunc(slices.Clone(dice), func(d die) bool { return d.source() != source })
}

func impossibleDie(dice []die) string {
	for _, d := range dice {
		if d.Face < 1 || d.Face > d.Sides {
			return fmt.Sprintf("shows %d on a die of %d sides", d.Face, d.Sides)
		}
		if !slices.Contains([]string{"chain", "secret", "entered", "reused"}, d.source()) {
			return "has a die from an unknown source"
		}
	}
	return ""
}
