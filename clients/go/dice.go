package fraylog

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
)

const (
	algorithm = "sha256-chain/hmac-sha256/1"
	words     = uint64(1) << 32
)

// Faces gives the faces that a link gives to dice with these sides, in order.
// It panics if a die has no sides.
func Faces(link []byte, sides []uint32) []uint32 {
	faces := make([]uint32, 0, len(sides))
	for counter := uint32(0); len(faces) < len(sides); counter++ {
		mac := hmac.New(sha256.New, link)
		mac.Write(binary.BigEndian.AppendUint32(nil, counter))
		word, each := binary.BigEndian.Uint32(mac.Sum(nil)), sides[len(faces)]
		// Words past the last whole multiple of the sides would favor the low faces.
		if uint64(word) < words-words%uint64(each) {
			faces = append(faces, word%each+1)
		}
	}
	return faces
}
