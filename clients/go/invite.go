package fraylog

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

const defaultPort = "8470"

var visibleASCII = regexp.MustCompile(`^[!-~]+$`)

// InviteLink is what an invite link holds.
type InviteLink struct {
	TableID string
	Token   string
	GRPC    string // The server's address, as host:port.
	TLS     bool
}

// ParseInvite reads an invite link. An error never repeats the link, which may hold a token.
func ParseInvite(link string) (InviteLink, error) {
	web, err := url.Parse(strings.TrimSpace(strings.TrimPrefix(link, "\ufeff")))
	if err != nil || (web.Scheme != "http" && web.Scheme != "https") || web.Hostname() == "" {
		return InviteLink{}, fmt.Errorf("%w: it must start with http:// or https://", ErrInvite)
	}
	// A malformed pair is skipped, which matters only if it is one of those read below.
	fields, _ := url.ParseQuery(web.EscapedFragment())
	table, token := fields.Get("table"), fields.Get("token")
	if table == "" || !visibleASCII.MatchString(token) {
		return InviteLink{}, fmt.Errorf("%w: it lacks its table or token", ErrInvite)
	}
	address := cmp.Or(fields.Get("grpc"), defaultPort)
	if !strings.Contains(address, ":") {
		address = net.JoinHostPort(strings.ToLower(web.Hostname()), address)
	}
	host, port, _ := net.SplitHostPort(address)
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 || host == "" {
		return InviteLink{}, fmt.Errorf("%w: its grpc must be a port, or host:port", ErrInvite)
	}
	return InviteLink{table, token, address, web.Scheme == "https"}, nil
}
