package payouttest_test

import (
	"flag"
	"log"
	"testing"
)

// These tests mostly wait for clocks, so more of them run at once than there may be cores.
func TestMain(m *testing.M) {
	if err := flag.Set("test.parallel", "6"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}
