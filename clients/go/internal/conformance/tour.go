package main

import (
	"context"
	"encoding/hex"
	"errors"
	"slices"

	"fraylog.example/fraylog"
	pb "fraylog.example/fraylog/fraylogv1"
)

// tour calls every method of the SDK once, and reports what came back.
func tour(table *fraylog.Table, r request) object {
	host := must(fraylog.NewHost(r.GRPC, r.Key))
	defer host.Close()
	listed := func(id string) *pb.TableSummary {
		tables := must(host.Tables(ctx))
		if at := slices.IndexFunc(tables, func(t *pb.TableSummary) bool { return t.TableId == id }); at >= 0 {
			return tables[at]
		}
		return nil
	}
	archive := must(table.Export(ctx, pb.ExportFormat_EXPORT_FORMAT_FRAY, nil))
	state := must(table.State(ctx, nil))
	imported := must(host.ImportTable(ctx, archive, &r.Seq))
	invites := must(table.Fork(ctx, &r.Seq)).Invites
	fork := must(fraylog.Join(invites[slices.IndexFunc(invites, func(i *pb.Invite) bool { return i.Seat == "gm" })].Link))
	note := &pb.Command{Kind: "note", Args: fraylog.Args{"text": fraylog.Text("Look")}}
	note = must(fork.Fill(ctx, note, func(blank *pb.Blank) *pb.Value {
		if blank.Name == "on" {
			return fraylog.Int(int32(r.Seq))
		}
		return blank.Options[0].Value
	}))
	must(fork.Submit(ctx, note, fraylog.Submission{}))
	scenario := fraylog.ScenarioFile("mine.toml", []byte(r.Scenario))
	opened := must(host.OpenTable(ctx, &pb.OpenTableRequest{Scenario: scenario, Seed: new(uint32(1))}))
	gm := must(fraylog.Join(must(host.RecoverTable(ctx, opened.TableId)).Link))
	guest := must(fraylog.Join(must(gm.CreateInvite(ctx, "spectator", false)).Link))

	var names []string
	for _, each := range must(host.RuleSets(ctx)) {
		names = append(names, each.Name)
	}
	report := object{
		"rule_sets": names,
		"title":     must(host.CheckScenario(ctx, fraylog.Sample("duel"))).Title,
		"state":     state.State,
		"imported":  must(must(fraylog.Join(imported.Invites[0].Link)).State(ctx, new(r.Seq+1))).Update.Kind,
		"listed":    listed(imported.TableId).Title,
		"notes":     len(must(fork.Explain(ctx, r.Seq)).Notes),
		"differs":   must(table.WhatIf(ctx, r.Seq)).Steps[0].Differs,
		"practice":  must(guest.Info(ctx)).Practice,
		"offers":    offersOnDemand(must(fraylog.Join(r.Crowded))),
	}
	if verified := must(table.Verify(ctx, hex.EncodeToString(state.Update.Hash))); verified.Ok {
		report["verified"] = verified.State
	}
	report["adopted_at"] = must(table.Adopt(ctx, r.Seq, "Once more")).FirstSeq
	report["viewer"] = must(must(fraylog.Join(must(guest.ViewingLink(ctx)))).Info(ctx)).Role
	report["against"], report["further"] = aimAndPass(must(fraylog.Join(r.Crowded)))
	succeed(gm.RevokeInvites(ctx, "spectator"))
	_, err := guest.Info(ctx)
	report["revoked"], _ = errors.AsType[fraylog.Reason](err)
	must(host.SetNotification(ctx, opened.TableId, "gm", "json://"+r.GRPC))
	address := must(host.Notifications(ctx, opened.TableId)).Notifications[0]
	report["notified"] = []any{address.Seat, address.Service, must(host.RemoveNotification(ctx, opened.TableId, "gm"))}
	succeed(host.DeleteTable(ctx, opened.TableId))
	report["deleted"] = listed(opened.TableId) == nil
	return report
}

