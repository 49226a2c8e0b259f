package fraylog

import (
	"fmt"
	"slices"

	pb "fraylog.example/fraylog/fraylogv1"
)

// features are what this SDK understands beyond the first release's protocol.
var features = []string{"archive-editions", "archive-changes", "archive-records-2", "archive-images", "maps", "hidden", "chapters"}

// checkFeatures refuses a table that needs a feature which this SDK lacks.
func checkFeatures(info *pb.TableInfo) error {
	for _, name := range info.GetFeatures() {
		if !slices.Contains(features, name) {
			message := fmt.Sprintf("This table needs the feature %q, which this client lacks: upgrade it.", name)
			return &RefusalError{Reason: TooNew, Message: message}
		}
	}
	return nil
}
