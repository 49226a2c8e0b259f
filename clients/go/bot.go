package fraylog

import (
	"context"
	"errors"
	"slices"

	pb "fraylog.example/fraylog/fraylogv1"
)

// Bot says how [Table.RunBotWith] plays.
type Bot struct {
	// OffersOnDemand is as in [Watch]: take a decision's offers from [Table.Offers].
	OffersOnDemand bool
}

// RunBot plays this seat to the end of the fight, and gives the last update. It calls choose for
// each decision that waits on the seat, and submits the command that it returns. It leaves
// optional decisions alone, since they open again after each answer.
func (t *Table) RunBot(ctx context.Context, choose func(*pb.Decision, *pb.View) (*pb.Command, error)) (Update, error) {
	return t.RunBotWith(ctx, Bot{}, choose)
}

// RunBotWith is [Table.RunBot] with settings.
func (t *Table) RunBotWith(ctx context.Context, how Bot, choose func(*pb.Decision, *pb.View) (*pb.Command, error)) (Update, error) {
	var seat string
	var newest uint32
	watch := Watch{
		SkipOldViews:   true,
		OffersOnDemand: how.OffersOnDemand,
		OnConnect:      func(info *pb.TableInfo) { seat = info.Seat },
	}
	for update, err := range t.Updates(ctx, watch) {
		if err != nil {
			return Update{}, err
		}
		if !update.CaughtUp || update.Seq < newest {
			continue
		}
		if update.View.GetResult() != nil {
			return update, nil
		}
		decisions := update.View.GetDecisions()
		mine := slices.IndexFunc(decisions, func(d *pb.Decision) bool { return d.Seat == seat && d.Id != "" && !d.Optional })
		if mine < 0 {
			continue
		}
		command, err := choose(decisions[mine], update.View)
		if err == nil {
			var receipt *pb.SubmitResponse
			receipt, err = t.Submit(ctx, command, Submission{Bot: true})
			newest = receipt.GetSeq()
		}
		if _, refused := errors.AsType[*RefusalError](err); refused {
			// If someone else got in first, the choice is made again from where the fight is now.
			if info, _ := t.Info(ctx); info.GetHeadSeq() > update.Seq {
				newest, err = info.HeadSeq, nil
			}
		}
		if err != nil {
			return Update{}, err
		}
	}
	panic("fraylog: the updates ended without an error")
}
