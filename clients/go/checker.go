package fraylog

import (
	"bytes"
	"cmp"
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
	head           *Head
	firstSeq       uint32
	joinedAt       *uint32
	tip, secretTip *tip
	expected       map[uint32]string
	dice           map[uint32][]die
	failed         []uint32
	sealed         map[uint32]bool
	shown          *Shown
	asSide         bool
	// known is its own copy: another stream may hear of a reveal while sealed records are on their way.
	known openness
	// hides is whether the log hid anything at head.
	hides optional[bool]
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
	put(&c.expected, head.Seq, hash)
	if c.joinedAt == nil || head.Seq < *c.joinedAt {
		c.joinedAt = &head.Seq
	}
	return nil
}

// Meet holds the records that follow to what the table says that it hides, and has revealed.
func (c *Checker) Meet(info *pb.TableInfo) {
	c.known.meet(info)
	c.memory().learn(c.known)
}

// Check checks the next record, or returns a *CheckError and stays as it was. Of a sealed record
// it checks only the hash and the public dice.
func (c *Checker) Check(update *pb.Update) error {
	seq := update.Seq
	if err := c.checkHashes(update); err != nil {
		return err
	}
	if update.GetRevealedTo() > seq {
		return &CheckError{ErrStory, seq, "reveals records that come after it"}
	}
	check := c.checkWhole
	if update.Sealed != nil {
		check = c.checkSealed
	}
	told, err := check(update)
	if err != nil {
		return err
	}
	if told.failed {
		c.failed = append(c.failed, seq)
	}
	if c.head == nil {
		c.firstSeq = seq
	}
	c.head = &Head{seq, hex.EncodeToString(update.Hash)}
	delete(c.expected, seq)
	if len(c.sealed) > 0 {
		c.memory().remember(*c.head, update, told)
	} else if c.firstSeq == 0 {
		c.memory().forget(seq)
	}
	c.known.reveal(update.RevealedTo)
	c.memory().learn(c.known)
	return nil
}

func (c *Checker) memory() *Shown {
	if c.shown == nil {
		c.shown = new(Shown)
	}
	return c.shown
}

func (c *Checker) checkWhole(update *pb.Update) (seal, error) {
	seq := update.Seq
	b, err := readBody(update.Body)
	if err != nil {
		return seal{}, malformed(seq, err)
	}
	told := b.seal()
	if uint32(*b.Seq) != seq {
		return told, &CheckError{ErrChain, seq, fmt.Sprintf("calls itself record %d", *b.Seq)}
	}
	next, err := c.checkPublicDice(seq, told)
	if err != nil {
		return told, err
	}
	hid := c.hidBefore(seq)
	starts := b.startsSecrets(hid)
	hides := int64(seq) >= c.known.plain && (starts || seq > 0 && hid.or(true) && b.Salt != nil)
	secret, problem := c.secretTip, ""
	if hides {
		secret, problem = b.secret.follow(starts, c.secretTip, told.fork && c.fromBeforeJoining(seq))
	} else if b.secret != (step{}) {
		problem = "has secret dice, in a log that hides nothing"
	}
	problem = cmp.Or(problem, diceProblem(b.Dice, "secret", b.secret.link, told.failed), c.reuseProblem(seq, b), rollsProblem(update, b))
	if problem != "" {
		return told, &CheckError{ErrDice, seq, problem}
	}
	if problem := storyProblem(update, b); problem != "" {
		return told, &CheckError{ErrStory, seq, problem}
	}
	earlier, _ := c.memory().recall(seq)
	for _, each := range earlier.showings {
		if !hides {
			return told, &CheckError{ErrUnreadable, seq, "was sealed, but hides nothing"}
		}
		if err := each.check(seq, b); err != nil {
			return told, err
		}
	}
	c.tip, c.secretTip = next, secret
	c.hides = optional[bool]{hid.value || hides, true}
	if len(b.Dice) > 0 {
		put(&c.dice, seq, b.Dice)
	}
	return told, nil
}

func (c *Checker) checkSealed(update *pb.Update) (seal, error) {
	seq, known := update.Seq, c.known
	known.reveal(update.RevealedTo)
	told, err := readSeal(update)
	switch {
	case len(update.Body) > 0:
		return told, &CheckError{ErrUnreadable, seq, "comes both sealed and with a body"}
	case !c.mayHide(update):
		return told, &CheckError{ErrUnreadable, seq, "is sealed, at a table that hides nothing"}
	case int64(seq) < known.open && !c.asSide:
		return told, &CheckError{ErrUnreadable, seq, "is sealed, though this seat may read it"}
	case err != nil:
		return told, malformed(seq, err)
	}
	next, err := c.checkPublicDice(seq, told)
	if err != nil {
		return told, err
	}
	if problem := sealedRollsProblem(update, told.dice); problem != "" {
		return told, &CheckError{ErrDice, seq, problem}
	}
	c.tip, c.secretTip, c.hides = next, nil, optional[bool]{true, true}
	put(&c.sealed, seq, true)
	return told, nil
}

func (c *Checker) checkPublicDice(seq uint32, s seal) (*tip, error) {
	if s.lostHistory && !c.fromBeforeJoining(seq) {
		return nil, &CheckError{ErrHistory, seq, "says that the server lost records"}
	}
	next, problem := s.follow(seq == 0, c.tip, s.fork && c.fromBeforeJoining(seq))
	if problem = cmp.Or(problem, diceProblem(s.dice, "chain", s.link, s.failed)); problem != "" {
		return nil, &CheckError{ErrDice, seq, problem}
	}
	return next, nil
}

func (c *Checker) checkHashes(update *pb.Update) error {
	seq, previous := update.Seq, update.PreviousHash
	if c.head != nil && seq != c.head.Seq+1 {
		return &CheckError{ErrChain, seq, fmt.Sprintf("came after record %d", c.head.Seq)}
	}
	content := digest(update.Body)
	if update.Sealed != nil {
		content = update.Sealed.Digest
	}
	if len(content) != sha256.Size || !bytes.Equal(update.Hash, digest(slices.Concat(previous, content))) ||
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
	earlier, wasShown := c.memory().recall(seq)
	if isKnown && known != hash || wasShown && earlier.hash != hash {
		return &CheckError{ErrHistory, seq, "has another hash now"}
	}
	return nil
}

func (c *Checker) fromBeforeJoining(seq uint32) bool {
	return c.joinedAt == nil || seq <= *c.joinedAt
}

func (c *Checker) reuseProblem(seq uint32, b *body) string {
	if slices.ContainsFunc(from(b.Dice, "reused"), func(d die) bool { return !c.holds(seq, d) }) {
		return "reuses a die that no earlier record holds"
	}
	return ""
}

// holds says whether a reused die is the one that it names, as far as this checker has seen.
func (c *Checker) holds(seq uint32, d die) bool {
	if len(d.Of) != 2 || uint32(d.Of[0]) >= seq {
		return false
	}
	record, position := uint32(d.Of[0]), d.Of[1]
	if c.head == nil || record < c.firstSeq || c.sealed[record] {
		return true
	}
	old := c.dice[record]
	return position < count(len(old)) && old[position].Sides == d.Sides && old[position].Face == d.Face
}

func malformed(seq uint32, cause error) error {
	return &CheckError{ErrUnreadable, seq, "is malformed: " + cause.Error()}
}

func put[T any](bySeq *map[uint32]T, seq uint32, value T) {
	if *bySeq == nil {
		*bySeq = map[uint32]T{}
	}
	(*bySeq)[seq] = value
}

func digest(data []byte) []byte {
	sum := sha256.Sum256(data)
	return sum[:]
}
