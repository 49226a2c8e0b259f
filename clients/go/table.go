// Package fraylog plays, watches and checks fights on a Fraylog server.
//
// [Join] takes an invite link, and [NewHost] the host key. Calls retry by themselves. They fail
// with a [*RefusalError], [ErrConnection] or their context's error.
package fraylog

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"strings"
	"sync/atomic"

	"google.golang.org/grpc"

	pb "fraylog.example/fraylog/fraylogv1"
)

// Table is one seat at one table. It is safe for concurrent use.
type Table struct {
	ID string
	// Raw is the generated client, with this seat's token. Use it for Play, the two-way stream:
	// its streams neither resume nor check records.
	Raw pb.TableServiceClient

	connection *connection
	// newest is the last record that this seat has heard of, by an update or a receipt.
	newest atomic.Pointer[Head]
	shown  Shown
	// opener has checked the revealed records so far, and goes on from there at the next reveal.
	opener atomic.Pointer[Checker]
}

// Join gives the seat that an invite link leads to. Nothing is sent until the first call.
func Join(link string, options ...Option) (*Table, error) {
	invite, err := ParseInvite(link)
	if err != nil {
		return nil, err
	}
	c, err := connect(invite.GRPC, seatHeaders(invite), invite.TLS, options)
	if err != nil {
		return nil, err
	}
	return &Table{ID: invite.TableID, Raw: pb.NewTableServiceClient(c.channel), connection: c}, nil
}

// Close ends the connection, and with it every call and watch.
func (t *Table) Close() error { return t.connection.channel.Close() }

// Info says what the table is, and who this seat is at it.
func (t *Table) Info(ctx context.Context) (*pb.TableInfo, error) {
	reply, err := t.Raw.GetTable(ctx, &pb.GetTableRequest{TableId: t.ID})
	if err != nil {
		return nil, err
	}
	t.shown.Checker().Meet(reply.Table)
	return reply.Table, checkFeatures(reply.Table)
}

// Submission says how a command is given.
type Submission struct {
	// ID makes a command count once, even across a restart of this program. Empty picks one.
	ID string
	// Bot says that a program chose the command, not a person.
	Bot bool
}

// Submit gives a command, and retries it under one id.
func (t *Table) Submit(ctx context.Context, command *pb.Command, how Submission) (*pb.SubmitResponse, error) {
	return t.SubmitTogether(ctx, command, nil, how)
}

// SubmitTogether stores further answers with a command, up to the first refused. One take-back undoes them all.
func (t *Table) SubmitTogether(ctx context.Context, command *pb.Command, further []*pb.Command, how Submission) (*pb.SubmitResponse, error) {
	id := cmp.Or(how.ID, rand.Text())
	receipt, err := t.Raw.Submit(ctx, &pb.SubmitRequest{TableId: t.ID, CommandId: id, Command: command, Bot: how.Bot, Further: further})
	if err == nil {
		t.remember(Head{receipt.Seq, hex.EncodeToString(receipt.Hash)})
	}
	return receipt, err
}

// Preview gives a command's next blank, warnings and odds: just after record atSeq, or with nil now.
func (t *Table) Preview(ctx context.Context, command *pb.Command, atSeq *uint32) (*pb.PreviewResponse, error) {
	return t.Raw.Preview(ctx, &pb.PreviewRequest{TableId: t.ID, Command: command, AtSeq: atSeq})
}

// Fill completes an offer's command, asking pick for the value of each blank in turn.
func (t *Table) Fill(ctx context.Context, command *pb.Command, pick func(*pb.Blank) *pb.Value) (*pb.Command, error) {
	for {
		preview, err := t.Preview(ctx, command, nil)
		if err != nil {
			return nil, err
		}
		if preview.Blank == nil {
			return command, nil
		}
		command = WithArgs(command, Args{preview.Blank.Name: pick(preview.Blank)})
	}
}