// prepare makes the calls by which a GM gets a map and its picture to a table.
func prepare(r request) object {
	host := must(fraylog.NewHost(r.GRPC, r.Key))
	defer host.Close()
	data := must(hex.DecodeString(r.Image))
	checked := must(host.CheckImage(ctx, "crypt.png", data))
	scenario := fraylog.ScenarioFile("crypt.toml", []byte(r.Scenario))
	scenario.Images = []*pb.ImageFile{{Name: "crypt.png", Data: data}}
	invites := must(host.OpenTable(ctx, &pb.OpenTableRequest{Scenario: scenario})).Invites
	return object{
		"image": []any{checked.MediaType, checked.Width, checked.Height},
		"map":   must(host.ImportMap(ctx, "llcf", "room.uvtt", []byte(r.Map))).MapJson,
		"link":  invites[slices.IndexFunc(invites, func(i *pb.Invite) bool { return i.Seat == "red" })].Link,
	}
}

// aimAndPass reports what is on offer against one figure, and then passes for two together.
func aimAndPass(table *fraylog.Table) (labels []string, further uint32) {
	defer table.Close()
	open := must(table.State(ctx, nil)).Update.View.Decisions
	for _, each := range must(table.OffersAgainst(ctx, open[0].Id, "bram")) {
		labels = append(labels, each.Offer.Label)
	}
	rest := []*pb.Command{open[1].DefaultCommand}
	return labels, must(table.SubmitTogether(ctx, open[0].DefaultCommand, rest, fraylog.Submission{})).FurtherStored
}

// offersOnDemand reports each open decision's offers, and whether the watch left them out.
func offersOnDemand(table *fraylog.Table) (decisions []object) {
	defer table.Close()
	for update, err := range table.Updates(ctx, fraylog.Watch{Latest: true, OffersOnDemand: true}) {
		for _, decision := range must(update, err).View.Decisions {
			var labels []string
			for _, offer := range must(table.Offers(ctx, decision)) {
				labels = append(labels, offer.Label)
			}
			decisions = append(decisions, object{"omitted": decision.OffersOmitted, "labels": labels})
		}
		break
	}
	return decisions
}

// omittedFromBots reports which decisions lack offers in the first view of each way to run a bot.
func omittedFromBots(table *fraylog.Table) object {
	var omitted []bool
	seen := errors.New("the first view has been seen")
	look := func(_ *pb.Decision, view *pb.View) (*pb.Command, error) {
		omitted = nil
		for _, decision := range view.Decisions {
			omitted = append(omitted, decision.OffersOmitted)
		}
		return nil, seen
	}
	reported := func(_ fraylog.Update, err error) []bool {
		if !errors.Is(err, seen) {
			panic(err)
		}
		return omitted
	}
	return object{
		"usual":     reported(table.RunBot(ctx, look)),
		"on_demand": reported(table.RunBotWith(ctx, fraylog.Bot{OffersOnDemand: true}, look)),
	}
}

// play pins a note over the two-way stream, and reports the record that holds it.
func play(table *fraylog.Table) uint32 {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream := must(table.Raw.Play(ctx))
	note := &pb.Command{Kind: "note", Args: fraylog.Args{
		"on": fraylog.Int(0), "text": fraylog.Text("Look"), "objection": fraylog.Flag(true),
	}}
	succeed(stream.Send(&pb.PlayRequest{Message: &pb.PlayRequest_Watch{Watch: &pb.WatchRequest{TableId: table.ID}}}))
	submit := &pb.SubmitRequest{TableId: table.ID, CommandId: "played", Command: note}
	succeed(stream.Send(&pb.PlayRequest{Message: &pb.PlayRequest_Submit{Submit: submit}}))
	for {
		if receipt := must(stream.Recv()).GetReceipt(); receipt != nil {
			return receipt.Seq
		}
	}
}
