package fraylog

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/url"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"

	pb "fraylog.example/fraylog/fraylogv1"
)

const (
	firstPause     = 50 * time.Millisecond
	longestPause   = 3 * time.Second
	largestMessage = 129 << 20
	longestTableID = 100
)

// A lost reply to one of these cannot be asked for again without doing the thing twice.
var notRepeatable = map[string]bool{
	pb.TableService_Fork_FullMethodName:         true,
	pb.TableService_CreateInvite_FullMethodName: true,
	pb.HostService_OpenTable_FullMethodName:     true,
	pb.HostService_ImportTable_FullMethodName:   true,
	pb.HostService_RecoverTable_FullMethodName:  true,
	pb.HostService_DeleteTable_FullMethodName:   true,

	pb.HostService_RemoveNotification_FullMethodName: true,
}

// An Option changes how [Join] or [NewHost] connects.
type Option func(*connection)

// WithServer connects to this host:port in place of the link's.
func WithServer(address string) Option {
	return func(c *connection) { c.address = address }
}

// WithPatience sets how long a call, or a watch that has never connected, keeps trying.
// The default is 30 seconds.
func WithPatience(patience time.Duration) Option {
	return func(c *connection) { c.patience = patience }
}

// WithDialOptions adds to gRPC's own options: transport credentials, for example.
func WithDialOptions(options ...grpc.DialOption) Option {
	return func(c *connection) { c.dialOptions = append(c.dialOptions, options...) }
}

// connection is one server, with a token or key, and the rules for trying again.
type connection struct {
	channel     *grpc.ClientConn
	address     string
	patience    time.Duration
	dialOptions []grpc.DialOption
}

func connect(address string, sent headers, tls bool, options []Option) (*connection, error) {
	security := insecure.NewCredentials()
	if tls {
		security = credentials.NewTLS(nil)
	}
	c := &connection{address: address, patience: 30 * time.Second}
	c.dialOptions = []grpc.DialOption{
		grpc.WithTransportCredentials(security),
		grpc.WithPerRPCCredentials(sent),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 20 * time.Second, Timeout: 10 * time.Second}),
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: firstPause, Multiplier: 2, Jitter: 0.2, MaxDelay: longestPause},
			MinConnectTimeout: 20 * time.Second,
		}),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(largestMessage)),
		grpc.WithDisableServiceConfig(),
		grpc.WithUnaryInterceptor(c.intercept),
	}
	for _, option := range options {
		option(c)
	}
	if isThisMachine(c.address) {
		c.dialOptions = append(c.dialOptions, grpc.WithNoProxy())
	}
	// The scheme is spelled out so that a link cannot choose another, such as a Unix socket.
	var err error
	c.channel, err = grpc.NewClient("dns:///"+c.address, c.dialOptions...)
	return c, err
}

// isThisMachine says whether an address can only mean this machine, which no proxy could reach for it.
func isThisMachine(address string) bool {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		host = address
	}
	if ip := net.ParseIP(host); ip != nil {
		return ip.IsLoopback() || ip.IsUnspecified()
	}
	return strings.HasSuffix("."+strings.ToLower(strings.TrimSuffix(host, ".")), ".localhost")
}

func (c *connection) intercept(
	ctx context.Context, method string, request, reply any,
	channel *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption,
) error {
	return c.retry(ctx, !notRepeatable[method], func() error {
		return invoke(ctx, method, request, reply, channel, options...)
	})
}

func (c *connection) retry(ctx context.Context, repeatable bool, send func() error) error {
	began := time.Now()
	for tries := 0; ; tries++ {
		cause := send()
		if cause == nil {
			return nil
		}
		passing, err := c.explain(ctx, cause)
		if !passing || !repeatable && !errors.Is(err, TryAgain) || time.Since(began) >= c.patience {
			return err
		}
		backOff(ctx, tries)
	}
}

// download joins the pieces of a file.
func download[Piece any](
	ctx context.Context, c *connection,
	open func() (grpc.ServerStreamingClient[Piece], error), dataOf func(*Piece) []byte,
) ([]byte, error) {
	var file []byte
	err := c.retry(ctx, true, func() error {
		stream, err := open()
		for file = nil; err == nil; {
			var piece *Piece
			if piece, err = stream.Recv(); err == io.EOF {
				return nil
			}
			file = append(file, dataOf(piece)...)
		}
		file = nil
		return err
	})
	return file, err
}

func (c *connection) explain(ctx context.Context, cause error) (passing bool, err error) {
	if ctx.Err() != nil {
		return false, ctx.Err()
	}
	passing, err = explain(cause)
	return passing && c.channel.GetState() != connectivity.Shutdown, err
}

// backOff waits longer after each failed try. The jitter spreads out a restarted server's clients.
func backOff(ctx context.Context, tries int) {
	half := min(firstPause<<min(tries, 10), longestPause) / 2
	select {
	case <-time.After(half + rand.N(half)):
	case <-ctx.Done():
	}
}

// headers go with every call.
type headers map[string]string

func bearerHeaders(secret string) headers {
	return headers{"authorization": "Bearer " + strings.TrimSpace(secret), "fraylog-features": strings.Join(features, ",")}
}

// seatHeaders also name the table, for proxies to route by. A real id is unchanged, and a mistyped
// one still fits in a header.
func seatHeaders(invite InviteLink) headers {
	sent, id := bearerHeaders(invite.Token), url.PathEscape(invite.TableID)
	sent["fraylog-table"] = id[:min(len(id), longestTableID)]
	return sent
}

func (h headers) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return h, nil
}

func (headers) RequireTransportSecurity() bool { return false }
