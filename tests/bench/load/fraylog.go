package main

import (
	"context"
	"log"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/metadata"
)

const (
	service     = "/fraylog.v1.TableService/"
	windowBytes = 1 << 20
	// The first byte of a WatchResponse or PlayResponse says which of its fields comes first.
	tableTag   = 1<<3 | 2
	updateTag  = 2<<3 | 2
	receiptTag = 3<<3 | 2
)

// A glimpse is all that is kept of a message: enough to count it, or to show a refusal.
type glimpse struct {
	size  int
	start [200]byte
}

// passThrough sends bytes as they are, and decodes nothing.
type passThrough struct{}

func (passThrough) Name() string { return "proto" }

func (passThrough) Marshal(message any) (mem.BufferSlice, error) {
	return mem.BufferSlice{mem.SliceBuffer(message.([]byte))}, nil
}

func (passThrough) Unmarshal(data mem.BufferSlice, into any) error {
	seen := into.(*glimpse)
	seen.size = data.Len()
	data.CopyTo(seen.start[:])
	return nil
}

func joinPlay(s seat, arrivals chan<- arrival) sender {
	ctx, channel := dial(s)
	stream := follow(ctx, channel, "Play", s.Hello[0], arrivals)
	return func(data []byte) bool {
		must(stream.SendMsg(data))
		return true
	}
}

func joinWatch(s seat, arrivals chan<- arrival) sender {
	ctx, channel := dial(s)
	must(follow(ctx, channel, "Watch", s.Hello[0], arrivals).CloseSend())
	var reply glimpse
	return func(data []byte) bool {
		go func() {
			must(channel.Invoke(ctx, service+"Submit", data, &reply))
			arrivals <- receipt
		}()
		return true
	}
}

func dial(s seat) (context.Context, *grpc.ClientConn) {
	channel, err := grpc.NewClient(
		"passthrough:///"+s.Address,
		grpc.WithNoProxy(),
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithStaticStreamWindowSize(windowBytes),
		grpc.WithStaticConnWindowSize(windowBytes),
		grpc.WithDefaultCallOptions(grpc.ForceCodecV2(passThrough{})),
	)
	must(err)
	ctx := metadata.AppendToOutgoingContext(context.Background(), "authorization", "Bearer "+s.Token)
	return ctx, channel
}

// follow returns once the table and its latest record have come, and passes on the rest.
func follow(
	ctx context.Context, channel *grpc.ClientConn, method string, hello []byte, arrivals chan<- arrival,
) grpc.ClientStream {
	both := &grpc.StreamDesc{ServerStreams: true, ClientStreams: true}
	stream, err := channel.NewStream(ctx, both, service+method)
	must(err)
	must(stream.SendMsg(hello))
	var seen glimpse
	for _, wanted := range []byte{tableTag, updateTag} {
		must(stream.RecvMsg(&seen))
		if seen.start[0] != wanted {
			log.Fatalf("unexpected at the start of %s: %q", method, seen.start)
		}
	}
	go func() {
		for {
			must(stream.RecvMsg(&seen))
			switch seen.start[0] {
			case updateTag:
				arrivals <- arrival(seen.size)
			case receiptTag:
				// A receipt is short enough for one byte to give its length. An update may follow it.
				arrivals <- receipt
				if rest := seen.size - 2 - int(seen.start[1]); rest > 0 {
					arrivals <- arrival(rest)
				}
			default:
				log.Fatalf("refused: %q", seen.start[:min(seen.size, len(seen.start))])
			}
		}
	}()
	return stream
}
