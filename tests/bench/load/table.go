package main

import (
	"log"
	"time"
)

const patience = time.Minute

// A seat is one client on a connection of its own. Hello is what it sends to join.
type seat struct {
	Address string
	Token   string
	Hello   [][]byte
}

// A command is ready for the wire. Seat is the index of the client that sends it.
type command struct {
	Seat int
	Data []byte
}

// An arrival is an update of that many bytes, or else a receipt.
type arrival int

const receipt arrival = 0

// A sender sends a command, and says whether a receipt will follow.
type sender func(data []byte) bool

type table struct {
	Seats    []seat
	Commands []command

	senders  []sender
	arrivals chan arrival
	watchdog *time.Timer
}

func (t *table) join(connect func(seat, chan<- arrival) sender) {
	t.arrivals = make(chan arrival, len(t.Seats)+1)
	t.watchdog = time.AfterFunc(patience, func() { log.Fatal("the server has stopped answering") })
	for _, s := range t.Seats {
		t.senders = append(t.senders, connect(s, t.arrivals))
	}
	t.watchdog.Stop()
}

// play gives the time until every client held the result, and the size of that result.
func (t *table) play(c command) (latency time.Duration, size int) {
	t.watchdog.Reset(patience)
	defer t.watchdog.Stop()
	started := time.Now()
	awaitsReceipt := t.senders[c.Seat](c.Data)
	for missing := len(t.Seats); missing > 0 || awaitsReceipt; {
		if next := <-t.arrivals; next == receipt {
			awaitsReceipt = false
		} else {
			missing--
			latency, size = time.Since(started), int(next)
		}
	}
	return latency, size
}
