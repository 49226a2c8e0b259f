package fraylog

import (
	"maps"

	pb "fraylog.example/fraylog/fraylogv1"
)

// Args are a command's arguments, by name.
type Args = map[string]*pb.Value

// WithArgs gives a copy of a command with more blanks filled in.
func WithArgs(command *pb.Command, args Args) *pb.Command {
	all := Args{}
	maps.Copy(all, command.GetArgs())
	maps.Copy(all, args)
	return &pb.Command{DecisionId: command.GetDecisionId(), Kind: command.GetKind(), Args: all}
}

// Int is a whole number.
func Int(number int32) *pb.Value { return &pb.Value{Kind: &pb.Value_Integer{Integer: number}} }

// Text is a name, a figure's id or free text.
func Text(text string) *pb.Value { return &pb.Value{Kind: &pb.Value_Text{Text: text}} }

// Flag is yes or no.
func Flag(flag bool) *pb.Value { return &pb.Value{Kind: &pb.Value_Flag{Flag: flag}} }

// Cell is a place on the map.
func Cell(x, y int32) *pb.Value { return &pb.Value{Kind: &pb.Value_Cell{Cell: &pb.Cell{X: x, Y: y}}} }

// List is a path of cells, faces of dice, or names.
func List(values ...*pb.Value) *pb.Value {
	return &pb.Value{Kind: &pb.Value_List{List: &pb.ValueList{Values: values}}}
}
