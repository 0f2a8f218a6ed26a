package e2e_test

import (
	"flag"
	"log"
	"testing"
)

// Many of these tests wait for clocks, so more of them run at once than there may be cores.
func TestMain(m *testing.M) {
	if err := flag.Set("test.parallel", "4"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}
