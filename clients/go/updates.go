package fraylog

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	pb "fraylog.example/fraylog/fraylogv1"
)

// Watch says which updates are wanted. Its zero value asks for all of them.
type Watch struct {
	// From is the first record wanted, unless Latest is set.
	From   uint32
	Latest bool
	// Remembered is a head kept from earlier. A log that no longer holds it gives [ErrHistory].
	Remembered *Head
	// SkipOldViews leaves the view out of updates that are not CaughtUp, which is quicker.
	SkipOldViews bool
	// OffersOnDemand gives the offers of just one decision in each view, which is quicker.
	// [Table.Offers] gives those of any.
	OffersOnDemand bool
	// AsSide gives records sealed, as that side was sent them: any to the GM, and revealed ones to all.
	AsSide string
	// Remember says that a person is reading: the server keeps how far it got as LeftAtSeq.
	Remember bool
	// OnConnect is called before the first update, whenever the connection returns, and before an
	// update that has a new Chapter.
	OnConnect func(*pb.TableInfo)
	// OnDisconnect is called once when the connection drops, or cannot be made.
	OnDisconnect func(error)
}

// Update is a record whose hash, dice and lines have passed. If it is Sealed, only its hash and
// its public dice have: its lines and view are on the server's word until a reveal.
type Update struct {
	*pb.Update
	// CaughtUp is false while older records are being caught up with: their decisions are closed.
	CaughtUp bool
	// Failed is true if it threw a roll away, claiming a fault in the server.
	Failed bool
}

// Head gives the record's number and hash, to be remembered.
func (u Update) Head() Head { return Head{u.Seq, hex.EncodeToString(u.Hash)} }

// Updates gives each record in order, checked, with no gap or repeat however often the connection
// drops. An error is the last thing that it gives. Leaving the loop cancels the stream. A reveal is
// given only once all that it opens has been checked.
func (t *Table) Updates(ctx context.Context, watch Watch) iter.Seq2[Update, error] {
	return func(yield func(Update, error) bool) {
		var revealErr error
		caughtUp := false
		err := t.watch(ctx, watch, t.shown.checkerAs(watch.AsSide), func(update Update) bool {
			// A late start may pass over a reveal of what was shown to an earlier call.
			arrives := update.CaughtUp && !caughtUp
			caughtUp = caughtUp || arrives
			if watch.AsSide == "" && (arrives || update.RevealedTo != nil) {
				revealErr = t.checkRevealed(ctx, update.Seq)
			}
			return revealErr == nil && yield(update, nil)
		})
		if err := cmp.Or(err, revealErr); err != nil {
			yield(Update{}, err)
		}
	}
}

func (t *Table) watch(ctx context.Context, watch Watch, checker *Checker, yield func(Update) bool) error {
	w := watcher{Watch: watch, table: t, checker: checker, yield: yield}
	return w.run(ctx)
}

func (t *Table) remember(head Head) {
	for {
		old := t.newest.Load()
		if old != nil && old.Seq >= head.Seq || t.newest.CompareAndSwap(old, &head) {
			return
		}
	}
}

type watcher struct {
	Watch
	table   *Table
	yield   func(Update) bool
	checker *Checker
	// headSeq is the newest record that the server has owned to, and oldest the first one remembered.
	headSeq uint32
	oldest  *uint32
	joined  bool
	lost    bool
	tries   int
	// reopenedAt is the last record with a chapter for which a new stream was opened.
	reopenedAt uint32
}

// errNewChapter ends a stream, since only a new one says what the table now hides and offers.
var errNewChapter = errors.New("a chapter has begun")

func (w *watcher) run(ctx context.Context) error {
	for began := time.Now(); ; w.tries++ {
		cause := w.listen(ctx)
		if cause == errNewChapter {
			continue
		}
		if _, failedCheck := errors.AsType[*CheckError](cause); cause == nil || failedCheck || errors.Is(cause, TooNew) {
			return cause
		}
		passing, err := w.table.connection.explain(ctx, cause)
		if !passing || !w.joined && time.Since(began) >= w.table.connection.patience {
			return err
		}
		if !w.lost && w.OnDisconnect != nil {
			w.OnDisconnect(err)
		}
		w.lost = true
		backOff(ctx, w.tries)
	}
}

// listen follows one stream. It returns nil only when the caller has left the loop.
func (w *watcher) listen(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if err := w.recall(); err != nil {
		return err
	}
	from := w.nextToCheck()
	request := &pb.WatchRequest{TableId: w.table.ID, FromSeq: from, SkipOldViews: w.SkipOldViews, OffersOnDemand: w.OffersOnDemand, AsSide: w.AsSide, Remember: w.Remember}
	stream, err := w.table.Raw.Watch(ctx, request)
	if err != nil {
		return err
	}
	for {
		message, err := stream.Recv()
		if err != nil {
			return err
		}
		if info := message.GetTable(); info != nil {
			if err := w.greet(info); err != nil {
				return err
			}
		} else if update := message.GetUpdate(); update != nil {
			if due := w.nextToCheck(); due != nil && update.Seq != *due {
				return &CheckError{ErrChain, update.Seq, fmt.Sprintf("came in place of record %d", *due)}
			}
			if update.Chapter != nil && update.Seq > max(w.headSeq, w.reopenedAt) {
				w.reopenedAt = update.Seq
				return errNewChapter
			}
			if err := w.checker.Check(update); err != nil {
				return err
			}
			checked := Update{update, update.Seq >= w.headSeq, slices.Contains(w.checker.failed, update.Seq)}
			w.table.remember(checked.Head())
			if update.Seq >= w.From && !w.yield(checked) {
				return nil
			}
		}
	}
}

// recall holds the log to what is remembered. It comes before a stream opens, since a later
// receipt may be newer than the stream's first message.
func (w *watcher) recall() error {
	checked, _ := w.checker.Head()
	for _, head := range []*Head{w.Remembered, w.table.newest.Load()} {
		if head == nil || head.Seq < checked.Seq {
			continue
		}
		if err := w.checker.Expect(*head); err != nil {
			return err
		}
		w.headSeq = max(w.headSeq, head.Seq)
		if w.oldest == nil || head.Seq < *w.oldest {
			w.oldest = &head.Seq
		}
	}
	return nil
}

// nextToCheck is nil for the latest record. A remembered head is checked even when it is older
// than the first record wanted.
func (w *watcher) nextToCheck() *uint32 {
	if head, ok := w.checker.Head(); ok {
		return new(head.Seq + 1)
	}
	if w.oldest != nil && (w.Latest || *w.oldest < w.From) {
		return w.oldest
	}
	if w.Latest {
		return nil
	}
	return &w.From
}

func (w *watcher) greet(info *pb.TableInfo) error {
	if err := checkFeatures(info); err != nil {
		return err
	}
	if info.HeadSeq < w.headSeq {
		return &CheckError{ErrHistory, w.headSeq, "is gone"}
	}
	if err := w.checker.Expect(Head{info.HeadSeq, hex.EncodeToString(info.HeadHash)}); err != nil {
		return err
	}
	w.checker.Meet(info)
	if w.Latest {
		w.From, w.Latest = info.HeadSeq, false
	}
	w.headSeq, w.joined, w.lost, w.tries = info.HeadSeq, true, false, 0
	if w.OnConnect != nil {
		w.OnConnect(info)
	}
	return nil
}
