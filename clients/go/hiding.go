package fraylog

import pb "fraylog.example/fraylog/fraylogv1"

// hidBefore says whether the log hid anything just before a record, if the checker can tell.
func (c *Checker) hidBefore(seq uint32) optional[bool] {
	if seq > 0 && int64(seq) <= c.known.plain {
		return optional[bool]{false, true}
	}
	return c.hides
}

// mayHide lets a log that hid nothing start to only with the first record of a chapter.
func (c *Checker) mayHide(update *pb.Update) bool {
	if c.asSide && c.known.hides.value {
		return true
	}
	goesOn := c.hidBefore(update.Seq).or(c.known.hides.or(true))
	return int64(update.Seq) >= c.known.plain && (goesOn || shownHeading(update).begins.isSet)
}

// startsSecrets says whether a record anchors its log's first secret chain. With nothing known of
// the records before, it may instead follow a chain that it uses up.
func (b *body) startsSecrets(hid optional[bool]) bool {
	if *b.Seq == 0 {
		return len(b.events) > 0 && b.events[0].Format >= 2
	}
	follows := hid.or(b.secret.link != nil && b.secret.link.left == 0)
	return b.begins().isSet && b.Salt != nil && b.secret.anchor != nil && !follows
}