// Offers gives a decision's offers. If they were omitted, it asks the server for them as they are
// now. Any record may change them, so ask again after each. A closed decision gives [Stale].
func (t *Table) Offers(ctx context.Context, decision *pb.Decision) ([]*pb.Offer, error) {
	if !decision.GetOffersOmitted() {
		return decision.GetOffers(), nil
	}
	reply, err := t.Raw.GetOffers(ctx, &pb.GetOffersRequest{TableId: t.ID, DecisionId: decision.Id})
	return reply.GetOffers(), err
}

// OffersAgainst gives all that a deciding figure can do to another this turn, with any move that it takes.
func (t *Table) OffersAgainst(ctx context.Context, decisionID, target string) ([]*pb.TargetedOffer, error) {
	reply, err := t.Raw.GetOffersAgainst(ctx, &pb.GetOffersAgainstRequest{TableId: t.ID, DecisionId: decisionID, Target: target})
	return reply.GetOffers(), err
}

// Suggest gives what the server's bot would answer to an open decision.
func (t *Table) Suggest(ctx context.Context, decisionID string) (*pb.Command, error) {
	reply, err := t.Raw.Suggest(ctx, &pb.SuggestRequest{TableId: t.ID, DecisionId: decisionID})
	return reply.GetCommand(), err
}

// Rules gives the table's rule book and house rules, as they stood after a record, or with nil now.
func (t *Table) Rules(ctx context.Context, seq *uint32) (*pb.GetRulesResponse, error) {
	return t.Raw.GetRules(ctx, &pb.GetRulesRequest{TableId: t.ID, Seq: seq})
}

// State gives one record, or with nil the latest, and the digest of the fight after it.
func (t *Table) State(ctx context.Context, seq *uint32) (*pb.GetStateResponse, error) {
	return t.StateAsSide(ctx, seq, "")
}

// StateAsSide is [Table.State] as a side was sent it: any record to the GM, and revealed ones to all.
func (t *Table) StateAsSide(ctx context.Context, seq *uint32, side string) (reply *pb.GetStateResponse, err error) {
	err = t.checkAlone(ctx, seq, side, func() (update *pb.Update, err error) {
		reply, err = t.Raw.GetState(ctx, &pb.GetStateRequest{TableId: t.ID, Seq: seq, AsSide: side})
		return reply.GetUpdate(), err
	})
	return reply, err
}

// Explain says why a record came out as it did.
func (t *Table) Explain(ctx context.Context, seq uint32) (*pb.Explanation, error) {
	return t.ExplainAsSide(ctx, seq, "")
}

// ExplainAsSide is [Table.Explain] as a side was sent it.
func (t *Table) ExplainAsSide(ctx context.Context, seq uint32, side string) (*pb.Explanation, error) {
	var reply *pb.ExplainResponse
	err := t.checkAlone(ctx, &seq, side, func() (update *pb.Update, err error) {
		reply, err = t.Raw.Explain(ctx, &pb.ExplainRequest{TableId: t.ID, Seq: seq, AsSide: side})
		return reply.GetExplanation().GetUpdate(), err
	})
	return reply.GetExplanation(), err
}

func (t *Table) checkAlone(ctx context.Context, wanted *uint32, side string, ask func() (*pb.Update, error)) error {
	checker := t.shown.checkerAs(side)
	update, err := ask()
	if err == nil && update.GetSealed() != nil && !checker.known.hides.value {
		// Whether it may be sealed depends on what was hidden and revealed before it was asked for.
		if _, err = t.Info(ctx); err == nil {
			checker = t.shown.checkerAs(side)
			update, err = ask()
		}
	}
	switch {
	case err != nil:
		return err
	case update == nil || wanted != nil && update.Seq != *wanted:
		return &CheckError{ErrChain, update.GetSeq(), "is not the record asked for"}
	}
	return checker.Check(update)
}

