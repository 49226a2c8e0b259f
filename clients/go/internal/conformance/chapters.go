package main

import (
	"bytes"

	"fraylog.example/fraylog"
	pb "fraylog.example/fraylog/fraylogv1"
)

// moveOn brings in a scenario twice under one id, and reports the table's chapters.
func moveOn(table *fraylog.Table, r request) object {
	scenario := fraylog.ScenarioFile("next.toml", []byte(r.Scenario))
	first := must(table.NextFight(ctx, scenario, fraylog.Next{ID: r.ID}))
	second := must(table.NextFight(ctx, scenario, fraylog.Next{ID: r.ID}))
	var titles []string
	for _, span := range must(table.Chapters(ctx)) {
		titles = append(titles, span.Chapter.Title)
	}
	lines := must(table.ExportChapter(ctx, pb.ExportFormat_EXPORT_FORMAT_JSONL, first.Chapter.Number))
	return object{
		"kept": first.Kept, "repeated": second.Receipt.Repeated, "titles": titles,
		"party": must(table.Party(ctx, nil, nil)).Ids, "lines": bytes.Count(lines, []byte("\n")),
	}
}

// plan leaves the first plan on offer, and takes it back.
func plan(table *fraylog.Table, figure string) object {
	stored := must(table.SetPlan(ctx, must(table.PlanOffers(ctx, figure, "")).Plans[0], ""))
	left := len(must(table.Plans(ctx)))
	must(table.SetPlan(ctx, &pb.Plan{Figure: figure}, ""))
	return object{"text": stored.Text, "left": left, "cleared": len(must(table.Plans(ctx)))}
}
