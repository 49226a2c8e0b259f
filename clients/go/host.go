package fraylog

import (
	"context"

	pb "fraylog.example/fraylog/fraylogv1"
)

// Host opens and manages a server's tables. It is safe for concurrent use.
type Host struct {
	client     pb.HostServiceClient
	connection *connection
}

// NewHost takes a server's gRPC address, as host:port, and its host key. Only RuleSets needs no
// key. For TLS, pass transport credentials through [WithDialOptions].
func NewHost(address, key string, options ...Option) (*Host, error) {
	c, err := connect(address, bearerHeaders(key), false, options)
	if err != nil {
		return nil, err
	}
	return &Host{pb.NewHostServiceClient(c.channel), c}, nil
}

// Close ends the connection.
func (h *Host) Close() error { return h.connection.channel.Close() }

// Sample is a ready-made scenario.
func Sample(name string) *pb.Scenario {
	return &pb.Scenario{Source: &pb.Scenario_Sample{Sample: name}}
}

// ScenarioFile is a scenario in TOML. Its name is used in messages. Add to its Images the files of
// any picture and portraits that it names.
func ScenarioFile(name string, data []byte) *pb.Scenario {
	return &pb.Scenario{Source: &pb.Scenario_File{File: data}, FileName: name}
}

// RuleSets gives the rule books, the samples, and what a form needs to build a scenario.
func (h *Host) RuleSets(ctx context.Context) ([]*pb.RuleSet, error) {
	reply, err := h.client.ListRuleSets(ctx, &pb.ListRuleSetsRequest{})
	return reply.GetRuleSets(), err
}

// BrokenRuleSets gives a sentence for each rule set that is installed on the server but cannot be used.
func (h *Host) BrokenRuleSets(ctx context.Context) ([]string, error) {
	reply, err := h.client.ListRuleSets(ctx, &pb.ListRuleSetsRequest{})
	return reply.GetBroken(), err
}

// CheckScenario reads a scenario and draws it, without opening a table.
func (h *Host) CheckScenario(ctx context.Context, scenario *pb.Scenario) (*pb.CheckScenarioResponse, error) {
	return h.client.CheckScenario(ctx, &pb.CheckScenarioRequest{Scenario: scenario})
}

// ReadFigures reads stat blocks, as a GM would paste them, into a scenario's figures.
func (h *Host) ReadFigures(ctx context.Context, rules, text string) (*pb.ReadFiguresResponse, error) {
	return h.client.ReadFigures(ctx, &pb.ReadFiguresRequest{Rules: rules, Text: text})
}

// CheckImage gives the type and size of a file that can be a picture or a portrait. Any other is refused.
func (h *Host) CheckImage(ctx context.Context, name string, data []byte) (*pb.CheckImageResponse, error) {
	return h.client.CheckImage(ctx, &pb.CheckImageRequest{Data: data, FileName: name})
}

// ImportMap reads a Universal VTT file into a scenario's map, on the grid of that rule set.
func (h *Host) ImportMap(ctx context.Context, rules, name string, data []byte) (*pb.ImportMapResponse, error) {
	return h.client.ImportMap(ctx, &pb.ImportMapRequest{Rules: rules, File: data, FileName: name})
}

// OpenTable opens a table, and gives an invite for each seat.
func (h *Host) OpenTable(ctx context.Context, request *pb.OpenTableRequest) (*pb.OpenedTable, error) {
	reply, err := h.client.OpenTable(ctx, request)
	return reply.GetOpened(), err
}

// ImportTable opens a table from a .fray file or a replay page, up to a record or with nil whole.
func (h *Host) ImportTable(ctx context.Context, archive []byte, atSeq *uint32) (*pb.OpenedTable, error) {
	reply, err := h.client.ImportTable(ctx, &pb.ImportTableRequest{Archive: archive, AtSeq: atSeq})
	return reply.GetOpened(), err
}

// Tables gives the stored tables, newest first.
func (h *Host) Tables(ctx context.Context) ([]*pb.TableSummary, error) {
	reply, err := h.client.ListTables(ctx, &pb.ListTablesRequest{})
	return reply.GetTables(), err
}

// RecoverTable makes another GM's link for a table.
func (h *Host) RecoverTable(ctx context.Context, tableID string) (*pb.Invite, error) {
	reply, err := h.client.RecoverTable(ctx, &pb.RecoverTableRequest{TableId: tableID})
	return reply.GetInvite(), err
}

// DeleteTable deletes a table and its log for good.
func (h *Host) DeleteTable(ctx context.Context, tableID string) error {
	_, err := h.client.DeleteTable(ctx, &pb.DeleteTableRequest{TableId: tableID})
	return err
}

// SetNotification sends a table's news to an Apprise address, in place of any earlier one. The
// messages hold what that seat may know, or with "" what a spectator may.
func (h *Host) SetNotification(ctx context.Context, tableID, seat, url string) (*pb.NotificationStatus, error) {
	reply, err := h.client.SetNotification(ctx, &pb.SetNotificationRequest{TableId: tableID, Seat: seat, Url: url})
	return reply.GetNotification(), err
}

// RemoveNotification removes a seat's address, or with "" the table's own, and says if there was one.
func (h *Host) RemoveNotification(ctx context.Context, tableID, seat string) (bool, error) {
	reply, err := h.client.RemoveNotification(ctx, &pb.RemoveNotificationRequest{TableId: tableID, Seat: seat})
	return reply.GetRemoved(), err
}

// Notifications says how each of a table's addresses is doing. It never gives the addresses.
func (h *Host) Notifications(ctx context.Context, tableID string) (*pb.ListNotificationsResponse, error) {
	return h.client.ListNotifications(ctx, &pb.ListNotificationsRequest{TableId: tableID})
}
