package fraylog

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	pb "fraylog.example/fraylog/fraylogv1"
)

// Head is a record's number and its hash in hex. Keep one, and the log up to it cannot change
// unseen.
type Head struct {
	Seq  uint32 `json:"seq"`
	Hash string `json:"hash"`
}

// Checker checks consecutive records, from any starting point, with no rules and no server.
// Its zero value is ready to use.
type Checker struct {
	head     *Head
	firstSeq uint32
	joinedAt *uint32
	tip      *tip
	expected map[uint32]string
	dice     map[uint32][]die
	failed   []uint32
}

// tip is the last hash of the dice chain to be disclosed, with the links left behind it.
type tip struct {
	hash []byte
	left count
}

// Head gives the last record that passed, if any has.
func (c *Checker) Head() (Head, bool) {
	if c.head == nil {
		return Head{}, false
	}
	return *c.head, true
}

// FailedRecords gives the records checked so far that threw a roll away, claiming a fault in the
// server.
func (c *Checker) FailedRecords() []uint32 { return slices.Clone(c.failed) }

// Expect holds the log to a head of this table: one kept from earlier, or one that the server
// names. It must be no older than the last record checked.
func (c *Checker) Expect(head Head) error {
	if c.head != nil && head.Seq < c.head.Seq {
		return fmt.Errorf("record %d has already gone by", head.Seq)
	}
	hash := strings.ToLower(strings.TrimSpace(head.Hash))
	if err := c.holdTo(head.Seq, hash); err != nil {
		return err
	}
	if c.expected == nil {
		c.expected = map[uint32]string{}
	}
	c.expected[head.Seq] = hash
	if c.joinedAt == nil || head.Seq < *c.joinedAt {
		c.joinedAt = &head.Seq
	}
	return nil
}

// Check checks the next record, or returns a *CheckError and stays as it was.
func (c *Checker) Check(update *pb.Update) error {
	seq := update.Seq
	if err := c.checkHashes(update); err != nil {
		return err
	}
	b, err := readBody(update.Body)
	if err != nil {
		return &CheckError{ErrUnreadable, seq, "is malformed: " + err.Error()}
	}
	if uint32(*b.Seq) != seq {
		return &CheckError{ErrChain, seq, fmt.Sprintf("calls itself record %d", *b.Seq)}
	}
	if b.lostHistory() && !c.fromBeforeJoining(seq) {
		return &CheckError{ErrHistory, seq, "says that the server lost records"}
	}
	next, problem := c.followChain(seq, b)
	if problem == "" {
		problem = c.facesProblem(update, b)
	}
	if problem != "" {
		return &CheckError{ErrDice, seq, problem}
	}
	if problem := storyProblem(update, b); problem != "" {
		return &CheckError{ErrStory, seq, problem}
	}
	if b.failed() {
		c.failed = append(c.failed, seq)
	}
	if c.head == nil {
		c.firstSeq, c.dice = seq, map[uint32][]die{}
	}
	c.head, c.tip = &Head{seq, hex.EncodeToString(update.Hash)}, next
	delete(c.expected, seq)
	if len(b.Dice) > 0 {
		c.dice[seq] = b.Dice
	}
	return nil
}

func (c *Checker) checkHashes(update *pb.Update) error {
	seq, previous := update.Seq, update.PreviousHash
	if c.head != nil && seq != c.head.Seq+1 {
		return &CheckError{ErrChain, seq, fmt.Sprintf("came after record %d", c.head.Seq)}
	}
	if !bytes.Equal(update.Hash, digest(slices.Concat(previous, digest(update.Body)))) ||
		seq == 0 && !bytes.Equal(previous, make([]byte, sha256.Size)) {
		return &CheckError{ErrChain, seq, "does not match its hash"}
	}
	if seq > 0 {
		if err := c.holdTo(seq-1, hex.EncodeToString(previous)); err != nil {
			return err
		}
	}
	return c.holdTo(seq, hex.EncodeToString(update.Hash))
}

func (c *Checker) holdTo(seq uint32, hash string) error {
	known, isKnown := c.expected[seq]
	if c.head != nil && c.head.Seq == seq {
		known, isKnown = c.head.Hash, true
	}
	if isKnown && known != hash {
		return &CheckError{ErrHistory, seq, "has another hash now"}
	}
	return nil
}

func (c *Checker) fromBeforeJoining(seq uint32) bool {
	return c.joinedAt == nil || seq <= *c.joinedAt
}

func (c *Checker) followChain(seq uint32, b *body) (at *tip, problem string) {
	at = c.tip
	if seq == 0 {
		if b.Anchor == nil {
			return nil, "has no anchor"
		}
		at = &tip{b.Anchor.Hash, b.Anchor.Links}
	}
	if b.Link != nil {
		if at != nil && (!bytes.Equal(digest(b.Link), at.hash) || at.left == 0 || *b.LinksLeft != at.left-1) {
			return nil, "discloses a link that is not the next of the chain"
		}
		at = &tip{b.Link, *b.LinksLeft}
	}
	if b.Anchor != nil && seq > 0 {
		usedUp := b.Link != nil && at.left == 0
		forks := b.Command.Kind == "fork" && c.fromBeforeJoining(seq)
		if !usedUp && !forks {
			return nil, "swaps the chain for another"
		}
		at = &tip{b.Anchor.Hash, b.Anchor.Links}
	}
	return at, ""
}

func (c *Checker) facesProblem(update *pb.Update, b *body) string {
	var all, drawn, sides []uint32
	for _, d := range b.Dice {
		if d.Face < 1 || d.Face > d.Sides {
			return fmt.Sprintf("shows %d on a die of %d sides", d.Face, d.Sides)
		}
		all = append(all, uint32(d.Face))
		switch d.source() {
		case "chain":
			drawn, sides = append(drawn, uint32(d.Face)), append(sides, uint32(d.Sides))
		case "reused":
			if !c.holds(update.Seq, d) {
				return "reuses a die that no earlier record holds"
			}
		case "entered":
		default:
			return "has a die from an unknown source"
		}
	}
	var shown []uint32
	showsRolls := false
	for _, line := range update.Lines {
		shown, showsRolls = append(shown, line.GetRoll().GetFaces()...), showsRolls || line.Roll != nil
	}
	switch {
	case len(drawn) > 0 && b.Link == nil:
		return "has dice but no link"
	case len(drawn) == 0 && b.Link != nil && !b.failed():
		return "throws a link away without saying so"
	case !slices.Equal(drawn, Faces(b.Link, sides)):
		return "has dice that its link does not give"
	case !slices.EqualFunc(all, b.rolled, func(x uint32, y count) bool { return x == uint32(y) }):
		return "uses faces other than its dice"
	case showsRolls && !slices.Equal(all, shown):
		return "is shown with faces other than its dice"
	}
	return ""
}

// holds says whether a reused die is the one that it names, as far as this checker has seen.
func (c *Checker) holds(seq uint32, d die) bool {
	if len(d.Of) != 2 || uint32(d.Of[0]) >= seq {
		return false
	}
	record, position := uint32(d.Of[0]), d.Of[1]
	if c.head == nil || record < c.firstSeq {
		return true
	}
	old := c.dice[record]
	return position < count(len(old)) && old[position].Sides == d.Sides && old[position].Face == d.Face
}

func digest(data []byte) []byte {
	sum := sha256.Sum256(data)
	return sum[:]
}