// WhatIf plays a record's action again on the same dice, after some rulings. It writes nothing.
func (t *Table) WhatIf(ctx context.Context, seq uint32, changes ...*pb.Command) (*pb.WhatIfResponse, error) {
	return t.Raw.WhatIf(ctx, &pb.WhatIfRequest{TableId: t.ID, Seq: seq, Changes: changes})
}

// Adopt makes a what-if real. It is for the GM only.
func (t *Table) Adopt(ctx context.Context, seq uint32, why string, changes ...*pb.Command) (*pb.AdoptResponse, error) {
	return t.Raw.Adopt(ctx, &pb.AdoptRequest{TableId: t.ID, CommandId: rand.Text(), Seq: seq, Changes: changes, Why: why})
}

// Verify gives the server's audit. Head is empty, or a hash in hex that the log must hold.
func (t *Table) Verify(ctx context.Context, head string) (*pb.VerifyResponse, error) {
	hash, err := hex.DecodeString(strings.TrimSpace(head))
	if err != nil {
		return nil, fmt.Errorf("a head is a hash in hex: %w", err)
	}
	return t.Raw.Verify(ctx, &pb.VerifyRequest{TableId: t.ID, Head: hash})
}

// Export gives the fight as a file. For a case, seq picks the action; nil is the latest.
func (t *Table) Export(ctx context.Context, format pb.ExportFormat, seq *uint32) ([]byte, error) {
	return t.export(ctx, &pb.ExportRequest{TableId: t.ID, Format: format, Seq: seq})
}

func (t *Table) export(ctx context.Context, request *pb.ExportRequest) ([]byte, error) {
	return download(ctx, t.connection, func() (grpc.ServerStreamingClient[pb.ExportResponse], error) {
		return t.Raw.Export(ctx, request)
	}, (*pb.ExportResponse).GetData)
}

// Image gives a picture or a portrait by its hash. Seq is a record whose view names it; nil is the latest.
func (t *Table) Image(ctx context.Context, image string, seq *uint32) ([]byte, error) {
	image = strings.ToLower(strings.TrimSpace(image))
	file, err := download(ctx, t.connection, func() (grpc.ServerStreamingClient[pb.GetImageResponse], error) {
		return t.Raw.GetImage(ctx, &pb.GetImageRequest{TableId: t.ID, Image: image, Seq: seq})
	}, (*pb.GetImageResponse).GetData)
	if err == nil && hex.EncodeToString(digest(file)) != image {
		return nil, fmt.Errorf("%w %s", ErrImage, image)
	}
	return file, err
}

// Fork copies the fight, up to a record or with nil whole, to a new table. It is for the GM only.
func (t *Table) Fork(ctx context.Context, atSeq *uint32) (*pb.OpenedTable, error) {
	reply, err := t.Raw.Fork(ctx, &pb.ForkRequest{TableId: t.ID, AtSeq: atSeq})
	return reply.GetOpened(), err
}

// CreateInvite makes another link for a seat; replace revokes its others. It is for the GM only.
func (t *Table) CreateInvite(ctx context.Context, seat string, replace bool) (*pb.Invite, error) {
	reply, err := t.Raw.CreateInvite(ctx, &pb.CreateInviteRequest{TableId: t.ID, Seat: seat, Replace: replace})
	return reply.GetInvite(), err
}

// RevokeInvites stops every link of a seat from working. It is for the GM only.
func (t *Table) RevokeInvites(ctx context.Context, seat string) error {
	_, err := t.Raw.RevokeInvites(ctx, &pb.RevokeInvitesRequest{TableId: t.ID, Seat: seat})
	return err
}

// ViewingLink gives a link that only reads, to hand to anyone. The GM can forbid other seats to ask.
func (t *Table) ViewingLink(ctx context.Context) (string, error) {
	reply, err := t.Raw.GetViewingLink(ctx, &pb.GetViewingLinkRequest{TableId: t.ID})
	return reply.GetInvite().GetLink(), err
}
