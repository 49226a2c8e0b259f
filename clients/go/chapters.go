package fraylog

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"

	pb "fraylog.example/fraylog/fraylogv1"
)

// Next says how a scenario is brought in.
type Next struct {
	// ID is as in [Submission].
	ID string
	// Keep has the figures that come along. Nil is the party, and an empty slice nobody.
	Keep []string
	// BotSides are the sides whose new figures the server's bot plays.
	BotSides []string
	// InsteadOf is a side of the scenario to leave out, whose cells are then start cells.
	InsteadOf string
}

// NextFight brings in a [Sample] or a [ScenarioFile] as the next chapter, and retries under one id.
// It is for the GM only.
func (t *Table) NextFight(ctx context.Context, scenario *pb.Scenario, how Next) (*pb.NextFightResponse, error) {
	request := &pb.NextFightRequest{
		TableId: t.ID, CommandId: cmp.Or(how.ID, rand.Text()), FileName: scenario.GetFileName(),
		Images: scenario.GetImages(), Keep: figureList(how.Keep), BotSides: how.BotSides,
		InsteadOf: how.InsteadOf,
	}
	switch source := scenario.GetSource().(type) {
	case *pb.Scenario_Sample:
		request.Source = &pb.NextFightRequest_Sample{Sample: source.Sample}
	case *pb.Scenario_File:
		request.Source = &pb.NextFightRequest_File{File: source.File}
	}
	reply, err := t.Raw.NextFight(ctx, request)
	if receipt := reply.GetReceipt(); receipt != nil {
		t.remember(Head{receipt.Seq, hex.EncodeToString(receipt.Hash)})
	}
	return reply, err
}

// Chapters gives the whole log, as runs of records that each belong to one chapter.
func (t *Table) Chapters(ctx context.Context) ([]*pb.ChapterSpan, error) {
	reply, err := t.Raw.ListChapters(ctx, &pb.ListChaptersRequest{TableId: t.ID})
	return reply.GetSpans(), err
}

// ExportChapter is [Table.Export] for the chapter with that number.
func (t *Table) ExportChapter(ctx context.Context, format pb.ExportFormat, chapter uint32) ([]byte, error) {
	return t.export(ctx, &pb.ExportRequest{TableId: t.ID, Format: format, Chapter: &chapter})
}

// Party gives some figures, or with nil the party, as a scenario: just after a record, or with nil now.
func (t *Table) Party(ctx context.Context, figures []string, seq *uint32) (*pb.GetPartyResponse, error) {
	return t.Raw.GetParty(ctx, &pb.GetPartyRequest{TableId: t.ID, Figures: figureList(figures), Seq: seq})
}

func figureList(ids []string) *pb.FigureList {
	if ids == nil {
		return nil
	}
	return &pb.FigureList{Ids: ids}
}
