// Command conformance puts this SDK through the shared suite. See tests/conformance/README.md.
package main

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"os"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"fraylog.example/fraylog"
	pb "fraylog.example/fraylog/fraylogv1"
)

type object = map[string]any

type request struct {
	Op, Link, ID, GRPC, Key, Scenario, Crowded, Image, Map, Figure string

	Remember           bool
	Seq                uint32
	Sides              []uint32
	Earlier, Records   []record
	AsSide             string `json:"as_side"`
	Expect, Remembered *fraylog.Head
	From               any
	Until              *uint32
	Command, Table     json.RawMessage
	PatienceMs         int `json:"patience_ms"`
}

type record struct {
	Seq          uint32
	Body, Hash   string
	PreviousHash string `json:"previous_hash"`
	Shown        []uint32
	Told         json.RawMessage
}

var ctx = context.Background()

func main() {
	for input := json.NewDecoder(os.Stdin); ; {
		var r request
		err := input.Decode(&r)
		if err == io.EOF {
			return
		}
		succeed(err)
		if result, err := perform(r); err != nil {
			say(object{"error": describe(err)})
		} else {
			say(object{"ok": result})
		}
	}
}

func perform(r request) (any, error) {
	switch r.Op {
	case "faces":
		return fraylog.Faces(must(hex.DecodeString(r.Link)), r.Sides), nil
	case "invite":
		link, err := fraylog.ParseInvite(r.Link)
		return object{"table": link.TableID, "token": link.Token, "grpc": link.GRPC, "tls": link.TLS}, err
	case "check":
		return check(r)
	case "prepare":
		return prepare(r), nil
	}
	var options []fraylog.Option
	if r.PatienceMs > 0 {
		options = append(options, fraylog.WithPatience(time.Duration(r.PatienceMs)*time.Millisecond))
	}
	table := must(fraylog.Join(r.Link, options...))
	if r.Op == "watch" {
		// The table stays open, so that only leaving the loop can have ended the stream.
		return nil, watch(table, r)
	}
	defer table.Close()
	switch r.Op {
	case "submit":
		receipt, err := submit(table, r)
		hash := hex.EncodeToString(receipt.GetHash())
		return object{"seq": receipt.GetSeq(), "hash": hash, "repeated": receipt.GetRepeated()}, err
	case "bot":
		last, err := table.RunBot(ctx, func(decision *pb.Decision, _ *pb.View) (*pb.Command, error) {
			return table.Suggest(ctx, decision.Id)
		})
		if err != nil {
			return nil, err
		}
		return last.Head(), nil
	case "state":
		reply, err := table.StateAsSide(ctx, &r.Seq, r.AsSide)
		return object{"sealed": reply.GetUpdate().GetSealed() != nil}, err
	case "opened":
		return opened(table)
	case "image":
		file, err := table.Image(ctx, r.Image, nil)
		return hex.EncodeToString(file), err
	case "move_on":
		return moveOn(table, r), nil
	case "plan":
		return plan(table, r.Figure), nil
	case "tour":
		return tour(table, r), nil
	case "play":
		return play(table), nil
	case "omitted":
		return omittedFromBots(table), nil
	}
	panic("unknown operation " + r.Op)
}

func check(r request) (any, error) {
	var shown fraylog.Shown
	if err := checkAll(shown.Checker(), r.Earlier); err != nil {
		return nil, err
	}
	checker := shown.Checker()
	if r.Expect != nil {
		succeed(checker.Expect(*r.Expect))
	}
	if r.Table != nil {
		var info pb.TableInfo
		succeed(protojson.Unmarshal(r.Table, &info))
		checker.Meet(&info)
	}
	err := checkAll(checker, r.Records)
	head, _ := checker.Head()
	return head, err
}

func checkAll(checker *fraylog.Checker, records []record) error {
	for _, record := range records {
		update := &pb.Update{
			Seq:          record.Seq,
			Body:         must(hex.DecodeString(record.Body)),
			PreviousHash: must(hex.DecodeString(record.PreviousHash)),
			Hash:         must(hex.DecodeString(record.Hash)),
		}
		if record.Shown != nil {
			update.Lines = []*pb.Line{{Roll: &pb.Roll{Faces: record.Shown}}}
		}
		if record.Told != nil {
			var told pb.Update
			succeed(protojson.Unmarshal(record.Told, &told))
			proto.Merge(update, &told)
		}
		if err := checker.Check(update); err != nil {
			return err
		}
	}
	return nil
}

func opened(table *fraylog.Table) (object, error) {
	records, err := table.Opened(ctx)
	figures := []object{}
	if len(records) > 0 {
		for _, f := range must(fraylog.OpeningFigures(records[0].Update)) {
			figures = append(figures, object{"id": f.ID, "name": f.Name, "side": f.Side, "at": []int32{f.At.X, f.At.Y}, "hidden": f.Hidden})
		}
	}
	return object{"records": len(records), "figures": figures}, err
}

func submit(table *fraylog.Table, r request) (*pb.SubmitResponse, error) {
	var command pb.Command
	succeed(protojson.Unmarshal(r.Command, &command))
	return table.Submit(ctx, &command, fraylog.Submission{ID: r.ID})
}

func watch(table *fraylog.Table, r request) error {
	if r.Command != nil {
		must(submit(table, r))
	}
	from, _ := r.From.(float64)
	wanted := fraylog.Watch{From: uint32(from), Latest: r.From == "latest", Remembered: r.Remembered, AsSide: r.AsSide, Remember: r.Remember}
	var hide []string
	wanted.OnConnect = func(info *pb.TableInfo) { hide = append([]string{}, info.Hide...) }
	for update, err := range table.Updates(ctx, wanted) {
		if err != nil {
			return err
		}
		lines := []string{}
		for _, line := range update.Lines {
			lines = append(lines, line.Text)
		}
		told := object{"seq": update.Seq, "hash": update.Head().Hash, "caught_up": update.CaughtUp, "lines": lines}
		if update.Failed {
			told["failed"] = true
		}
		if update.Sealed != nil {
			told["unchecked"] = append([]int{}, update.UncheckedLines()...)
		}
		if update.Chapter != nil {
			told["hide"] = hide
		}
		say(object{"update": told})
		if r.Until != nil && update.Seq == *r.Until || r.Until == nil && update.CaughtUp && update.View.Result != nil {
			break
		}
	}
	return nil
}

func describe(err error) object {
	if refusal, ok := errors.AsType[*fraylog.RefusalError](err); ok {
		return object{"type": "refusal", "reason": refusal.Reason, "rule": refusal.Rule}
	}
	for kind, name := range map[error]string{
		fraylog.ErrInvite: "invite", fraylog.ErrConnection: "connection", fraylog.ErrHistory: "history",
		fraylog.ErrImage: "image",
	} {
		if errors.Is(err, kind) {
			return object{"type": name}
		}
	}
	if failed, ok := errors.AsType[*fraylog.CheckError](err); ok {
		kinds := map[error]string{fraylog.ErrChain: "chain", fraylog.ErrDice: "dice", fraylog.ErrStory: "story", fraylog.ErrUnreadable: "unreadable"}
		return object{"type": "check", "kind": kinds[failed.Kind], "seq": failed.Seq}
	}
	panic(err)
}

func say(line object) { succeed(json.NewEncoder(os.Stdout).Encode(line)) }

func succeed(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	succeed(err)
	return value
}
